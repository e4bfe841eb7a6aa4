"""Nouns for people and for things, by their relative pronouns.

Text hardly ever says that a poet is a person, but it says "a poet who" and "a band that".
"""

from __future__ import annotations

from collections import Counter

from taxonomy.extraction.language import IMPERSONAL, PERSONAL, singular
from taxonomy.store import Store

LEAST_SENTENCES = 2
ODDS = 2  # "a band who" is seen too, but less often


class Pronouns:
    """Each table has the common nouns that mostly take such a pronoun, with those sentences."""

    def __init__(self, store: Store) -> None:
        personal: Counter[str] = Counter()
        impersonal: Counter[str] = Counter()
        for (word, pronoun), count in store.words_before((PERSONAL, *IMPERSONAL)).items():
            if word.isalpha() and word.islower():
                (personal if pronoun == PERSONAL else impersonal)[singular(word)] += count
        self.people = _prevailing(personal, impersonal)
        self.things = _prevailing(impersonal, personal)


def _prevailing(counts: Counter[str], rivals: Counter[str]) -> dict[str, int]:
    return {
        noun: count
        for noun, count in counts.items()
        if count >= max(LEAST_SENTENCES, ODDS * rivals[noun])
    }
