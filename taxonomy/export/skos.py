"""The hierarchy as SKOS, in Turtle. A seed in SKOS comes out statement for statement."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from colloc_fast.common.errors import CollocError, argument
from taxonomy.export.formats import Cite, write_lines
from taxonomy.extraction.language import CODE
from taxonomy.hierarchy import Edge, Hierarchy, Node
from taxonomy.seeds.skos import ISO, SKOS

BASE_IRI = "urn:colloc-fast:taxonomy:"
SENTENCES = 3  # for each addition to a seed
_PREFIXES = {"skos": SKOS, "iso": ISO, "colloc": "urn:colloc-fast:vocabulary:"}
_IRI = r"[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>\"{}|\\^`]*"
_INFERRED = {
    "name": "by its name",
    "inferred": "by what its members are called",
    "pronoun": "by its relative pronoun",
    "path": "through classes that are left out",
}
_literal = json.JSONEncoder(ensure_ascii=False).encode  # every JSON string is one in Turtle too

Properties = dict[str, list[str]]


def check_iri(base: str) -> None:
    if not re.fullmatch(f"{_IRI}[/#:]", base):
        raise CollocError(
            f"{argument('base_iri')} {base!r} must be an absolute IRI that ends with /, # or :, "
            "such as https://example.org/terms/"
        )


def write_skos(hierarchy: Hierarchy, cite: Cite, output: Path, title: str, base: str) -> None:
    write_lines(_lines(hierarchy, cite, title, base), output)


def _lines(hierarchy: Hierarchy, cite: Cite, title: str, base: str) -> Iterator[str]:
    seed = hierarchy.seed
    statements = seed.statements if seed else {}
    scheme = f"<{(seed and seed.scheme) or f'{base}scheme'}>"
    iris = {node: _iri(hierarchy, node, base) for node in hierarchy.nodes}
    links = _links(hierarchy, iris)
    added = [edge for edge in hierarchy.edges if hierarchy.is_new(edge.child)]
    cited = cite(((edge.child.key, edge.relation) for edge in added), SENTENCES)
    for edge, quotations in zip(added, cited, strict=True):
        links[edge.child]["skos:changeNote"] = _texts([f"Added with a score of {edge.score:.2f}."])
        links[edge.child]["skos:example"] = _texts(f"{text} ({name})" for text, name in quotations)

    yield from (f"@prefix {prefix}: <{iri}> ." for prefix, iri in _PREFIXES.items())
    tops = []
    for node, iri in iris.items():
        concept, synonyms = hierarchy.concept(node), hierarchy.synonyms.get(node, [])
        if concept and (statements or hierarchy.is_only_new):
            own = {"skos:altLabel": _texts(synonyms[len(concept.labels) - 1 :])}
        else:
            is_top = not (concept.parents if concept else links[node].get("skos:broader"))
            tops += [iri] * is_top
            own = {
                "a": ["skos:Concept"],
                "skos:inScheme": [scheme],
                "skos:prefLabel": _texts([node.term]),
                "skos:altLabel": _texts(synonyms),
                "skos:scopeNote": [] if concept else _texts([node.sense]),
                "skos:definition": _texts([concept.gloss]) if concept else [],
                "skos:topConceptOf": [scheme] * is_top,
            }
        yield from _resource(iri, own | links[node])
    if not (seed and seed.scheme):
        about = {"a": ["skos:ConceptScheme"], "skos:prefLabel": [_literal(title)]}
        yield from _resource(scheme, about | {"skos:hasTopConcept": tops})
    left_out = seed.concepts.keys() - {node.id for node in iris} if seed else ()
    for subject, lines in statements.items():
        if subject not in left_out and not hierarchy.is_only_new:
            yield from ("", *lines)


def _iri(hierarchy: Hierarchy, node: Node, base: str) -> str:
    if hierarchy.seed and hierarchy.concept(node):
        is_iri = re.fullmatch(_IRI, node.id)
        if hierarchy.seed.statements and not is_iri:
            return f"_:{node.id}"
        if is_iri and (hierarchy.seed.statements or node.id.startswith(("http", "urn:"))):
            return f"<{node.id}>"
    # No id gives these brackets, as it would have them escaped.
    return f"<{base}{'scheme(concept)' if node.id == 'scheme' else quote(node.id, safe='')}>"


def _links(hierarchy: Hierarchy, iris: dict[Node, str]) -> dict[Node, Properties]:
    links: dict[Node, Properties] = defaultdict(lambda: defaultdict(list))
    has_own = hierarchy.seed and hierarchy.seed.statements
    for edge in hierarchy.edges:
        if not (has_own and edge.basis == "seed"):
            for name, value in _upward(hierarchy, edge, iris[edge.parent]):
                links[edge.child][name].append(value)
            links[edge.parent]["skos:narrower"].append(iris[edge.child])
    return links


def _upward(hierarchy: Hierarchy, edge: Edge, parent: str) -> Iterator[tuple[str, str]]:
    yield "skos:broader", parent
    if hierarchy.is_instance(edge.child):
        yield "iso:broaderInstantial", parent
    if how := _INFERRED.get(edge.basis):
        yield "colloc:inferredBroader", parent
        yield "skos:editorialNote", _texts([f"Inferred to be under {edge.parent.term} {how}."])[0]


def _texts(texts: Iterable[str]) -> list[str]:
    return [f"{_literal(text)}@{CODE}" for text in texts if text]


def _resource(iri: str, properties: Properties) -> Iterator[str]:
    if said := [f"{name} {', '.join(values)}" for name, values in properties.items() if values]:
        yield f"\n{iri} " + " ;\n    ".join(said) + " ."
