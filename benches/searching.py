"""How fast look-ups are: beside `import numpy`, as the corpus grows, and beside spaCy.

    python -m benches.searching [process] [growth] [spacy]

`growth` writes an index of ten copies of the large corpus, of some gigabytes, and deletes it.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np

from benches import corpora, process
from colloc_fast import find, read_corpus
from colloc_fast.corpus import concatenate, write_index
from colloc_fast.search.query import parse_query

RUNS = 7
RARE = "膾炙"
LOOK_UPS = [
    ("sketch", "影響"),
    ("sketch", "示す"),
    ("sketch", "ある"),
    ("find", RARE),
    ("find", "必要がある"),
    ("find", "だけでなく"),
    ("find", "今後は … 予定である"),
    ("find", "の"),
    ("find", "(示す(を(?)))"),
    ("find", "(*&pos=VERB(を(*))(に(*)))"),
    ("find", "(*(の(*))(の(*))(の(*))(の(*))(の(*)))"),
]
SPACY_QUERIES = [
    "(lemma=play(lemma=role))",
    "(lemma=depend(lemma=on(rel=pobj)))",
    "(lemma=carry(lemma=out&rel=prt)(rel=dobj))",
    "(lemma=have(rel=nsubj)(rel=dobj(rel=amod)))",
    "(pos=VERB(rel=dobj(pos=ADJ)))",
]
SPACY_SENTENCES = 20_000


def index_of(name, paths):
    path = corpora.CACHE / name
    corpora.CACHE.mkdir(parents=True, exist_ok=True)
    subprocess.run(process.colloc("index", *paths, "-o", path), check=True)
    return path


def best_of(*commands):
    """Taken in turn, so that they meet the same noise. Each is cut off after 1,000 lines."""
    runs = [[process.measure(c, lines=1001).seconds for c in commands] for _ in range(RUNS)]
    return np.min(runs, axis=0)


def whole_processes(index):
    numpy, *times = best_of(
        [sys.executable, "-c", "import numpy"],
        *(process.colloc(*look_up, index) for look_up in LOOK_UPS),
    )
    print(f"import numpy: {numpy * 1000:.0f} ms")
    for look_up, seconds in zip(LOOK_UPS, times, strict=True):
        print(f"{seconds * 1000:5.0f} ms  {seconds / numpy:.2f}×  {' '.join(look_up)}")


def growth(index):
    with tempfile.TemporaryDirectory(dir=corpora.CACHE) as folder:
        larger = Path(folder, "tenfold.colloc")
        write_index(concatenate([read_corpus(index, keep_text=True)] * 10), larger)
        small, large = best_of(*(process.colloc("find", RARE, path) for path in (index, larger)))
    print(
        f"find {RARE}: {small * 1000:.0f} ms; tenfold {large * 1000:.0f} ms, {large / small:.2f}×"
    )


def spacy_docs(corpus, vocabulary):
    """The same trees, a Doc for each sentence, since DependencyMatcher is slower on long ones."""
    from spacy.tokens import Doc

    columns = {"words": "form", "lemmas": "lemma", "pos": "upos", "deps": "rel"}
    columns = {key: corpus.coded(name) for key, name in columns.items()}
    columns = {key: coded.values.take(coded.ids).tolist() for key, coded in columns.items()}
    starts, heads = corpus.sentence_start.tolist(), corpus.heads.tolist()
    for first, stop in zip(starts, starts[1:], strict=False):  # noqa: RUF007
        links = [at if head < 0 else head for at, head in enumerate(heads[first:stop])]
        yield Doc(vocabulary, heads=links, **{k: v[first:stop] for k, v in columns.items()})


def spacy_pattern(node, name="0", parent=None):
    attributes = {"lemma": "LEMMA", "pos": "POS", "rel": "DEP"}
    tests = {attributes[test.column]: test.values[0].text for test in node.tests}
    link = {"LEFT_ID": parent, "REL_OP": ">"} if parent else {}
    yield {**link, "RIGHT_ID": name, "RIGHT_ATTRS": tests}
    for at, child in enumerate(node.children):
        yield from spacy_pattern(child, f"{name}.{at}", name)


def beside_spacy():
    """Both have the sentences in memory, with no postings, and must give the same uses."""
    from spacy.matcher import DependencyMatcher
    from spacy.vocab import Vocab

    corpus = read_corpus(corpora.DATA / "english-parsed" / "openstax.conllu.xz", keep_text=True)
    corpus, vocabulary = concatenate([corpus.slice(0, SPACY_SENTENCES)]), Vocab()
    docs = list(spacy_docs(corpus, vocabulary))
    for query in SPACY_QUERIES:
        matcher = DependencyMatcher(vocabulary)
        matcher.add("query", [list(spacy_pattern(parse_query(query).roots[0]))])
        start = time.process_time()
        theirs = {(at, nodes[0]) for at, doc in enumerate(docs) for _, nodes in matcher(doc)}
        peer, times = time.process_time() - start, []
        for _ in range(RUNS):
            start = time.process_time()
            ours = find(corpus, query).uses
            times.append(time.process_time() - start)
        assert set(map(tuple, ours.tolist())) == theirs, query
        print(
            f"{len(ours):6,} uses  spaCy {peer * 1000:5.0f} ms  ours {min(times) * 1000:5.2f} ms  "
            f"{peer / min(times):5.0f}×  {query}"
        )


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["process", "growth", "spacy"]))
def main(parts):
    parts = parts or ("process", "growth", "spacy")
    if {"process", "growth"} & set(parts):
        index = index_of("large.colloc", corpora.plain_conllu())
        if "process" in parts:
            whole_processes(index)
        if "growth" in parts:
            growth(index)
    if "spacy" in parts:
        beside_spacy()


if __name__ == "__main__":
    main()
