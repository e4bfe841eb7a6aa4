"""What else a class's members are called: the evidence that one class includes another.

If all mammals are animals, many of them will be called animals somewhere. How many depends on how
much else is said of each: a member with one other sighting has a chance of RATE, and one with
dozens is nearly sure to. *Inclusion* is the number that are called so over the number expected.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from taxonomy.scoring.default import Word
from taxonomy.scoring.weights import REPEATS

RATE = 0.2  # how often a sighting of a word names a given kind of it: about the telling of a kind
SILENCE = 0.5  # the inclusion where nothing else is said; it weighs as much as one member


class Voices:
    def __init__(self, noun: str, members: Iterable[Word]) -> None:
        """`noun` is the class's own head noun."""
        self.called: Counter[str] = Counter()  # the members that have each other head noun
        self._expected = 0.0
        for member in members:
            # "An actress and singer", in one sentence, does not suggest that actresses are singers.
            if others := member.heads.beside(noun):
                self.called.update(set(others))
                self._expected += 1 - (1 - RATE) ** (len(others) ** REPEATS)

    def inclusion(self, noun: str) -> float:
        """From 0 to 1, how much of the class is under the head noun."""
        return min(round((self.called[noun] + SILENCE) / (self._expected + 1), 9), 1.0)

    def commonest(self) -> str | None:
        return min(self.called, key=lambda noun: (-self.called[noun], noun), default=None)
