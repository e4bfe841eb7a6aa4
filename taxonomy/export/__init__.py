"""The hierarchy of senses, and the files that it is written to.

with Store("taxonomy.db") as store:
    export(Taxonomy(store), "animals.ttl", root="animal")
"""

from __future__ import annotations

import os
from pathlib import Path

from colloc_fast.common.outputs import check_output
from colloc_fast.common.tables import TABLE_ENDINGS, table_format
from taxonomy.export.formats import BASE_IRI, check_iri, write_edges, write_graphml, write_skos
from taxonomy.export.hierarchy import Hierarchy, build_hierarchy
from taxonomy.queries import Taxonomy

__all__ = ["ENDINGS", "Hierarchy", "build_hierarchy", "export"]

ENDINGS = (".html", ".ttl", ".graphml", *TABLE_ENDINGS)


def export(
    taxonomy: Taxonomy,
    output: str | os.PathLike[str] | None,
    *,
    root: str | None = None,
    title: str | None = None,
    base_iri: str | None = None,
    progress: bool = False,
) -> Hierarchy:
    """Write the hierarchy in the format that the file's ending names; None is standard output."""
    path = None if output is None else Path(output)
    check_output(path, [], ENDINGS)
    base_iri = base_iri or BASE_IRI
    check_iri(base_iri)
    if root is not None:
        taxonomy.hypernyms(root)  # an unknown word fails now, with near matches
    hierarchy = build_hierarchy(taxonomy.relations(), progress=progress)
    if root is not None:
        hierarchy = hierarchy.under(root)
    ending = table_format(path)
    if path and ending == ".html":
        from taxonomy.export.page import write_taxonomy

        write_taxonomy(hierarchy, taxonomy.citations, path, title or path.stem)
    elif path and ending == ".ttl":
        write_skos(hierarchy, path, title or path.stem, base_iri)
    elif path and ending == ".graphml":
        write_graphml(hierarchy, taxonomy.citations, path)
    else:
        write_edges(hierarchy, taxonomy.citations, path)
    return hierarchy
