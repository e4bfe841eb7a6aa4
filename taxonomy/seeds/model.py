"""A seed: concepts with their labels and parents, checked once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from colloc_fast.common.errors import InputError
from taxonomy.extraction.language import label_keys


class Concept(NamedTuple):
    id: str
    labels: list[str]  # the preferred one first
    parents: list[str]  # their ids
    place: str  # where the file has it, to open a message
    gloss: str = ""
    is_instance: bool = False


class Seed:
    """`concepts` has parents before children, and `senses` each key's concepts, commonest first."""

    def __init__(
        self,
        name: str,
        concepts: Iterable[Concept],
        senses: Iterable[tuple[str, str]],
        statements: Mapping[str, list[str]] | None = None,
        scheme: str = "",
    ) -> None:
        """`senses` are terms with their concepts' ids.

        SKOS also gives its own `statements` by subject, in Turtle, and the IRI of its `scheme`.
        """
        self.concepts = _in_order(name, concepts)
        self.statements, self.scheme = statements or {}, scheme
        self.senses: dict[str, list[str]] = {}
        others: dict[str, list[str]] = {}
        for term, id in senses:
            key, *variants = label_keys(term)
            if id not in (own := self.senses.setdefault(key, [])):
                own.append(id)
                for variant in variants if not self.concepts[id].is_instance else ():
                    others.setdefault(variant, []).append(id)
        # "Glasses" says nothing of glass, unless the seed names its concepts in the plural.
        self.senses = {key: list(dict.fromkeys(ids)) for key, ids in others.items()} | self.senses


def _in_order(name: str, concepts: Iterable[Concept]) -> dict[str, Concept]:
    found: dict[str, Concept] = {}
    for concept in concepts:
        if found.setdefault(concept.id, concept) is not concept:
            raise InputError(f"{concept.place}: the id {concept.id} is used twice; change one")
    if not found:
        raise InputError(f"{name} holds no concept; give WordNet, SKOS or a table of terms")
    for concept in found.values():
        for parent in concept.parents:
            if parent not in found:
                raise InputError(
                    f"{concept.place}: {concept.labels[0]!r} has the parent {parent}, but no "
                    "concept has that id; add the concept, or take the link out"
                )
    try:
        order = TopologicalSorter({id: c.parents for id, c in found.items()}).static_order()
        return {id: found[id] for id in order}
    except CycleError as error:
        cycle = [found[id] for id in reversed(error.args[1])]
        shown = " → ".join(f"{concept.labels[0]} ({concept.id})" for concept in cycle)
        raise InputError(
            f"{cycle[0].place}: the parents form a cycle, {shown}; take one of these links out"
        ) from None
