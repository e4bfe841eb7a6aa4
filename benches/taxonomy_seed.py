"""Growing WordNet: `python -m benches.taxonomy_seed`. Needs Debian's wordnet-base.

Half of WordNet's leaves are hidden, and the rest is the seed. A hidden word has only hidden senses.
"""

import random
from pathlib import Path

import click
import numpy as np

from benches.process import measure, taxonomy
from benches.taxonomy_data import english_database
from benches.taxonomy_quality import heading, row
from taxonomy import Store, Taxonomy
from taxonomy.extraction.language import term_key
from taxonomy.growing import grow
from taxonomy.growing.candidates import Candidates
from taxonomy.growing.evidence import read_stated
from taxonomy.growing.tree import Tree
from taxonomy.seeds import Seed, read_seed

WORDNET = Path("/usr/share/wordnet")
DEVELOPMENT, REPORTED = 0, 1  # the halves. No setting may be chosen by the second.


def without_half(wordnet, half):
    """The seed, and each hidden word's concepts."""
    parents = {parent for concept in wordnet.concepts.values() for parent in concept.parents}
    leaves = sorted(wordnet.concepts.keys() - parents)
    random.Random(0).shuffle(leaves)
    hidden = set(leaves[half::2])
    labelled = {(term_key(term), id) for id, c in wordnet.concepts.items() for term in c.labels}
    senses = {
        key: own
        for key, ids in wordnet.senses.items()
        if (own := [id for id in ids if (key, id) in labelled])
    }
    seed = Seed(
        "half of WordNet",
        (concept for id, concept in wordnet.concepts.items() if id not in hidden),
        ((key, id) for key, ids in senses.items() for id in ids if id not in hidden),
    )
    return seed, {key: ids for key, ids in senses.items() if hidden.issuperset(ids)}


def best_parents(hierarchy, hidden):
    """The id of each attached hidden word's best parent. One that is new counts as wrong."""
    edges = reversed(hierarchy.additions().edges)
    return {edge.child.key: edge.parent.id for edge in edges if edge.child.key in hidden}


def control(relations, seed, hidden, count):
    """As many words, by a score that sees only the hypernym: how often its known members fit."""
    stated, tree = read_stated(relations, False), Tree(seed)
    found = Candidates(stated, tree, relations.decisions)
    sense = np.unique(found.class_word * len(tree.concepts) + found.concept, return_inverse=True)[1]
    examples = found.is_example & found.is_stated
    scores = np.bincount(sense, examples & found.is_true) / (np.bincount(sense, examples) + 2)
    parents = {}
    for at in np.argsort(-scores[sense], kind="stable"):
        key = stated.words[found.word[at]]
        if found.is_stated[at] and key in hidden and len(parents) < count:
            parents.setdefault(key, tree.concepts[found.concept[at]].id)
    return parents


def accuracy(parents, hidden, wordnet):
    tree = Tree(wordnet)
    ancestors = direct = 0
    for key, parent in parents.items():
        senses = [tree.numbers[id] for id in hidden[key]]
        ancestors += any(tree.numbers.get(parent) in tree.ancestors[sense] for sense in senses)
        direct += any(parent in tree.concepts[sense].parents for sense in senses)
    return f"{len(parents):,}", f"{ancestors / len(parents):.1%}", f"{direct / len(parents):.1%}"


def costs(database):
    heading("Export", "Seconds", "MiB")
    for name, options in ("Plain", ()), ("With WordNet", ("--seed", WORDNET)):
        cost = measure(taxonomy("export", "--db", Path(database).absolute(), *options))
        row(name, f"{cost.seconds:.1f}", f"{cost.mebibytes:.0f}")


@click.command(help=__doc__)
@click.option("--db", help="Measure this database.  [default: all the English reference data]")
@click.option("--development", is_flag=True, help="Hide the other half, and time nothing.")
def main(db, development):
    wordnet, db = read_seed(WORDNET), db or english_database()
    seed, hidden = without_half(wordnet, DEVELOPMENT if development else REPORTED)
    heading("Score", "Attached", "True ancestor", "True parent")
    with Store(db) as store:
        relations = Taxonomy(store).relations()
        parents = best_parents(grow(relations, seed), hidden)
        row("Taught by the seed", *accuracy(parents, hidden, wordnet))
        parents = control(relations, seed, hidden, len(parents))
        row("Control: the hypernym alone", *accuracy(parents, hidden, wordnet))
    if not development:
        costs(db)


if __name__ == "__main__":
    main()
