"""Relations written out, so that these tests do not depend on scoring."""

from itertools import groupby

from taxonomy import Citation, Relation
from taxonomy.export import build_hierarchy
from taxonomy.extraction import Pattern

HOSTILE = "=1+1 </script><img src=x> \"q\" 'r' \\ &amp;\t\x01"


def relation(hyponym, hypernym, sense=None, score=0.8, documents=5):
    return Relation(
        hyponym, hypernym, score, score, documents, hypernym if sense is None else sense
    )


def hierarchy_of(*relations):
    ranked = sorted(relations, key=lambda r: (r.hyponym.lower(), -r.score, r.hypernym))
    return build_hierarchy(list(group) for _, group in groupby(ranked, lambda r: r.hyponym.lower()))


def cite(found):
    sentence = f"{HOSTILE} We saw {found.hypernym}s such as the {found.hyponym}."
    return [Citation(found.hypernym, next(iter(Pattern)), sentence, f"{HOSTILE} source")]


BIRDS = [
    relation("crane", "bird", score=0.9),
    relation("crane", "wading bird", "bird"),
    relation("crane", "animal", "bird"),
    relation("crane", "machine", score=0.7),
    relation("tower crane", "crane", score=0.9),
    relation("tower crane", "machine", "crane"),
    relation("sandhill", "crane", score=0.9),
    relation("sandhill", "bird", "crane"),
    relation("bird", "animal"),
    relation(HOSTILE, "machine"),
]
