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
from taxonomy.scoring.classes import LARGE_CLASS

# No setting may be chosen by these. Choose by the other classes, with --development.
TARGETS = ("organism", "animal", "vertebrate", "plant", "food", "substance", "device", "person")
OTHER_WORDS, OTHER_MEMBERS = 30, 5  # what another class needs: under it in WordNet, and stated
LARGEST = 100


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


def accuracy(above, wordnet):
    """By class, the verdicts on the words under it, and whether each that belongs there is.

    Precision goes by any of WordNet's senses of a word, and coverage by its first.
    """
    right, covered = defaultdict(list), defaultdict(list)
    for word, first in wordnet.first_senses().items():
        if word in above:
            for name in above[word]:
                right[name] += wordnet.verdicts([(word, name)])
            for name in wordnet.above(first) - {word}:
                covered[name].append(name in above[word])
    return right, covered


def classes(above, relations, wordnet, targets):
    tables = _, covered = accuracy(above, wordnet)
    others = [
        name
        for name in covered.keys() - TARGETS
        if len(covered[name]) >= OTHER_WORDS and len(relations.members(name)) >= OTHER_MEMBERS
    ]
    groups = {name: [name] for name in TARGETS} | {"Mean of these": TARGETS} if targets else {}
    groups[f"Mean of {len(others)} other classes"] = others
    heading("Class", "Precision", "Coverage")
    for title, names in groups.items():
        means = (mean(mean(table[name]) for name in names if table[name]) for table in tables)
        row(title, *(f"{100 * figure:.1f}" for figure in means))


def paths(hierarchy, above, wordnet):
    edges = hierarchy.edges + hierarchy.implied + hierarchy.circular + hierarchy.loose
    edges = [edge for edge in edges if edge.basis == "text"]
    stated = {(edge.child.key, edge.parent.key) for edge in edges}
    linked = {(word, hypernym) for word in above for hypernym in above[word]}
    heading("Pairs", "All", "Known to WordNet", "Confirmed", "Share")
    row("Accepted", *confirmed(stated, wordnet))
    row("Linked only by a path", *confirmed(linked - stated, wordnet))

    sizes = Counter(edge.parent for edge in edges)
    kept = set(hierarchy.edges)
    best = {e.parent: e for e in sorted(edges, key=lambda e: (e.documents, e in kept))}
    larger = [best[node] for node, size in sizes.items() if size >= LARGE_CLASS]
    missing = set(larger) - kept
    of_roles = sum(edge.parent in hierarchy.roles for edge in missing)
    print(
        f"\nOf {len(larger)} classes with {LARGE_CLASS} members or more, {len(missing)} have no "
        f"edge from their best-attested member; {of_roles} of those are roles."
    )
    largest = Counter(edge.parent for edge in kept).most_common(LARGEST)
    roots = {node for node, _ in largest} - {edge.child for edge in kept}
    roles = roots & hierarchy.roles
    print(f"Of the {LARGEST} largest, {len(roots)} are roots; {len(roles)} of those are roles.")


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
@click.option("--development", is_flag=True, help="Leave out the target classes and the textbook.")
def main(db, development):
    wordnet = WordNet()
    with Store(db or english_database()) as store:
        relations = Taxonomy(store).relations()
        hierarchy = build_hierarchy(relations)
    above = words_above(hierarchy)
    classes(above, relations, wordnet, not development)
    paths(hierarchy, above, wordnet)
    if not development:
        small_corpus(textbook_database("biology"), wordnet)


if __name__ == "__main__":
    main()
