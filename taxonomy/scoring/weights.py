"""What evidence weighs: a sighting by its pattern and doubts, and many by their independence."""

from __future__ import annotations

from collections.abc import Sequence

from taxonomy.extraction import Pattern
from taxonomy.scoring import support
from taxonomy.store import Sighting

DOUBT = 0.6  # what is left of a sighting's weight after each doubt
REPEATS = 0.7  # n clear sentences in one document weigh n to this power
# How often WordNet confirms each, against "such as": benches/taxonomy_patterns.py measures it.
RELIABILITY: dict[int, float] = {
    **dict.fromkeys(Pattern, 1.0),
    Pattern.SUCH_X_AS: 0.7,
    Pattern.INCLUDING: 0.9,
    Pattern.AND_OTHER: 0.9,
    Pattern.OR_OTHER: 0.9,
    Pattern.LIKE: 0.9,
    Pattern.NOTABLY: 0.9,
    Pattern.FOR_EXAMPLE: 0.8,
    Pattern.INCLUDE: 0.7,
    Pattern.CALLED: 0.9,
    Pattern.APPOSITION: 0.8,
    Pattern.LIST: 0.9,
    Pattern.FIRST_SENTENCE: 2.0,  # an article's own definition, which no other will repeat
}


def weight(sighting: Sighting) -> float:
    return RELIABILITY[sighting.pattern] * DOUBT**sighting.doubts


def weigh(sightings: Sequence[Sighting]) -> tuple[float, int]:
    """The weight of sightings of one relation, and their independent documents."""
    if len(sightings) == 1:
        return weight(sightings[0]), 1
    if len({s.source for s in sightings}) == len({s.sentence for s in sightings}) == len(sightings):
        return round(sum(map(weight, sightings)), 9), len(sightings)
    # A sentence that is read in two ways counts once, by its last reading here.
    documents = support.documents(sorted(sightings, key=weight))
    total = 0.0
    for document in documents:
        if len(document) == 1:
            total += weight(document[0])
        else:
            weights = list(map(weight, document))
            total += max(weights) * (sum(weights) / max(weights)) ** REPEATS
    return round(total, 9), len(documents)
