"""The hierarchy as a table and as GraphML.

GraphML is a flat list of records. Writing it as text is many times quicker than building a
library's graph first, and the tests read it back with such a library.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import Path
from typing import NamedTuple

from colloc_fast.files.outputs import open_output
from colloc_fast.results.writing import write_table
from taxonomy.hierarchy import Hierarchy, Node
from taxonomy.scoring import Relation

# For each hyponym's key and its relation, if any, up to so many sentences with their sources.
Cite = Callable[[Iterable[tuple[str, Relation | None]], int], list[list[tuple[str, str]]]]

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_NOT_NMTOKEN = re.compile("[^A-Za-z0-9. -]")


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
    hyponym_type: str
    hyponym_synonyms: str
    hypernym_synonyms: str


def _type(hierarchy: Hierarchy, node: Node) -> str:
    if node in hierarchy.roles:
        return "role"
    return "instance" if hierarchy.is_instance(node) else "kind"


def _synonyms(hierarchy: Hierarchy, node: Node) -> str:
    return " | ".join(hierarchy.synonyms.get(node, ()))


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
            _type(hierarchy, child),
            _synonyms(hierarchy, child),
            _synonyms(hierarchy, parent),
        )


def write_edges(hierarchy: Hierarchy, cite: Cite, output: Path | None) -> None:
    write_table(Row._fields, edge_rows(hierarchy, cite), output)


def write_lines(lines: Iterable[str], output: Path) -> None:
    with open_output(output) as stream:
        # A file name that is not UTF-8 may have become the title.
        stream.writelines(f"{line}\n".encode(errors="replace") for line in lines)


def write_graphml(hierarchy: Hierarchy, cite: Cite, output: Path) -> None:
    """Edges lead from hyponym to hypernym."""
    write_lines(_graphml(hierarchy, cite), output)


def _graphml(hierarchy: Hierarchy, cite: Cite) -> Iterator[str]:
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for owner, kind, names in (
        ("edge", "string", ("basis", "sentence", "source_name")),  # "source" is an edge's start
        ("edge", "double", ("score",)),
        ("edge", "long", ("documents",)),
        ("node", "string", ("label", "sense", "type", "synonyms")),
    ):
        for name in names:
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>'
    yield '<graph edgedefault="directed">'
    ids = {node.id: _nmtoken(node.id) for node in hierarchy.nodes}
    for node in hierarchy.nodes:
        data = _data(
            label=node.term,
            sense=node.sense,
            type=_type(hierarchy, node),
            synonyms=_synonyms(hierarchy, node),
        )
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
