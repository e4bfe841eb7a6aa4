"""The hierarchy as an HTML page."""

from __future__ import annotations

from pathlib import Path

from colloc_fast.common.page import write_page
from taxonomy.export.formats import Cite
from taxonomy.export.hierarchy import Edge, Hierarchy
from taxonomy.extraction.lexicon import lemmas, singular
from taxonomy.extraction.terms import head, term_key
from taxonomy.store import Citation

SENTENCES = 3  # for each edge


def write_taxonomy(hierarchy: Hierarchy, cite: Cite, output: Path, title: str) -> None:
    numbers = {node: number for number, node in enumerate(hierarchy.nodes)}
    # A list in one sentence gives many edges, so sentences are stored once.
    sentences: dict[tuple[str, str], int] = {}

    def link(edge: Edge) -> list[object]:
        cited = _varied(cite(edge.relation)) if edge.relation else []
        quotes = [sentences.setdefault((c.sentence, c.source), len(sentences)) for c in cited]
        return [
            numbers[edge.child],
            numbers[edge.parent],
            round(edge.score, 2),
            edge.documents,
            quotes,
        ]

    data = {
        "nodes": list(numbers),
        "edges": list(map(link, hierarchy.edges)),
        "implied": list(map(link, hierarchy.implied)),
        "sentences": list(sentences),
        "plurals": _irregular_plurals({head(term_key(node.term)) for node in numbers}),
    }
    template = Path(__file__).with_name("taxonomy.html")
    write_page(output, template, data, title=title, language="en", hierarchy=hierarchy)


def _irregular_plurals(nouns: set[str]) -> list[tuple[str, str]]:
    """The nouns' plurals that the page's search cannot undo by itself, each with its singular."""
    forms = ((form, singular(form)) for form in lemmas("noun") if form.islower())
    return [
        (form, noun) for form, noun in forms if noun in nouns and form not in (noun, noun + "s")
    ]


def _varied(citations: list[Citation]) -> list[Citation]:
    """The clearest sentences, no two from one source."""
    chosen: list[Citation] = []
    for found in citations:
        if all(found.source != c.source and found.sentence != c.sentence for c in chosen):
            chosen.append(found)
            if len(chosen) == SENTENCES:
                break
    return chosen
