"""The hierarchy as an HTML page."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from colloc_fast.page import write_page
from taxonomy.export.formats import Cite
from taxonomy.extraction.language import CODE, head, irregular_plurals, query_keys, term_key
from taxonomy.hierarchy import Edge, Hierarchy, Node

SENTENCES = 3  # for each edge


def write_taxonomy(
    hierarchy: Hierarchy, cite: Cite, meant: Callable[[str], str | None], output: Path, title: str
) -> None:
    """`meant` gives the key that a typed word stands for, as in the commands."""
    nodes = sorted({*hierarchy.nodes, *(node for edge in hierarchy.loose for node in edge[:2])})
    numbers = {node: number for number, node in enumerate(nodes)}
    # A list in one sentence gives many edges, so sentences are stored once.
    sentences: dict[tuple[str, str], int] = {}

    def link(edge: Edge, cited: list[tuple[str, str]]) -> list[object]:
        quotes = [sentences.setdefault(quote, len(sentences)) for quote in cited]
        ends = numbers[edge.child], numbers[edge.parent]
        basis = [] if edge.basis == "text" else [edge.basis]
        return [*ends, round(edge.score, 2), edge.documents, quotes, *basis]

    def links(edges: list[Edge]) -> list[list[object]]:
        return list(map(link, edges, cite(((e.child.key, e.relation) for e in edges), SENTENCES)))

    keys = {node.key for node in nodes}
    keys.update(term_key(term) for terms in hierarchy.synonyms.values() for term in terms)
    # The Animals are a band, but "animals" mostly means animal.
    ambiguous = (key for key in sorted(keys) if len(keys.intersection(query_keys(key))) > 1)
    data = {
        "nodes": [_node(hierarchy, node) for node in nodes],
        "instances": [number for node, number in numbers.items() if hierarchy.is_instance(node)],
        "new": [number for node, number in numbers.items() if hierarchy.is_new(node)],
        "roles": sorted(numbers[node] for node in hierarchy.roles if node in numbers),
        "edges": links(hierarchy.edges),
        "implied": links(hierarchy.implied),
        "loose": links(hierarchy.loose + hierarchy.circular),
        "sentences": list(sentences),
        "plurals": irregular_plurals(set(map(head, keys))),
        "meant": [(key, other) for key in ambiguous if (other := meant(key)) != key],
    }
    template = Path(__file__).with_name("taxonomy.html")
    write_page(output, template, data, title=title, language=CODE, hierarchy=hierarchy)


def _node(hierarchy: Hierarchy, node: Node) -> list[object]:
    """Its key, the name of its sense in an address, its term and sense, then any more."""
    concept, synonyms = hierarchy.concept(node), hierarchy.synonyms.get(node, [])
    address = node.id if concept else node.id.partition(".")[2]
    more = [[(term_key(term), term) for term in synonyms], concept.gloss if concept else ""]
    return [node.key, address, node.term, node.sense, *(more if any(more) else ())]
