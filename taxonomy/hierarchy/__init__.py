"""A graph of senses, and how it is rid of cycles and of edges that paths imply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from math import inf
from typing import Literal, NamedTuple

from colloc_fast.common.cache import cached_property
from colloc_fast.common.errors import CollocError, argument
from taxonomy.extraction.language import is_name, label_keys, query_keys, term_key
from taxonomy.scoring import Relation
from taxonomy.scoring.classes import LARGE_CLASS
from taxonomy.seeds import Concept, Seed

Basis = Literal[
    "text",  # an accepted relation
    "members",  # a weakly stated one that what is said of other members bears out
    "inferred",  # no sentence states it, but the child's members are called by the parent's name
    "pronoun",  # the child takes the relative pronoun for people
    "weak",  # a weakly stated one, the best that a user's term has
    "name",  # the parent is the end of the child's name
    "path",  # through classes that are not among the user's terms
    "decision",  # the user keeps it
    "seed",  # the seed has it
]
INFERRED_SCORE = 0.5


class Node(NamedTuple):
    id: str  # the keys of the term and of the sense's name (crane.bird), or a seed's own id
    term: str
    sense: str  # a telling hypernym or, for a class that has none, a member
    key: str

    @staticmethod
    def of(key: str, relation: Relation) -> Node:
        """The sense of the word with this key that the relation belongs to."""
        return Node(f"{key}.{term_key(relation.sense)}", relation.hyponym, relation.sense, key)


class Edge(NamedTuple):
    """The child is a kind or an instance of the parent."""

    child: Node
    parent: Node
    relation: Relation | None  # None if the text does not state it
    basis: Basis = "text"

    @property
    def score(self) -> float:
        if self.relation:
            return self.relation.score
        return INFERRED_SCORE if self.basis in ("inferred", "pronoun") else 1.0

    @property
    def documents(self) -> int:
        return self.relation.documents if self.relation else 0


@dataclass(frozen=True)
class Hierarchy:
    edges: list[Edge]
    implied: list[Edge]  # left out, since a path of `edges` says the same as strongly
    circular: list[Edge]  # left out, since they would close a cycle of stronger edges
    loose: list[Edge]  # left out, since they hold of no sense, or not of the child's members
    roles: frozenset[Node]  # the classes that are roles or vague, and no kinds
    unplaced: list[Node] = field(default_factory=list)  # a user's own, which have no edge
    synonyms: dict[Node, list[str]] = field(default_factory=dict)
    seed: Seed | None = None  # that it was grown from
    is_only_new: bool = False  # then the seed's concepts are there only as parents

    @cached_property
    def nodes(self) -> list[Node]:
        linked = {node for edge in self.edges for node in (edge.child, edge.parent)}
        return sorted(linked.union(self.unplaced))

    def concept(self, node: Node) -> Concept | None:
        """The seed's concept, unless the node is from the text."""
        return self.seed.concepts.get(node.id) if self.seed else None

    def is_new(self, node: Node) -> bool:
        """Whether the text added the node to a seed."""
        return self.seed is not None and node.id not in self.seed.concepts

    def is_instance(self, node: Node) -> bool:
        """Whether the node is one thing, as Paris is, and no kind of things."""
        if concept := self.concept(node):
            return concept.is_instance
        return is_name(node.term) and node not in self._classes

    @cached_property
    def _classes(self) -> set[Node]:
        return {edge.parent for edge in self.edges + self.implied + self.circular + self.loose}

    def additions(self) -> Hierarchy:
        """Only the edges that the text added to the seed, best first."""
        edges = [edge for edge in self.edges if edge.basis != "seed"]
        edges.sort(key=lambda edge: (-round(edge.score, 6), -edge.documents, edge[:2]))
        return replace(self, edges=edges, unplaced=[], is_only_new=True)

    def under(self, word: str) -> Hierarchy:
        """The word's senses and all that is below them."""
        children = defaultdict(list)
        for edge in self.edges:
            children[edge.parent].append(edge.child)
        names = defaultdict(list)
        for node in children:
            for term in node.term, *self.synonyms.get(node, ()):
                for key in (
                    {node.key, *label_keys(term)} if self.seed else {term_key(term), node.key}
                ):
                    names[key].append(node)
        for key in query_keys(word):
            if roots := names.get(key):
                break
        else:
            raise CollocError(
                f"nothing is under {word!r}; give {argument('root')} a class, "
                f"or lower {argument('min_score')}"
            )
        kept = _reached(roots, children)
        edges, implied, circular, loose = (
            [edge for edge in edges if edge.child in kept and edge.parent in kept]
            for edges in (self.edges, self.implied, self.circular, self.loose)
        )
        synonyms = {node: terms for node, terms in self.synonyms.items() if node in kept}
        return Hierarchy(
            edges, implied, circular, loose, self.roles & kept, [], synonyms, self.seed
        )


def _reached(starts: Iterable[Node], steps: dict[Node, list[Node]]) -> set[Node]:
    reached = set(starts)
    pending = list(reached)
    while pending:
        new = [node for node in steps.get(pending.pop(), ()) if node not in reached]
        reached.update(new)
        pending += new
    return reached


def _foremost(edges: Iterable[Edge]) -> dict[Node, Node]:
    """Each large class's best-attested member, which a reader looks for there first."""
    members = defaultdict(list)
    for edge in edges:
        if edge.basis == "text":
            members[edge.parent].append((-edge.documents, -edge.score, edge.child))
    return {node: min(found)[2] for node, found in members.items() if len(found) >= LARGE_CLASS}


def reduced(edges: Iterable[Edge]) -> tuple[list[Edge], list[Edge], list[Edge]]:
    """The edges that stay, the stated ones that are implied, and those that are circular."""
    distinct: dict[tuple[Node, Node], Edge] = {}
    by_grammar = set()
    for edge in edges:
        pair = edge.child, edge.parent
        if edge.basis in ("name", "pronoun"):
            by_grammar.add(pair)
        if edge.relation or edge.basis == "decision" or pair not in distinct:
            distinct[pair] = edge

    def strength(pair: tuple[Node, Node]) -> tuple[object, ...]:
        edge = distinct[pair]
        is_guess = edge.basis == "inferred"  # its score may pass a small corpus's stated ones
        is_kept = edge.basis == "decision"
        return (
            not is_kept,
            pair not in by_grammar,
            is_guess,
            -round(edge.score, 9),
            -edge.documents,
            pair,
        )

    # Only edges between classes can close a cycle.
    classes = {parent for _, parent in distinct}
    parents: dict[Node, list[Node]] = {node: [] for node in classes}
    circular = []
    for child, parent in sorted((pair for pair in distinct if pair[0] in classes), key=strength):
        if child in _reached([parent], parents):
            circular.append(distinct.pop((child, parent)))
        else:
            parents[child].append(parent)

    # What a name or a pronoun says is certain, so it never weakens a path.
    steps: dict[Node, dict[Node, float]] = defaultdict(dict)
    for pair, edge in distinct.items():
        is_certain = pair in by_grammar or edge.basis == "path"
        steps[pair[0]][pair[1]] = inf if is_certain else edge.documents
    # For each class's ancestors, the weakest step on the strongest path there.
    paths: dict[Node, dict[Node, float]] = {}
    for node in TopologicalSorter(parents).static_order():
        paths[node] = best = dict(steps[node])
        for parent, first in steps[node].items():
            for ancestor, rest in paths[parent].items():
                best[ancestor] = max(best.get(ancestor, 0), min(first, rest))

    kept, implied = [], []
    foremost = _foremost(distinct.values())
    for (child, parent), edge in sorted(distinct.items()):
        is_implied = len(steps[child]) > 1 and any(
            min(first, paths[other].get(parent, -1)) >= edge.documents
            for other, first in steps[child].items()
        )
        if not is_implied or edge.basis == "decision" or foremost.get(parent) == child:
            kept.append(edge)
        elif edge.relation:
            implied.append(edge)
    return kept, implied, sorted(edge for edge in circular if edge.relation)
