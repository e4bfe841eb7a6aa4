"""A row's tree as text: the frame that a headword sees, and the query that finds it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import groupby

from colloc_fast.dictionary.entry import Word
from colloc_fast.languages.conventions import Language
from colloc_fast.languages.relations import BLANK
from colloc_fast.search.query import escaped
from colloc_fast.wording.spellings import spaced


def subtree(words: Sequence[Word], test: str, cut: int = 0) -> tuple[str, str]:
    """The query, in two halves between which a dependent of the node `cut` would go."""
    pieces, path = [], [-1]
    for node, word in enumerate(words):
        depth = path.index(word.head) + 1
        pieces.append(f"{')' * (len(path) - depth)}({test}{escaped(word.label)}")
        path[depth:] = [node]
    return "".join(pieces[: cut + 1]), "".join(pieces[cut + 1 :]) + ")" * (len(path) - 1)


def row_query(words: Sequence[Word], test: str, ordered: bool, node: int = 0) -> str:
    """Siblings go by spelling, where the miner's order would change as documents are added."""
    children = [row_query(words, test, ordered, at) for at, w in enumerate(words) if w.head == node]
    return (
        f"({test}{escaped(words[node].label)}{''.join(children if ordered else sorted(children))})"
    )


def frame(words: Sequence[Word], node: int, language: Language) -> str:
    """The word with those linked to it, of which the content words are left blank."""
    word = words[node]
    children = [other for other in words if other.head == node]
    parent = words[word.head] if word.head >= 0 else None
    if not language.head_is_last:
        near = [word, *children, *([parent] if parent else [])]
        near.sort(key=lambda other: other.position)
        parts = (BLANK if w.is_content and w is not word else w.label for w in near)
        return reduce(spaced, (part for part, _ in groupby(parts)))
    # Dependents may come in any order, so they are given one. Beside particles, adverbs
    # would only split the group.
    before = sorted({BLANK + child.label for child in children if not child.is_content})
    before = before or [BLANK] * bool(children)
    if parent is None or parent.is_content:
        return " ".join([*before, word.label, *([BLANK] if parent else [])])
    return " ".join([*before, word.label + parent.label, *([BLANK] if parent.head >= 0 else [])])
