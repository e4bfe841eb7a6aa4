"""The hierarchy as a table, as SKOS and as GraphML."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import networkx as nx

from colloc_fast.common.errors import CollocError
from colloc_fast.common.outputs import open_output
from colloc_fast.common.tables import write_table
from taxonomy.export.hierarchy import Hierarchy
from taxonomy.scoring import Relation
from taxonomy.store import Citation

Cite = Callable[[Relation], list[Citation]]

BASE_IRI = "urn:colloc-fast:taxonomy:"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Row(NamedTuple):
    hyponym: str
    hypernym: str
    score: float
    documents: int
    hyponym_sense: str
    hypernym_sense: str
    hyponym_id: str
    hypernym_id: str
    basis: str  # "text", or "name" for a compound under its end
    sentence: str  # the clearest
    source: str


def edge_rows(hierarchy: Hierarchy, cite: Cite) -> Iterator[Row]:
    for edge in hierarchy.edges:
        child, parent, relation = edge
        best = next(iter(cite(relation)), None) if relation else None
        yield Row(
            child.term,
            parent.term,
            edge.score,
            edge.documents,
            child.sense,
            parent.sense,
            child.id,
            parent.id,
            "text" if relation else "name",
            best.sentence if best else "",
            best.source if best else "",
        )


def write_edges(hierarchy: Hierarchy, cite: Cite, output: Path | None) -> None:
    write_table(Row._fields, edge_rows(hierarchy, cite), output)


def write_graphml(hierarchy: Hierarchy, cite: Cite, output: Path) -> None:
    """Edges lead from hyponym to hypernym."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for node in hierarchy.nodes:
        graph.add_node(_xml(node.id), label=_xml(node.term), sense=_xml(node.sense))
    for row in edge_rows(hierarchy, cite):
        graph.add_edge(
            _xml(row.hyponym_id),
            _xml(row.hypernym_id),
            score=round(row.score, 6),
            documents=row.documents,
            basis=row.basis,
            sentence=_xml(row.sentence),
            source_name=_xml(row.source),  # graph tools take "source" for the edge's start
        )
    with open_output(output) as stream:
        nx.write_graphml_xml(graph, stream, named_key_ids=True)


def _xml(text: str) -> str:
    """XML has no way to write most control characters, so they are spelt out."""
    return _NOT_XML.sub(lambda found: repr(found[0])[1:-1], text)


def check_iri(base: str) -> None:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]*[/#:]", base):
        raise CollocError(
            f"--base-iri {base!r} must be an absolute IRI that ends with /, # or :, "
            "such as https://example.org/terms/"
        )


def write_skos(hierarchy: Hierarchy, output: Path, title: str, base: str) -> None:
    from rdflib import RDF, SKOS, Graph, Literal, URIRef

    graph = Graph(store="SimpleMemory")
    scheme = URIRef(f"{base}scheme")
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, Literal(title)))
    concepts = {node: URIRef(base + quote(node.id, safe="")) for node in hierarchy.nodes}
    children = {edge.child for edge in hierarchy.edges}
    for node, concept in concepts.items():
        graph.add((concept, RDF.type, SKOS.Concept))
        graph.add((concept, SKOS.inScheme, scheme))
        graph.add((concept, SKOS.prefLabel, Literal(node.term, lang="en")))
        if node.sense:
            graph.add((concept, SKOS.scopeNote, Literal(node.sense, lang="en")))
        if node not in children:
            graph.add((concept, SKOS.topConceptOf, scheme))
            graph.add((scheme, SKOS.hasTopConcept, concept))
    for child, parent, _ in hierarchy.edges:
        graph.add((concepts[child], SKOS.broader, concepts[parent]))
        graph.add((concepts[parent], SKOS.narrower, concepts[child]))
    graph.bind("", base)
    with open_output(output) as stream:
        graph.serialize(stream, format="turtle")
