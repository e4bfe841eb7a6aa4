"""What evidence weighs: a sighting by its pattern and doubts, and many by their independence.

Independent documents add up. Within one, the weight is best * (sum / best) ** REPEATS.
"""

from __future__ import annotations

from taxonomy.extraction import Pattern
from taxonomy.scoring import support
from taxonomy.scoring._weights import Scales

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

_SCALES = Scales([RELIABILITY[pattern] for pattern in Pattern], DOUBT, REPEATS, support.documents)
weight, weigh = _SCALES.weight, _SCALES.weigh
