"""From relations between words to a graph of senses with no cycle and no implied edge.

docs/export.md gives the rules.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import networkx as nx

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import CollocError
from taxonomy.extraction.terms import head, query_keys, term_key
from taxonomy.scoring import Relation

OTHER_USES = "other uses"
# A class takes on a sense of its word only if that is not thinly attested beside the class,
DOCUMENTS_PER_MEMBER = 0.1
# and, once so many members have other hypernyms, if enough of them share one with the sense.
ENOUGH_VOTERS = 5
LEAST_SHARED = 0.15


class Node(NamedTuple):
    id: str  # the term's key and the sense's number: crane.2
    term: str
    sense: str  # a telling hypernym; empty if none is known


class Edge(NamedTuple):
    """The child is a kind or an instance of the parent."""

    child: Node
    parent: Node
    relation: Relation | None  # None if the parent is the end of the child's name

    @property
    def score(self) -> float:
        return self.relation.score if self.relation else 1.0

    @property
    def documents(self) -> int:
        return self.relation.documents if self.relation else 0


@dataclass(frozen=True)
class Hierarchy:
    edges: list[Edge]
    implied: list[Edge]  # left out, since a path of `edges` says the same
    circular: list[Edge]  # left out, since they would close a cycle of stronger edges

    @property
    def nodes(self) -> list[Node]:
        return sorted({node for edge in self.edges for node in (edge.child, edge.parent)})

    def under(self, word: str) -> Hierarchy:
        """The word's senses and all that is below them."""
        graph = nx.DiGraph((edge.parent, edge.child) for edge in self.edges)
        for key in query_keys(word):
            if roots := [n for n in graph if graph.out_degree(n) and term_key(n.term) == key]:
                break
        else:
            raise CollocError(
                f"nothing is under {word!r}; give --root a class, or lower --min-score"
            )
        kept = set(roots).union(*(nx.descendants(graph, root) for root in roots))
        return Hierarchy(
            *(
                [edge for edge in edges if edge.child in kept and edge.parent in kept]
                for edges in (self.edges, self.implied, self.circular)
            )
        )


@dataclass(eq=False)
class _Sense:
    node: Node
    relations: Sequence[Relation] = ()
    # The head nouns of its hypernyms, each with its best score.
    kinds: dict[str, float] = field(default_factory=dict)

    def shared(self, other: _Sense, besides: str) -> float:
        common = sorted((self.kinds.keys() & other.kinds.keys()) - {besides})
        return sum(self.kinds[noun] * other.kinds[noun] for noun in common)


def build_hierarchy(words: Iterable[Sequence[Relation]], *, progress: bool = False) -> Hierarchy:
    """`words` has each hyponym's relations, best first, as `Taxonomy.relations` gives them."""
    senses: dict[str, list[_Sense]] = {}
    with progress_bar("Scoring", unit="word", show=progress) as advance:
        for relations in words:
            senses.setdefault(term_key(relations[0].hyponym), _senses(relations))
            advance(1)
    members: dict[str, list[tuple[_Sense, Relation]]] = defaultdict(list)
    for key in sorted(senses):
        for sense in senses[key]:
            for relation in sense.relations:
                members[term_key(relation.hypernym)].append((sense, relation))
    classes = {key: _Class(key, senses.get(key, []), found) for key, found in members.items()}
    edges = []
    for key, found in members.items():
        parents = [classes[key].sense_for(member) for member, _ in found]
        edges += [
            Edge(member.node, parent.node, relation)
            for (member, relation), parent in zip(found, parents, strict=True)
        ]
        endings = (key[at + 1 :] for at, character in enumerate(key) if character == " ")
        if wider := next(filter(None, map(classes.get, endings)), None):
            edges += [Edge(own.node, wider.sense_for(own).node, None) for own in set(parents)]
    return _reduced(edges)


def _senses(relations: Sequence[Relation]) -> list[_Sense]:
    """The best attested first, as `Taxonomy.senses` has them; then the relations in no sense."""
    groups = defaultdict(list)
    for relation in relations:
        groups[relation.sense].append(relation)
    names = sorted(groups, key=lambda name: (not name, -max(r.plain_score for r in groups[name])))
    key = term_key(relations[0].hyponym)
    return [
        _Sense(
            Node(f"{key}.{number}", groups[name][0].hyponym, name or OTHER_USES),
            groups[name],
            {head(term_key(r.hypernym)): r.score for r in reversed(groups[name])},
        )
        for number, name in enumerate(names, 1)
    ]


class _Class:
    """A word as a hypernym. Sentences do not say in which sense, so its members' other
    hypernyms do: a crane is an animal, and so is one sense of bird.
    """

    def __init__(
        self, key: str, senses: list[_Sense], members: list[tuple[_Sense, Relation]]
    ) -> None:
        self._head = head(key)
        needed = DOCUMENTS_PER_MEMBER * len(members)
        self._senses = [
            sense
            for sense in senses
            if any(relation.sense and relation.documents >= needed for relation in sense.relations)
        ]
        votes = Counter(self._closest(member) for member, _ in members)
        usual = max(self._senses, key=lambda sense: votes[sense], default=None)
        voters = sum(len(member.kinds) > 1 for member, _ in members)
        if votes[usual] and usual is not None:
            is_doubtful = voters >= ENOUGH_VOTERS and votes[usual] < LEAST_SHARED * voters
        else:  # the word's only sense will do, unless the members are known as something else
            is_doubtful = voters > 0 or len(self._senses) > 1
        if usual is None or is_doubtful:
            [(term, _)] = Counter(relation.hypernym for _, relation in members).most_common(1)
            usual = _Sense(Node(f"{key}.{len(senses) + 1}", term, ""))
        self._usual = usual

    def sense_for(self, member: _Sense) -> _Sense:
        return self._closest(member) or self._usual

    def _closest(self, member: _Sense) -> _Sense | None:
        best = max(self._senses, key=lambda sense: sense.shared(member, self._head), default=None)
        return best if best and best.shared(member, self._head) else None


def _reduced(edges: list[Edge]) -> Hierarchy:
    # A compound is always under its end. Of a stated edge and its twin by name, keep the stated.
    by_name = {(edge.child, edge.parent) for edge in edges if not edge.relation}
    distinct = {edge[:2]: edge for edge in sorted(edges, key=lambda edge: bool(edge.relation))}
    graph = nx.DiGraph(list(distinct))
    tangles = {
        node: number
        for number, nodes in enumerate(nx.strongly_connected_components(graph))
        for node in nodes
    }

    def strength(pair: tuple[Node, Node]) -> tuple[object, ...]:
        return pair not in by_name, -round(distinct[pair].score, 9), -distinct[pair].documents, pair

    # Only edges within a strongly connected component can close a cycle.
    tangled = sorted(
        (pair for pair in distinct if tangles[pair[0]] == tangles[pair[1]]), key=strength
    )
    graph.remove_edges_from(tangled)
    for child, parent in tangled:
        if not nx.has_path(graph, parent, child):
            graph.add_edge(child, parent)
    reduction = nx.transitive_reduction(graph)
    result = Hierarchy([], [], [])
    for pair in sorted(distinct):
        if reduction.has_edge(*pair):
            result.edges.append(distinct[pair])
        elif distinct[pair].relation:
            (result.implied if graph.has_edge(*pair) else result.circular).append(distinct[pair])
    return result
