"""`colloc parse` against the release: `RELEASE=checkout python -m benches.parsing [MODEL]`.

Both parse the text of human-annotated corpora on one core, start-up included. A bunsetsu counts as
attached rightly if it and its head have the annotators' boundaries. MODEL is the English pipeline,
whose score is low because spaCy's English trees do not follow UD; only its change counts.
"""

import lzma
import os
import resource
import subprocess
import sys
import tempfile
from itertools import accumulate
from pathlib import Path

from benches.process import ENVIRONMENT, colloc

ROOT = Path(__file__).parents[1]
FORMATS = ROOT.parent / "shared" / "data" / "formats"
WAC_STEP = 12  # every twelfth sentence


def squeezed(text):
    return "".join(text.split())


def attachments(words, heads):
    """A sentence's text, and each unit's span with its head's. Spaces do not count."""
    words = list(map(squeezed, words))
    ends = list(accumulate(map(len, words)))
    spans = list(zip([0, *ends], ends, strict=False))
    pairs = {(spans[unit], spans[head]) for unit, head in enumerate(heads) if 0 <= head < len(ends)}
    return "".join(words), pairs


def conllu_sentences(path):
    """Each sentence's text as written, and its attachments: of bunsetsu, or else of words."""
    for block in path.read_text("utf-8").strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        units = list(accumulate("BunsetuBILabel=I" not in row[9] for row in rows))
        words, heads = [""] * units[-1], [-1] * units[-1]
        for row, unit in zip(rows, units, strict=True):
            words[unit - 1] += row[1]
            head = units[int(row[6]) - 1] if row[6] != "0" else 0
            if head != unit and (row[7] != "punct" or heads[unit - 1] < 0):
                heads[unit - 1] = head - 1
        yield block.partition("# text = ")[2].partition("\n")[0], attachments(words, heads)


def knp_sentences(path):
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        words, heads = [], []
        for fields in (line.rstrip("\n").split(" ") for line in lines):
            if fields == ["EOS"]:
                yield "".join(words), attachments(words, heads)
                words, heads = [], []
            elif fields[0] == "*" and fields[1][:-1].lstrip("-").isdigit():
                words.append("")
                heads.append(int(fields[1][:-1]))
            elif words and not (fields[0] == "+" and fields[1][:-1].lstrip("-").isdigit()):
                words[-1] += fields[0]


def parse(checkout, text, *options):
    """The processor time, and each sentence's attachments."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text").write_text(text, "utf-8")
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            colloc("parse", "text", "-o", "out.conllu", "--jobs", "1", *options),
            cwd=folder,
            env=ENVIRONMENT | {"PYTHONPATH": str(checkout)},
            stderr=subprocess.DEVNULL,
            check=True,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return seconds, dict(found for _, found in conllu_sentences(Path(folder, "out.conllu")))


def compare(language, corpora, sentences_per_paragraph, *options):
    texts = list(dict.fromkeys(text for corpus in corpora.values() for text, _ in corpus))
    step = sentences_per_paragraph
    text = "\n\n".join(" ".join(texts[at : at + step]) for at in range(0, len(texts), step))
    (old_seconds, old), (seconds, new) = (
        parse(checkout, text, *options)
        for checkout in (Path(os.environ["RELEASE"]).resolve(), ROOT)
    )
    print(
        f"{language}, {len(texts):,} sentences: {old_seconds:.1f} s in the release, "
        f"{seconds:.1f} s now, {old_seconds / seconds:.2f} times as fast"
    )
    for name, corpus in corpora.items():
        gold = dict(found for _, found in corpus if found[0] in old and found[0] in new)
        total = sum(map(len, gold.values()))
        was, now = (sum(len(gold[s] & found[s]) for s in gold) / total for found in (old, new))
        print(f"  {name}, {total:,} attachments: {was:.2%} right in the release, {now:.2%} now")


if __name__ == "__main__":
    japanese = {
        "UD Japanese GSD test": list(conllu_sentences(FORMATS / "ja_gsd-ud-test.conllu")),
        "Wikipedia Annotated Corpus": list(knp_sentences(FORMATS / "wac.knp.xz"))[::WAC_STEP],
    }
    compare("Japanese", japanese, 1)
    english = {"UD English EWT": list(conllu_sentences(FORMATS / "en_ewt.conllu"))}
    compare("English", english, 4, "--model", sys.argv[1] if sys.argv[1:] else "en_core_web_sm")
