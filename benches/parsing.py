"""The built-in parser against GiNZA: `python -m benches.parsing speed` or `quality`.

`quality` needs WAC to name a checkout of ku-nlp/WikipediaAnnotatedCorpus, for its lists of
development and test articles. If KWDLC names one of ku-nlp/KWDLC, its test set is scored too.
`python -m benches.parsing english MODEL` times and scores an English pipeline.
"""

import hashlib
import json
import lzma
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path

from benches.corpora import CACHE, DATA
from benches.parsing_measures import conllu_trees, knp_trees, scores
from benches.process import colloc, measure
from colloc_fast import mine, read_corpus
from colloc_fast.corpus.parse.builtin.training.treebanks import HELD_OUT_PAPERS
from colloc_fast.corpus.parse.models import BUILT_IN, GINZA, find_model, parse_batch
from tests.mining.trees import parse, unordered

GINZA_STEP = 40  # it gets every fortieth sentence
CHATS = 3000
TOP_ROWS = 1000


def journal_papers():
    """Each one's CoNLL-U, by GiNZA."""
    conllu = lzma.decompress((DATA / "large/ja-journal.conllu.xz").read_bytes()).decode()
    return ["# newdoc" + paper for paper in conllu.split("# newdoc")[1:]]


def sentences_of(conllu):
    return [part.partition("\n")[0] for part in conllu.split("# text = ")[1:]]


def timed(folder, lines, *options, cores=1):
    """The seconds of the whole process, and the sentences that it wrote to out.conllu."""
    text, output = folder / "text.txt", folder / "out.conllu"
    text.write_text("\n\n".join(lines), "utf-8")
    output.unlink(missing_ok=True)
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    command = colloc("parse", text, "-o", output, "--jobs", cores, *options)
    cost = measure(["taskset", "-c", allowed, *command])
    return cost, output.read_bytes().count(b"# sent_id")


def speed(folder):
    """GiNZA's rate leaves out its start, as it parses so little. The parser's own does not."""
    journal = [text for paper in journal_papers() for text in sentences_of(paper)]
    with lzma.open(DATA / "japanese/chat-realpersona.jsonl.xz") as lines:
        chat = [
            text for line in islice(lines, CHATS) for text in json.loads(line)["text"].split("\n")
        ]
    start, _ = timed(folder, journal[:1], "--model", GINZA)
    for name, lines in ("journal", journal), ("chat", chat):
        cost, count = timed(folder, lines[::GINZA_STEP], "--model", GINZA)
        slow = count / (cost.seconds - start.seconds)
        print(f"{name}, GiNZA, 1 core: {slow:,.0f} sentences a second, {cost.mebibytes:.0f} MiB")
        for cores in 1, 2:
            cost, count = timed(folder, lines, cores=cores)
            rate = count / cost.seconds
            print(
                f"{name}, built-in, {cores} core(s): {count:,} sentences, {rate:,.0f} a second, "
                f"{cost.mebibytes:.0f} MiB, {rate / slow:.0f} times as fast"
            )


def parsed(name, texts):
    """One tree for each text. GiNZA's are kept for the next run."""
    model = find_model(name)
    key = hashlib.sha256(repr((model, texts)).encode()).hexdigest()
    if (kept := CACHE / f"{key}.conllu").exists():
        return kept.read_text("utf-8")
    conllu = b"".join(sentence for [sentence] in parse_batch(model, texts))
    if name == GINZA:
        CACHE.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(conllu)
    return conllu.decode()


def annotated_corpora():
    gsd = (DATA / "formats/ja_gsd-ud-test.conllu").read_text("utf-8")
    yield "GSD test", list(conllu_trees(gsd))
    lists = (Path(os.environ["WAC"], f"id/{split}.id") for split in ("dev", "test"))
    wanted = tuple(f"# S-ID:{article}-" for path in lists for article in path.read_text().split())
    records = lzma.decompress((DATA / "formats/wac.knp.xz").read_bytes()).decode().split("EOS\n")
    yield "WAC dev and test", list(knp_trees(each for each in records if each.startswith(wanted)))
    if kwdlc := os.environ.get("KWDLC"):
        names = Path(kwdlc, "id/test.id").read_text().split()
        pages = (Path(kwdlc, "knp", name[:13], f"{name}.knp").read_text("utf-8") for name in names)
        yield "KWDLC test", list(knp_trees("".join(pages).split("EOS\n")[:-1]))


def mined(folder, conllu):
    (path := folder / "mined.conllu").write_text(conllu, "utf-8")
    return [unordered(parse(row.pattern)) for row in mine(read_corpus(path))]


def quality(folder):
    for corpus, gold in annotated_corpora():
        for name in GINZA, BUILT_IN:
            found = scores(gold, conllu_trees(parsed(name, [tree.text for tree in gold])))
            figures = ", ".join(f"{measure} {share:.1%}" for measure, share in found.items())
            print(f"{corpus}, {len(gold):,} sentences, {name}: {figures}")
    papers = journal_papers()[HELD_OUT_PAPERS - 1 :: HELD_OUT_PAPERS]
    theirs = mined(folder, "".join(papers))[:TOP_ROWS]
    ours = "".join(f"# newdoc\n{parsed(BUILT_IN, sentences_of(paper))}" for paper in papers)
    shared = len(set(theirs) & set(mined(folder, ours)))
    print(f"{len(papers)} unseen papers: {shared} of GiNZA's top {len(theirs):,} rows are found")


def english(folder, model):
    """Its score is low because spaCy's English trees do not follow UD."""
    trees = conllu_trees((DATA / "formats/en_ewt.conllu").read_text("utf-8"))
    gold = {tree.text: tree for tree in trees}
    texts = list(gold)
    paragraphs = [" ".join(texts[at : at + 4]) for at in range(0, len(texts), 4)]
    cost, _ = timed(folder, paragraphs, "--model", model)
    output = (folder / "out.conllu").read_text("utf-8")
    found = [tree for tree in conllu_trees(output) if tree.text in gold]
    share = scores([gold[tree.text] for tree in found], found)["strict"]
    print(f"{len(texts):,} sentences in {cost.seconds:.1f} s; {share:.1%} of heads are right")


if __name__ == "__main__":
    task = {"speed": speed, "quality": quality, "english": english}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        task(Path(scratch), *sys.argv[2:])
