"""The hierarchy and a small corpus, against WordNet: `python -m benches.taxonomy_hierarchy`.

Needs Debian's wordnet-base.
"""

from collections import Counter, defaultdict
from functools import cache
from statistics import mean

import click

from benches.taxonomy_data import english_database, textbook_database
from benches.taxonomy_measures import WordNet
from benches.taxonomy_quality import confirmed, heading, row
from taxonomy import Store, Taxonomy
from taxonomy.export import build_hierarchy
from taxonomy.extraction.language import term_key

CLASSES = {
    "Target classes": "organism animal vertebrate plant food substance device person",
    "Other classes": "mammal invertebrate disease vehicle weapon material compound drug activity "
    "organization structure location language artist equipment science",
}
LARGER_CLASS = 20  # members


def words_above(hierarchy):
    """For each word, those above any of its senses."""
    parents = defaultdict(list)
    for edge in hierarchy.edges:
        parents[edge.child].append(edge.parent)

    @cache
    def above(node):
        return frozenset().union(*({parent.key, *above(parent)} for parent in parents[node]))

    words = defaultdict(set)
    for node in hierarchy.nodes:
        words[node.key] |= above(node) - {node.key}
    return words


def classes(above, wordnet):
    """Precision goes by any of WordNet's senses of a word, and coverage by its first."""
    firsts = wordnet.first_senses()
    for title, names in CLASSES.items():
        heading(title, "Precision", "Coverage")
        figures = []
        for name in names.split():
            precision = mean(wordnet.verdicts((w, name) for w in above if name in above[w]))
            wanted = [w for w in above if w in firsts and name in wordnet.above(firsts[w])]
            figures.append((precision, mean(name in above[word] for word in wanted)))
            row(name, *(f"{100 * figure:.0f}" for figure in figures[-1]))
        row("Mean", *(f"{100 * mean(column):.1f}" for column in zip(*figures, strict=True)))


def paths(hierarchy, above, wordnet):
    edges = hierarchy.edges + hierarchy.implied + hierarchy.circular + hierarchy.loose
    edges = [edge for edge in edges if edge.basis == "text"]
    stated = {(edge.child.key, edge.parent.key) for edge in edges}
    linked = {(word, hypernym) for word in above for hypernym in above[word]}
    heading("Pairs", "All", "Known to WordNet", "Confirmed", "Share")
    row("Accepted", *confirmed(stated, wordnet))
    row("Linked only by a path", *confirmed(linked - stated, wordnet))

    sizes = Counter(edge.parent for edge in edges)
    best = {edge.parent: edge for edge in sorted(edges, key=lambda edge: edge.documents)}
    larger = [best[node] for node, size in sizes.items() if size >= LARGER_CLASS]
    missing = set(larger) - set(hierarchy.edges)
    of_roles = sum(edge.parent in hierarchy.roles for edge in missing)
    print(
        f"\nOf {len(larger)} classes with {LARGER_CLASS} members or more, {len(missing)} have no "
        f"edge from their best-attested member; {of_roles} of those are roles."
    )


def small_corpus(database, wordnet):
    heading("The biology textbook", "Accepted", "Known to WordNet", "Confirmed", "Share")
    with Store(database) as store:
        taxonomy = Taxonomy(store)
        pairs = {tuple(map(term_key, r[:2])) for word in taxonomy.relations() for r in word}
        row(f"Threshold {taxonomy.min_score}", *confirmed(pairs, wordnet))
    for pair in ("insulin", "hormone"), ("mitochondrion", "organelle"):
        print(f"{' → '.join(pair)}: {'accepted' if pair in pairs else 'missing'}")


@click.command(help=__doc__)
@click.option("--db", help="Measure this database.  [default: all the English reference data]")
def main(db):
    wordnet = WordNet()
    with Store(db or english_database()) as store:
        hierarchy = build_hierarchy(Taxonomy(store).relations())
    above = words_above(hierarchy)
    classes(above, wordnet)
    paths(hierarchy, above, wordnet)
    small_corpus(textbook_database("biology"), wordnet)


if __name__ == "__main__":
    main()
