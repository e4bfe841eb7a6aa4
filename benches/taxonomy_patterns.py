"""Each pattern's reliability, against WordNet: `python -m benches.taxonomy_patterns`.

Exits with an error if scoring/weights.py departs from it. Needs Debian's wordnet-base.
"""

from collections import defaultdict
from statistics import mean

from benches.taxonomy_data import ENGLISH, harvested
from benches.taxonomy_measures import WordNet
from benches.taxonomy_quality import heading, row
from taxonomy import Store
from taxonomy.extraction import Pattern
from taxonomy.scoring.weights import RELIABILITY

CORPORA = {"Textbooks": "openstax", "Wikipedia": "enwiki"}
FEW = 30  # sightings


def verdicts(name, wordnet):
    """WordNet's on a corpus's sightings: on the clear ones by pattern, and on all by doubts."""
    by_pattern, by_doubts = defaultdict(list), defaultdict(list)
    with Store(harvested(name, [ENGLISH / f"{name}.jsonl.xz"])) as store:
        sql = "SELECT DISTINCT pattern, min(doubts, 2), hyponym, head FROM evidence"
        for pattern, doubts, *pair in store.connection.execute(sql):
            known = wordnet.verdicts([pair])
            by_doubts[doubts] += known
            if not doubts:
                by_pattern[pattern] += known
    return by_pattern, by_doubts


def reliability(pattern, corpora):
    """Confirmed sightings over those expected at the rate of "such as" in the same corpus.

    FEW are added to both, so that a rare pattern is not judged by chance.
    """
    confirmed = sum(sum(corpus[pattern]) for corpus in corpora)
    expected = sum(len(corpus[pattern]) * mean(corpus[Pattern.SUCH_AS]) for corpus in corpora)
    return min(round((confirmed + FEW) / (expected + FEW), 1), 1.0)


def shares(group, corpora):
    return (f"{mean(c[group]):.0%}" if len(c[group]) >= FEW else "–" for c in corpora)


def main():
    wordnet = WordNet()
    by_pattern, by_doubts = zip(*(verdicts(n, wordnet) for n in CORPORA.values()), strict=True)
    measured = {pattern: reliability(pattern, by_pattern) for pattern in Pattern}
    heading("Pattern", *CORPORA, "Reliability")
    for pattern in Pattern:
        row(pattern.label, *shares(pattern, by_pattern), measured[pattern])
    heading("Doubts", *CORPORA)
    for doubts, label in enumerate(("none", "one", "more")):
        row(label, *shares(doubts, by_doubts))
    del measured[Pattern.FIRST_SENTENCE]  # weights.py says why it counts for more
    if stale := [
        pattern.label for pattern in measured if measured[pattern] != RELIABILITY[pattern]
    ]:
        raise SystemExit(f"scoring/weights.py has another weight for: {', '.join(stale)}")


if __name__ == "__main__":
    main()
