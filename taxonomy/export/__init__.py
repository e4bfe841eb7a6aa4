"""The hierarchy of senses, and the files that it is written to.

with Store("taxonomy.db") as store:
    export(Taxonomy(store), "animals.ttl", root="animal")
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.files.inputs import PathName
from colloc_fast.files.outputs import check_output
from colloc_fast.results.writing import TABLE_ENDINGS, table_format
from taxonomy.decisions import holds_decisions
from taxonomy.export.formats import write_edges, write_graphml
from taxonomy.export.skos import BASE_IRI, check_iri, write_skos
from taxonomy.export.terms import build_over
from taxonomy.extraction.language import query_keys
from taxonomy.hierarchy import Hierarchy
from taxonomy.hierarchy.building import build_hierarchy, build_under
from taxonomy.queries import Taxonomy
from taxonomy.seeds import Seed, read_seed

__all__ = ["ENDINGS", "Hierarchy", "build_hierarchy", "export"]

ENDINGS = (".html", ".ttl", ".graphml", *TABLE_ENDINGS)


def export(
    taxonomy: Taxonomy,
    output: str | os.PathLike[str] | None,
    *,
    root: str | None = None,
    terms: Iterable[str] | None = None,
    seed: PathName | Seed | None = None,
    new: bool = False,
    title: str | None = None,
    base_iri: str | None = None,
    progress: bool = False,
) -> Hierarchy:
    """Write the hierarchy in the format that the file's ending names; None is standard output.

    `root` keeps what is under a word, and `terms` builds it over those terms alone. With a
    `seed`, the text adds to that, and `new` keeps only the additions.
    """
    path = None if output is None else Path(output)
    check_output(path, [] if seed is None or isinstance(seed, Seed) else [seed], ENDINGS)
    if path and holds_decisions(path):
        raise CollocError(f"{path} holds decisions, which would be lost; give another output")
    if new and seed is None:
        raise CollocError(f"{argument('new', True)} needs a {argument('seed')} to add to")
    base_iri = base_iri or BASE_IRI
    check_iri(base_iri)
    if seed is not None and not isinstance(seed, Seed):
        seed = read_seed(seed)
    relations = taxonomy.relations()
    with relations.store.transaction():
        if seed is not None:
            from taxonomy.growing import grow

            among = None if terms is None else {taxonomy.key(term) or "" for term in terms}
            hierarchy = grow(
                relations, seed, among=among, min_score=taxonomy.given_score, progress=progress
            )
        elif terms is not None:
            hierarchy = build_over(taxonomy, relations, terms, progress)
        elif root is not None:
            taxonomy.hypernyms(root)  # an unknown word fails now, with near matches
            hierarchy = build_under(relations, [*map(taxonomy.decisions.key, query_keys(root))])
        else:
            hierarchy = build_hierarchy(relations, progress=progress)
        if root is not None:
            hierarchy = hierarchy.under(root)
        if new:
            hierarchy = hierarchy.additions()
        ending = table_format(path)
        if path and ending == ".html":
            from taxonomy.export.page import write_taxonomy

            write_taxonomy(hierarchy, relations.quotations, taxonomy.key, path, title or path.stem)
        elif path and ending == ".ttl":
            write_skos(hierarchy, relations.quotations, path, title or path.stem, base_iri)
        elif path and ending == ".graphml":
            write_graphml(hierarchy, relations.quotations, path)
        else:
            write_edges(hierarchy, relations.quotations, path)
    return hierarchy
