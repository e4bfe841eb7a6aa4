"""The hierarchy as a table, as SKOS and as GraphML.

The last two are flat lists of records. Writing them as text is many times quicker than building
a library's graph first, and the tests read them back with those libraries.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.files.outputs import open_output
from colloc_fast.results.writing import write_table
from taxonomy.extraction.language import CODE
from taxonomy.hierarchy import Hierarchy, Node
from taxonomy.scoring import Relation

# For each hyponym's key and its relation, if any, up to so many sentences with their sources.
Cite = Callable[[Iterable[tuple[str, Relation | None]], int], list[list[tuple[str, str]]]]

BASE_IRI = "urn:colloc-fast:taxonomy:"
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_NOT_NMTOKEN = re.compile("[^A-Za-z0-9. -]")
_literal = json.JSONEncoder(ensure_ascii=False).encode  # every JSON string is one in Turtle too


class Row(NamedTuple):
    hyponym: str
    hypernym: str
    score: float
    documents: int
    hyponym_sense: str
    hypernym_sense: str
    hyponym_id: str
    hypernym_id: str
    basis: str
    sentence: str  # one of the clearest
    source: str
    hypernym_type: str


def _type(hierarchy: Hierarchy, node: Node) -> str:
    return "role" if node in hierarchy.roles else "kind"


def edge_rows(hierarchy: Hierarchy, cite: Cite) -> Iterator[Row]:
    cited = cite(((edge.child.key, edge.relation) for edge in hierarchy.edges), 1)
    for edge, quotations in zip(hierarchy.edges, cited, strict=True):
        child, parent, _, basis = edge
        sentence, source = quotations[0] if quotations else ("", "")
        yield Row(
            child.term,
            parent.term,
            edge.score,
            edge.documents,
            child.sense,
            parent.sense,
            child.id,
            parent.id,
            basis,
            sentence,
            source,
            _type(hierarchy, parent),
        )


def write_edges(hierarchy: Hierarchy, cite: Cite, output: Path | None) -> None:
    write_table(Row._fields, edge_rows(hierarchy, cite), output)


def _write_lines(lines: Iterable[str], output: Path) -> None:
    with open_output(output) as stream:
        # A file name that is not UTF-8 may have become the title.
        stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def write_graphml(hierarchy: Hierarchy, cite: Cite, output: Path) -> None:
    """Edges lead from hyponym to hypernym."""
    _write_lines(_graphml(hierarchy, cite), output)


def _graphml(hierarchy: Hierarchy, cite: Cite) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, kind, names in (
        ("edge", "string", ("basis", "sentence", "source_name")),  # "source" is an edge's start
        ("edge", "double", ("score",)),
        ("edge", "long", ("documents",)),
        ("node", "string", ("label", "sense", "type")),
    ):
        for name in names:
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'
    ids = {node.id: _nmtoken(node.id) for node in hierarchy.nodes}
    for node in hierarchy.nodes:
        data = _data(label=node.term, sense=node.sense, type=_type(hierarchy, node))
        yield f'<node id="{ids[node.id]}">{data}</node>'
    for row in edge_rows(hierarchy, cite):
        data = _data(
            score=round(row.score, 6),
            documents=row.documents,
            basis=row.basis,
            sentence=row.sentence,
            source_name=row.source,
        )
        yield f'<edge source="{ids[row.hyponym_id]}" target="{ids[row.hypernym_id]}">{data}</edge>'
    yield "</graph>\n</graphml>"


def _nmtoken(name: str) -> str:
    """A space becomes _, and any other character that an id may lack its code between colons."""
    return _NOT_NMTOKEN.sub(lambda found: f":{ord(found[0]):x}:", name).replace(" ", "_")


def _data(**values: object) -> str:
    """XML has no way to write most control characters, so they are spelt out."""
    text = "".join(f'<data key="{k}">{escape(str(v), False)}</data>' for k, v in values.items())
    return _NOT_XML.sub(lambda found: repr(found[0])[1:-1], text)


def check_iri(base: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]*[/#:]", base):
        raise CollocError(
            f"{argument('base_iri')} {base!r} must be an absolute IRI that ends with /, # or :, "
            "such as https://example.org/terms/"
        )


def write_skos(hierarchy: Hierarchy, output: Path, title: str, base: str) -> None:
    _write_lines(_skos(hierarchy, title, base), output)


def _skos(hierarchy: Hierarchy, title: str, base: str) -> Iterator[str]:
    scheme = f"<{base}scheme>"
    iris = {node: f"<{base}{quote(node.id, safe='')}>" for node in hierarchy.nodes}
    broader, narrower = defaultdict(list), defaultdict(list)
    for edge in hierarchy.edges:
        broader[edge.child].append(iris[edge.parent])
        narrower[edge.parent].append(iris[edge.child])
    yield "@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    for node, iri in iris.items():
        yield _resource(
            iri,
            "Concept",
            inScheme=[scheme],
            prefLabel=[f"{_literal(node.term)}@{CODE}"],
            scopeNote=[f"{_literal(node.sense)}@{CODE}"] if node.sense else [],
            topConceptOf=[] if node in broader else [scheme],
            broader=broader.get(node, []),
            narrower=narrower.get(node, []),
        )
    tops = [iri for node, iri in iris.items() if node not in broader]
    yield _resource(scheme, "ConceptScheme", prefLabel=[_literal(title)], hasTopConcept=tops)


def _resource(iri: str, kind: str, **properties: list[str]) -> str:
    said = (f" ;\n    skos:{name} {', '.join(all_)}" for name, all_ in properties.items() if all_)
    return f"\n{iri} a skos:{kind}{''.join(said)} ."
