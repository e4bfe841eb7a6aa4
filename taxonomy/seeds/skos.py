"""A thesaurus in SKOS, as Turtle, N-Triples, RDF/XML or JSON-LD. An id is the concept's IRI."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote
from xml.parsers import expat

from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import PathName, input_name, open_text
from taxonomy.extraction.language import CODE
from taxonomy.seeds.model import Concept, Seed

SKOS = "http://www.w3.org/2004/02/skos/core#"
ISO = "http://purl.org/iso25964/skos-thes#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_BROADER = (f"{SKOS}broader", f"{ISO}broaderGeneric", f"{ISO}broaderInstantial")
_NARROWER = tuple(link.replace("broader", "narrower") for link in _BROADER)


def read(path: PathName, syntax: str) -> Seed:
    """`syntax` is the usual ending of such a file."""
    name = input_name(path)
    said: dict[tuple[str, str], list[Any]] = {}  # by subject and property
    parents: dict[str, list[str]] = defaultdict(list)
    statements: dict[str, list[str]] = defaultdict(list)
    ids = {}
    for subject, link, value in _triples(path, syntax):
        statements[subject.value].append(f"{subject} {link} {value} .")
        said.setdefault((subject.value, link.value), []).append(value)
        if link.value in _BROADER:
            parents[subject.value].append(value.value)
        elif link.value in _NARROWER:
            parents[value.value].append(subject.value)
        if link.value in _BROADER + _NARROWER or str(value) == f"<{SKOS}Concept>":
            ids[subject.value] = True

    def texts(id: str, kind: str, is_english: bool = True) -> list[str]:
        labels = said.get((id, _XL + kind), ())
        found = [text for own in labels for text in said.get((own.value, f"{_XL}literalForm"), ())]
        return [
            " ".join(words)  # XML is often indented
            for text in said.get((id, SKOS + kind), []) + found
            if is_english == ((getattr(text, "language", "") or CODE).partition("-")[0] == CODE)
            and (words := text.value.split())
        ]

    def concept(id: str) -> Concept:
        labels = texts(id, "prefLabel") + texts(id, "altLabel")
        return Concept(
            id,
            list(dict.fromkeys(labels)) or texts(id, "prefLabel", is_english=False)[:1] or [id],
            list(dict.fromkeys(parents[id])),
            f"{name}, concept {id}",
            next(iter(texts(id, "definition") + texts(id, "scopeNote")), ""),
            (id, _BROADER[-1]) in said,
        )

    # A concept need not be declared one, if it has a label and a link.
    linked = (id for child, own in parents.items() for id in (child, *own))
    ids |= {id: True for id in linked if (id, f"{SKOS}prefLabel") in said}
    senses = [(term, id) for kind in _LABELS for id in ids for term in texts(id, kind)]
    if ids and not senses:
        raise InputError(f"{name}: no concept has an English label; add skos:prefLabel in @{CODE}")
    types = ((id, map(str, values)) for (id, link), values in said.items() if link == f"{RDF}type")
    scheme = next((id for id, own in types if f"<{SKOS}ConceptScheme>" in own and ":" in id), "")
    return Seed(name, map(concept, ids), senses, statements, scheme)


def _triples(path: PathName, syntax: str) -> list[tuple[Any, Any, Any]]:
    from pyoxigraph import BlankNode, RdfFormat, parse

    blanks: dict[BlankNode, BlankNode] = {}

    def named(term: object) -> object:
        """The parser names blank nodes at random, and the output must not vary."""
        if isinstance(term, BlankNode):
            return blanks.setdefault(term, BlankNode(f"seed{len(blanks)}"))
        return term

    with open_text(path) as file:
        text = file.read()
    if text.startswith("<?xml"):  # it may declare the encoding that it no longer has
        text = text.partition("?>")[2]
    try:
        base = f"file:///{quote(Path(path).name)}"  # its folder is nobody else's business
        quads = parse(text, RdfFormat.from_extension(syntax), base_iri=base)
        if syntax == "rdf":  # pyoxigraph takes XML that is cut short, and names no line
            expat.ParserCreate().Parse(text, True)
        return [(named(quad.subject), quad.predicate, named(quad.object)) for quad in quads]
    except (SyntaxError, expat.ExpatError) as error:
        raise InputError(f"{input_name(path)}: not valid RDF ({error.args[0]}); mend it") from None
