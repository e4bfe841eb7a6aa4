"""A table with a row for each term of a concept and each of its parents' ids."""

from __future__ import annotations

from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import PathName
from taxonomy.seeds.model import Concept, Seed


def read(path: PathName) -> Seed:
    from colloc_fast.documents.tables import read_table

    name, _, rows = read_table(path, ("term", "id", "parent"), ("gloss",))
    ids = {row.cells["id"] for row in rows}
    concepts: dict[str, Concept] = {}
    for place, _, cells in rows:
        term, id, parent = cells["term"], cells["id"], cells["parent"]
        if not (term and id):
            raise InputError(f"{place}: the row needs both a term and an id")
        if parent and parent not in ids:
            raise InputError(
                f"{place}: {term!r} has the parent {parent}, but no row has that id; "
                "give the parent's id, or nothing for a top concept"
            )
        concept = concepts.get(id) or Concept(id, [], [], place)
        concepts[id] = concept._replace(gloss=concept.gloss or cells["gloss"])
        if term not in concept.labels:
            concept.labels.append(term)
        if parent and parent not in concept.parents:
            concept.parents.append(parent)
    return Seed(name, concepts.values(), ((row.cells["term"], row.cells["id"]) for row in rows))
