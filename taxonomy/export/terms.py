"""The hierarchy over a user's own terms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from taxonomy.extraction.language import endings, query_keys, term_key
from taxonomy.hierarchy import Edge, Hierarchy, Node, reduced
from taxonomy.hierarchy.building import Linker
from taxonomy.queries import Taxonomy
from taxonomy.scoring import best_first
from taxonomy.scoring.relations import Relations


def build_over(
    taxonomy: Taxonomy, relations: Relations, terms: Iterable[str], progress: bool
) -> Hierarchy:
    """Each term is one node, spelt as it is given, and there are no others."""
    spellings: dict[str, str] = {}
    for term in (" ".join(term.split()) for term in terms):
        if term_key(term):
            # An unknown term is taken in the singular, so that longer ones may end with it.
            spellings.setdefault(taxonomy.key(term) or query_keys(term)[:2][-1], term)
    relations.score_all(progress)  # the classes above any term soon hold most words
    linker = _TermLinker(relations, spellings)
    edges = [edge for key in spellings for edge in linker.by_text(key)]
    linker.choose_senses(edges)
    edges += [edge for key in spellings for edge in linker.by_name(key)]
    edges = [e for e in edges if not relations.decisions.drops(e.child.key, e.parent.key)]
    placed = {edge.child.key for edge in edges}
    edges += [edge for key in spellings.keys() - placed for edge in linker.by_weak_text(key)]

    def respelt(node: Node) -> Node:
        return linker.node(node.key)._replace(term=spellings[node.key])

    kept, implied, circular = reduced(
        edge._replace(child=respelt(edge.child), parent=respelt(edge.parent))
        for edge in sorted(edges, key=lambda edge: (edge.documents, edge[:2]))
    )
    linked = {node.key for edge in kept for node in edge[:2]}
    unplaced = [respelt(linker.node(key)) for key in spellings if key not in linked]
    synonyms = {
        node: [
            term for term in (relations.decisions.spellings[node.key], *others) if term != node.term
        ]
        for node, others in linker.synonyms(kept).items()
    }
    return Hierarchy(kept, implied, circular, [], linker.roles(kept), unplaced, synonyms)


class _TermLinker(Linker):
    def __init__(self, relations: Relations, terms: dict[str, str]) -> None:
        super().__init__(relations)
        self._terms = terms
        self._chosen: dict[str, Node] = {}
        self._upward = cache(self._edges_by_sense)
        self._forms = {form: key for key, term in terms.items() for form in query_keys(term)}
        self._forms.update({key: key for key in terms})

    def _edges_by_sense(self, key: str) -> dict[Node, list[Edge]]:
        edges = defaultdict(list)
        for edge, holds in self.edges(key):
            if holds:
                edges[edge.child].append(edge)
        return edges

    def by_text(self, key: str) -> Iterator[Edge]:
        """The term's edges to other terms, directly or through classes that are none."""
        for child, edges in self._upward(key).items():
            pending = [edge.parent for edge in edges if edge.parent.key not in self._terms]
            seen = {child, *(edge.parent for edge in edges)}
            yield from (edge for edge in edges if edge.parent.key in self._terms)
            while pending:
                node = pending.pop()
                for parent in {e.parent for e in self._upward(node.key).get(node, ())} - seen:
                    seen.add(parent)
                    if parent.key not in self._terms:
                        pending.append(parent)
                    elif parent.key != key:
                        yield Edge(child, parent, None, "path")

    def choose_senses(self, edges: list[Edge]) -> None:
        """A term is named by its sense that is best linked to the other terms."""
        for edge in sorted(edges, key=lambda edge: (-edge.documents, edge[:2])):
            for node in edge[:2]:
                self._chosen.setdefault(node.key, node)

    def node(self, key: str) -> Node:
        if key in self._chosen:
            return self._chosen[key]
        if self._relations.members(key):
            return self.class_node(key)
        return next(iter(self.senses(key).values()), Node(key, self._terms[key], "", key))

    def by_name(self, key: str) -> Iterator[Edge]:
        """To the longest other term that the term ends with."""
        forms = (form for ending in endings(key) for form in query_keys(ending))
        wider = next(filter(None, map(self._forms.get, forms)), key)
        if wider != key:
            yield Edge(self.node(key), self.node(wider), None, "name")

    def by_weak_text(self, key: str) -> Iterator[Edge]:
        """The best relation with another term that has some evidence, and more than its reverse."""
        weak = self._relations.weak_score
        for relation in sorted(self._relations.word(key).relations(weak, None), key=best_first):
            hypernym = term_key(relation.hypernym)
            if hypernym in self._terms and not self._relations.decisions.drops(key, hypernym):
                reverse = self._relations.word(hypernym).relations(relation.score, key)
                if not any(reverse):
                    edge = Edge(self.node(key), self.node(hypernym), relation)
                    is_weak = relation.score < self._relations.min_score
                    yield edge._replace(basis="weak") if is_weak else edge
                    return
