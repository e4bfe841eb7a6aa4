"""From relations between words to edges between senses.

Each sense is a node. Its edges are its accepted relations, so far as they hold of its members
(scoring/classes.py), and those that follow from its members, its name or its relative pronoun.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from colloc_fast.common.console import counted
from taxonomy.extraction.language import PERSON, broader, endings, head, is_name, term_key
from taxonomy.hierarchy import Basis, Edge, Hierarchy, Node, reduced
from taxonomy.scoring import Relation
from taxonomy.scoring.classes import classes_of
from taxonomy.scoring.relations import Relations

SHOWN_MEMBERS = 5


class Inference(NamedTuple):
    """An edge of the hierarchy that no sentence states."""

    hyponym: str
    hypernym: str
    basis: Basis
    reason: str  # a clause that can follow "since"


def build_hierarchy(words: Relations, *, progress: bool = False) -> Hierarchy:
    """The whole hierarchy of what `Taxonomy.relations` gives."""
    with words.store.transaction():
        return Linker(words).hierarchy({*words.score_all(progress), *words.class_keys()})


def build_under(relations: Relations, roots: list[str]) -> Hierarchy:
    """A hierarchy that has all that the whole one has under these keys, and not much more."""
    linker = Linker(relations)
    compounds = defaultdict(list)
    for word in relations.candidates():
        compounds[head(word)].append(word)
    words, classes = set(roots), set(roots)
    pending = list(classes)
    while pending:
        key = pending.pop()
        below = {member for member, _ in relations.members(key)}
        below.update(relations.classes(head(key)), compounds[head(key)])
        if key == head(key):
            below |= {*linker.classes.may_be_under(key), *relations.candidates(key)}
        if key == PERSON:
            below.update(linker.classes.people)
        for word in below - classes:
            edges = list(linker.edges(word, {key}))
            if edges:
                words.add(word)
            has_compounds = any(word in endings(other) for other in compounds[head(word)])
            if any(holds and (has_compounds or linker.has_members(e.child)) for e, holds in edges):
                classes.add(word)
                pending.append(word)
    return linker.hierarchy(words | classes, classes)


class Linker:
    """Makes a word's edges. Words are given by key."""

    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self.classes = classes_of(relations)
        self.senses = cache(self._senses)
        self.class_node = cache(self._class_node)
        self._parents = cache(self._senses_with_members)

    def hierarchy(self, keys: set[str], among: Container[str] | None = None) -> Hierarchy:
        edges: list[Edge] = []
        loose: list[Edge] = []
        for key in sorted(keys):  # as they lie in memory, and as the edges will be sorted
            for edge, holds in self.edges(key, among):
                (edges if holds else loose).append(edge)
        roles, synonyms = self.roles(edges + loose), self.synonyms(edges + loose)
        return Hierarchy(*reduced(edges), sorted(loose), roles, synonyms=synonyms)

    def synonyms(self, edges: list[Edge]) -> dict[Node, list[str]]:
        decisions = self._relations.decisions
        return {
            node: [decisions.spellings[key] for key in decisions.synonyms[node.key]]
            for edge in edges
            for node in edge[:2]
            if node.key in decisions.synonyms
        }

    def roles(self, edges: list[Edge]) -> frozenset[Node]:
        classes = {edge.parent for edge in edges}
        return frozenset(node for node in classes if self.classes.is_role(node.key))

    def _senses(self, key: str) -> dict[str, Node]:
        """By name, the best attested first, as `Taxonomy.senses` has them."""
        ranked = sorted(self._relations.of(key), key=lambda relation: -relation.plain_score)
        nodes = {r.sense: Node.of(key, r) for r in ranked if r.sense}
        if nodes and self.classes.is_misnamed(key):
            usual = self.classes.usual_sense(key)
            nodes[usual] = nodes[usual]._replace(id=key, sense=self._example(key))
        return nodes

    def _class_node(self, key: str) -> Node:
        """The sense that most members are under. If the word has no such sense, they name one."""
        if sense := self.classes.usual_sense(key):
            return self.senses(key)[sense]
        spellings = Counter(relation.hypernym for _, relation in self._relations.members(key))
        return Node(key, spellings.most_common(1)[0][0], self._example(key), key)

    def _example(self, key: str) -> str:
        """The class's name by its best-attested member."""
        usual = self.classes.usual_sense(key)
        members = self._relations.members(key)
        own = [member for member in members if self.classes.sense_for(key, member) == usual]
        _, best = max(own or members, key=lambda member: (member[1].documents, member[1].score))
        return f"e.g. {best.hyponym}"

    def named_by_member(self, key: str) -> Node | None:
        """The word's node that none of its hypernyms names, if it has one."""
        if not self._relations.members(key):
            return None
        node = self.class_node(key)
        return None if node.sense == self.classes.usual_sense(key) else node

    def _senses_with_members(self, key: str) -> set[Node]:
        return {self._parent(key, *member) for member in self._relations.members(key)}

    def has_members(self, node: Node) -> bool:
        key = node.key
        return bool(self._relations.members(key)) and (
            node == self.class_node(key) or node in self._parents(key)
        )

    def _parent(self, hypernym: str, key: str, relation: Relation) -> Node:
        if not self._relations.of(hypernym):  # as for most compounds
            return self.class_node(hypernym)
        sense = self.classes.sense_for(hypernym, (key, relation))
        return self.senses(hypernym)[sense] if sense else self.class_node(hypernym)

    def edges(self, key: str, among: Container[str] | None = None) -> Iterator[tuple[Edge, bool]]:
        """The word's edges, to any class or to these, and whether each belongs in the tree."""
        decisions = self._relations.decisions
        for relation in self._relations.of(key):
            hypernym = term_key(relation.hypernym)
            if among is None or hypernym in among:
                child, holds = self._child(key, relation)
                parent = self._parent(hypernym, key, relation)
                if decisions.keeps(key, hypernym):
                    stated = relation if relation.documents else None
                    yield Edge(child, parent, stated, "decision"), True
                else:
                    yield Edge(child, parent, relation), holds
        others = self._inferred if key == head(key) else self._by_name
        for edge in chain(self._narrower(key, among), others(key, among)):
            if not decisions.drops(key, edge.parent.key):
                yield edge, True

    def inference(self, key: str, hypernym: str) -> Inference | None:
        for (child, parent, relation, basis), _ in self.edges(key, {hypernym}):
            if relation:
                continue
            if basis == "decision":
                reason = f"{self._relations.decisions.kept[key][hypernym].place} keeps it"
            elif basis == "name":
                reason = "its name ends so"
            elif basis == "pronoun":
                sentences = counted(self.classes.people[key], "sentence")
                reason = f"it takes the relative pronoun for people in {sentences}"
            else:
                members = self.classes.witnesses(key, hypernym)
                shown = ", ".join(members[:SHOWN_MEMBERS])
                reason = f"{len(members):,} of its members are called so, such as {shown}"
            return Inference(child.term, parent.term, basis, reason)
        return None

    def _child(self, key: str, relation: Relation) -> tuple[Node, bool]:
        """The sense that the relation is of, and whether it holds of all that is under that."""
        senses = self.senses(key)
        if relation.sense:
            child = senses[relation.sense]
            holds = self.classes.passes_on if self.has_members(child) else self.classes.agrees
            return child, holds(key, relation)
        # A relation in no sense goes to the likeliest, and into the tree only if that is plain.
        if self._relations.members(key):
            return self.class_node(key), self.classes.passes_on(key, relation)
        alike = [node for node in senses.values() if node.term == relation.hyponym]
        child = next(iter(alike or senses.values()), Node(key, relation.hyponym, "", key))
        return child, len(alike) == 1 or not senses

    def _narrower(self, key: str, among: Container[str] | None) -> Iterator[Edge]:
        for relation in self.classes.narrower(key):
            child, noun = self.senses(key)[relation.sense], term_key(relation.hypernym)
            if (among is None or noun in among) and not self.has_members(child):
                yield Edge(child, self.class_node(noun), relation, "members")

    def _by_name(self, key: str, among: Container[str] | None) -> Iterator[Edge]:
        """To the longest end of a compound that is a class, or like it. Names are not cut."""
        # Finding a word's members is slow, so that comes last.
        is_wanted = among is None or any(wider in among for wider in endings(key))
        if not (is_wanted and (child := self._common_noun(key))):
            return
        for wider in broader(child.term):
            sense = wider != key and self.classes.sense_of_ending(key, wider)
            if not (sense or self._relations.members(wider)):
                continue
            if wider != key and (among is None or wider in among):
                if sense:
                    yield Edge(child, self.senses(wider)[sense], None, "name")
                elif self.classes.is_literal(key, wider):
                    yield Edge(child, self.class_node(wider), None, "name")
            return

    def _inferred(self, key: str, among: Container[str] | None) -> Iterator[Edge]:
        is_wanted = key != PERSON and (among is None or PERSON in among)
        is_person = is_wanted and self.classes.is_person(key) and self._relations.members(PERSON)
        if is_person and (child := self._common_noun(key)):
            yield Edge(child, self.class_node(PERSON), None, "pronoun")
        for noun, relation in self.classes.suggested(key, among):
            basis: Basis = "members" if relation else "inferred"
            yield Edge(self.class_node(key), self.class_node(noun), relation, basis)

    def _common_noun(self, key: str) -> Node | None:
        """The word as a class, or else its only sense that is no name."""
        if self._relations.members(key):
            return self.class_node(key)
        nodes = [node for node in self.senses(key).values() if not is_name(node.term)]
        return nodes[0] if len(nodes) == 1 else None
