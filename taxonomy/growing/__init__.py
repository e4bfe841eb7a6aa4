"""Growing a seed: it supplies the upper links, which text seldom states, and the text adds to it.

evidence → candidates (senses by vote, and features) → learning (the score) → attaching
"""

from __future__ import annotations

from collections.abc import Container

from colloc_fast.common.console import progress_bar
from taxonomy.extraction.language import term_key
from taxonomy.growing.attaching import Addition, Attacher
from taxonomy.growing.candidates import Candidates
from taxonomy.growing.evidence import read_stated
from taxonomy.growing.learning import taught_scores
from taxonomy.growing.tree import Tree
from taxonomy.hierarchy import Edge, Hierarchy, Node
from taxonomy.scoring.relations import Relations
from taxonomy.seeds import Concept, Seed


def grow(
    relations: Relations,
    seed: Seed,
    *,
    among: Container[str] | None = None,
    min_score: float | None = None,
    progress: bool = False,
) -> Hierarchy:
    """The seed with the text's additions: all, or those with these keys."""
    with relations.store.transaction():
        relations.score_all(progress)
        stated = read_stated(relations, progress)
        with progress_bar("Attaching", show=progress):
            tree = Tree(seed)
            candidates = Candidates(stated, tree, relations.decisions)
            attacher = Attacher(relations, tree, candidates, taught_scores(candidates), min_score)
            return _grown(seed, attacher.additions(stated, among), relations)


def _grown(seed: Seed, additions: list[Addition], relations: Relations) -> Hierarchy:
    def node_of(concept: Concept) -> Node:
        sense = seed.concepts[concept.parents[0]].labels[0] if concept.parents else ""
        return Node(concept.id, concept.labels[0], sense, term_key(concept.labels[0]))

    nodes = {id: node_of(concept) for id, concept in seed.concepts.items()}
    synonyms = {nodes[id]: c.labels[1:] for id, c in seed.concepts.items() if c.labels[1:]}
    edges = [
        Edge(nodes[id], nodes[parent], None, "seed")
        for id, concept in seed.concepts.items()
        for parent in concept.parents
    ]
    numbered, new = list(nodes.values()), dict[Addition, Node]()
    for addition in sorted(additions, key=lambda addition: len(list(addition.lineage()))):
        key, relation = addition.key, addition.relation
        parent = new[addition.parent] if addition.parent else numbered[addition.concept]
        id = f"{key}.{parent.key}"
        while id in nodes:  # the seed may be an earlier export
            id += "+"
        nodes[id] = new[addition] = Node(id, relation.hyponym, parent.term, key)
        edges.append(
            Edge(nodes[id], parent, relation if relation.documents else None, addition.basis)
        )

    decisions = relations.decisions
    added = {node.key: node for node in reversed(new.values())}
    for key in decisions.synonyms:
        keys = decisions.keys(key)
        known = (nodes[seed.senses[own][0]] for own in keys if own in seed.senses)
        if node := next(known, added.get(key)):
            had = {node.key, *map(term_key, labels := synonyms.get(node, []))}
            synonyms[node] = labels + [decisions.spellings[own] for own in keys if own not in had]
    linked = {node for edge in edges for node in edge[:2]}
    unplaced = [node for node in numbered if node not in linked]
    return Hierarchy(edges, [], [], [], frozenset(), unplaced, synonyms, seed)
