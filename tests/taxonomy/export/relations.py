"""A hierarchy written out, so that the tests of its formats do not depend on scoring."""

from taxonomy import Relation
from taxonomy.extraction.language import term_key
from taxonomy.hierarchy import Edge, Hierarchy, Node, reduced

HOSTILE = "=1+1 </script><img src=x> \"q\" 'r' \\ &amp;\t\x01"


def node(term):
    """From "crane" or "crane.bird"."""
    term, _, sense = term.partition(".")
    return Node(f"{term_key(term)}.{sense}".rstrip("."), term, sense, term_key(term))


def edge(child, parent, documents=5, score=0.8):
    child, parent = node(child), node(parent)
    if not documents:
        return Edge(child, parent, None, "name")
    return Edge(child, parent, Relation(child.term, parent.term, score, score, documents, ""))


def hierarchy_of(*edges):
    return Hierarchy(*reduced(edges), [], frozenset())


def cite(stated, most):
    return [quotations(key, relation, most) if relation else [] for key, relation in stated]


def quotations(key, relation, most):
    sentence = f"{HOSTILE} We saw {relation.hypernym}s such as the {relation.hyponym}."
    return [(sentence, f"{HOSTILE} source")]


HIERARCHY = hierarchy_of(
    edge("crane.bird", "bird.animal"),
    edge("crane.bird", "wading bird"),
    edge("wading bird", "bird.animal", 0),
    edge("crane.machine", "machine"),
    edge("tower crane.crane", "crane.machine"),
    edge("sandhill.crane", "crane.bird"),
    edge("bird.animal", "animal"),
    edge(f"{HOSTILE}.machine", "machine"),
)
