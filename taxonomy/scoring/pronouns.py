"""The nouns for people, by their relative pronouns: text hardly ever says that a poet is one."""

from __future__ import annotations

from collections import Counter

from taxonomy.extraction.language import IMPERSONAL, PERSONAL, singular
from taxonomy.store import Store

LEAST_SENTENCES = 2
ODDS = 2  # "a band who" is seen too, but less often than "a band that"


def nouns_for_people(store: Store) -> dict[str, int]:
    """The common nouns that mostly take the personal pronoun, and in how many sentences."""
    personal: Counter[str] = Counter()
    impersonal: Counter[str] = Counter()
    for (word, pronoun), count in store.words_before((PERSONAL, *IMPERSONAL)).items():
        if word.isalpha() and word.islower():
            (personal if pronoun == PERSONAL else impersonal)[singular(word)] += count
    return {
        noun: count
        for noun, count in personal.items()
        if count >= max(LEAST_SENTENCES, ODDS * impersonal[noun])
    }
