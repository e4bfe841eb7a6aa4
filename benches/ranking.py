"""How well each order of `colloc mine` puts a dictionary's phrases first.

    python -m benches.ranking

Needs Debian's edict. docs/quality.md says what is measured.
"""

import math
import re
from pathlib import Path

from benches import corpora
from colloc_fast import Dictionary, Settings, frequent_patterns, mine, read_corpus
from colloc_fast.dictionary.entry import Rows

EDICT = Path("/usr/share/edict/edict")
LABEL = r"(?:[^()\\]|\\.)+"
PHRASE = re.compile(rf"\(({LABEL})\((を|が|に|の|と|で|から|は|も|へ)\(({LABEL})\)\)\)")
CORE = Settings(select="core")


def phrase(pattern):
    """骨を折る for (折る(を(骨))), or None for a pattern of another shape."""
    match = PHRASE.fullmatch(pattern)
    return match and "".join(reversed(match.groups()))


def average_precision(rows, gold):
    """Over the rows that are phrases. A gold pattern that is not listed adds 0."""
    patterns = (row.pattern for row in rows if phrase(row.pattern))
    ranks = [rank for rank, pattern in enumerate(patterns, 1) if pattern in gold]
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(gold)


def not_in_entries(corpus, gold):
    """The gold patterns that have no row in the entry of their head."""
    dictionary, heads = (
        Dictionary(corpus, examples=0),
        {PHRASE.fullmatch(pattern)[1] for pattern in gold},
    )
    rows = (row for head in heads for row in dictionary.entry(head).rows())
    return gold - {row["pattern"] for row in Rows(rows).rows()}


def without_document_marks(path):
    def write(out):
        with path.open("rb") as lines:
            out.writelines(line for line in lines if not line.startswith((b"# newdoc", b"# meta")))

    return corpora.cached(f"unmarked-{path.name}", write)


def main():
    with EDICT.open(encoding="euc-jp") as lines:
        headwords = {line.split(" ", 1)[0] for line in lines}
    print(
        "| Corpus | Gold | Listed | Assoc | logDice | Assoc · ln(documents) | Salience "
        "| Salience, no document marks | In their head's entry |"
    )
    print("| --- |" + " ---: |" * 8)
    for path in corpora.plain_conllu():
        corpus = read_corpus(path, label="lemma", keep_text=True)
        frequent = frequent_patterns(corpus, Settings(min_size=3, max_size=3))
        gold = {row.pattern for row in frequent if phrase(row.pattern) in headwords}
        rows = mine(corpus, CORE)
        orders = [
            sorted(rows, key=lambda row: -row.assoc),
            sorted(rows, key=lambda row: -row.log_dice),
            sorted(rows, key=lambda row: -row.assoc * math.log(row.documents)),
            rows,
            mine(read_corpus(without_document_marks(path), label="lemma", keep_text=True), CORE),
        ]
        listed = sum(row.pattern in gold for row in rows) / len(gold)
        scores = " | ".join(f"{average_precision(order, gold):.3f}" for order in orders)
        missing = not_in_entries(corpus, gold)
        entered = f"{1 - len(missing) / len(gold):.1%}"
        print(f"| {path.stem} | {len(gold)} | {listed:.0%} | {scores} | {entered} |")


if __name__ == "__main__":
    main()
