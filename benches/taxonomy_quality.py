"""The tables of docs/quality.md: `python -m benches.taxonomy_quality`.

Exits with an error if the default method misses a target. Needs Debian's wordnet-base.
"""

from pathlib import Path

from benches.taxonomy_data import GOLD, full_database
from benches.taxonomy_measures import WordNet, list_accuracy, sense_accuracy, senses_of
from taxonomy import Store, Taxonomy

DEVELOPMENT_SENSES = Path(__file__).with_name("taxonomy_dev_senses.txt")
PAPER_WORDS = ("bat", "mouse", "crane")
SHOWN_HYPERNYMS = 4


def heading(title, *columns):
    print(f"\n| {' | '.join((title, *columns))} |\n|{' --- |' * (len(columns) + 1)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def countries(store):
    heading("Hyponyms of country", "Terms", "Precision", "Recall", "F")
    paper = Taxonomy(store, "paper")
    unfiltered = Taxonomy(store, "paper", 0).hyponyms("country")
    lists = {
        "Paper's method, unfiltered": unfiltered,
        "Paper's method, filtered": [r for r in unfiltered if r.plain_score >= paper.min_score],
        "Paper's method, filtered after rescoring": paper.hyponyms("country"),
        "Default, unfiltered": Taxonomy(store, min_score=0).hyponyms("country"),
        "Default": Taxonomy(store).hyponyms("country"),
    }
    for name, relations in lists.items():
        accuracy = list_accuracy((r.hyponym for r in relations), GOLD / "countries.tsv")
        row(name, f"{len(relations):,}", *(f"{100 * x:.1f}" for x in (*accuracy, accuracy.f)))
    return accuracy


def senses(store):
    heading("Senses", "Found", "Clusters per sense", "Real clusters")
    for words, gold in (("development", DEVELOPMENT_SENSES), ("test", GOLD / "senses.txt")):
        for method in ("paper", "default"):
            found, clusters, real = accuracy = sense_accuracy(Taxonomy(store, method), gold)
            row(f"{method}, {words} words", f"{found:.1%}", f"{clusters:.2f}", f"{real:.1%}")
    return accuracy


def agreement(store, wordnet):
    heading("Method", "Accepted pairs", "Known to WordNet", "Confirmed", "Share")
    for method in ("paper", "default"):
        taxonomy = Taxonomy(store, method)
        accepted = [relation for relations in taxonomy.relations() for relation in relations]
        row(method, *confirmed(accepted, wordnet))
    lone = [
        relation
        for relation in accepted
        if relation.documents == 1 and len({c.sentence for c in taxonomy.citations(relation)}) == 1
    ]
    row("default, those from one sentence", *confirmed(lone, wordnet))


def confirmed(relations, wordnet):
    verdicts = wordnet.verdicts(relation[:2] for relation in relations)
    counts = len(relations), len(verdicts), sum(verdicts)
    return *(f"{count:,}" for count in counts), f"{sum(verdicts) / len(verdicts):.1%}"


def paper_words(store, wordnet):
    """The paper's tables 2 to 4. A sense matches WordNet's that have one of its hypernyms."""
    heading(
        "Word", "Method", "Sense", "Hypernyms (score before → after rescoring)", "WordNet's sense"
    )
    for word in PAPER_WORDS:
        for method in ("paper", "default"):
            for name, relations in senses_of(Taxonomy(store, method), word):
                shown = [
                    f"{r.hypernym} ({r.plain_score:.2f} → {r.score:.2f})"
                    for r in relations[:SHOWN_HYPERNYMS]
                ]
                if len(relations) > SHOWN_HYPERNYMS:
                    shown.append(f"{len(relations) - SHOWN_HYPERNYMS} more")
                hypernyms = {relation.hypernym for relation in relations}
                glosses = [
                    " ".join(wordnet.glosses[synset].split()[:5]) + " …"
                    for synset in wordnet.synsets[word]
                    if hypernyms & wordnet.above(synset)
                ]
                row(word, method, name, ", ".join(shown), "; ".join(glosses) or "none")


def main():
    wordnet = WordNet()
    with Store(full_database()) as store:
        country, sense = countries(store), senses(store)
        paper_words(store, wordnet)
        agreement(store, wordnet)
    targets = {
        "F of 85 for countries": country.f >= 0.85,
        "90% of senses found": sense.found >= 0.9,
        "1.2 clusters per sense": sense.clusters_per_sense <= 1.2,
        "85% real clusters": sense.real >= 0.85,
    }
    if missed := [name for name, is_met in targets.items() if not is_met]:
        raise SystemExit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
