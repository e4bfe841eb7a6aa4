"""Frames: the constructions by which a headword's collocations are grouped."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from colloc_fast.corpus.model import Unit
from colloc_fast.lexicon.entry import Word
from colloc_fast.mining.labels import is_word

BLANK = "～"


def joined(parts: Iterable[str], unit: Unit) -> str:
    return ("" if unit == "bunsetsu" else " ").join(parts)


def headword_places(words: Sequence[Word]) -> list[int]:
    """Where an entry is listed: under each of its content words, the highest first."""
    places: dict[str, int] = {}
    for place, word in enumerate(words):
        if word.is_content and is_word(word.label):
            places.setdefault(word.label, place)
    return list(places.values()) or [0]


def frame(words: Sequence[Word], place: int, unit: Unit) -> str:
    """The word with those linked to it, of which the content words are left blank."""
    word = words[place]
    children = [other for other in words if other.head == place]
    parent = words[word.head] if word.head >= 0 else None
    if unit != "bunsetsu":
        near = [word, *children, *([parent] if parent else [])]
        near.sort(key=lambda other: other.position)
        parts = (BLANK if w.is_content and w is not word else w.label for w in near)
        return " ".join(part for part, _ in groupby(parts))
    # Dependents may come in any order, so they are given one. Beside particles, adverbs
    # would only split the group.
    before = sorted({BLANK + child.label for child in children if not child.is_content})
    before = before or [BLANK] * bool(children)
    if parent is None or parent.is_content:
        return " ".join([*before, word.label, *([BLANK] if parent else [])])
    return " ".join([*before, word.label + parent.label, *([BLANK] if parent.head >= 0 else [])])
