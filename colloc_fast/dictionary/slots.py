"""Slots: the words at a collocation's edge on which others hang, and what fills them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, count_distinct, number, ranks
from colloc_fast.corpus._ranges import find_in_ranges
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.entry import Counted, Slot, Word
from colloc_fast.dictionary.frames import subtree
from colloc_fast.languages.relations import BLANK
from colloc_fast.search.query import escaped
from colloc_fast.wording.spellings import close_brackets
from colloc_fast.wording.uses import Uses

MOST_FILLERS = 6
LEAST_FILLED = 0.5  # of a row's uses, for a word to count as a slot


def find_slots(
    corpus: Corpus, trees: Sequence[Sequence[Word]], found: Uses
) -> list[tuple[Slot, ...]]:
    """For rows of one size, from all their occurrences. They come in the order of the words."""
    size, slot_count = found.nodes.shape[1], len(trees) * found.nodes.shape[1]
    at, columns = np.nonzero(np.array(list(map(_may_be_slots, trees)))[found.rows])
    holders = found.nodes[at, columns]
    places, children, stems = _dependents(corpus, found.sentences[at], holders)
    slots, tops = (found.rows[at] * size + columns)[places], found.tops[at[places]]
    least = LEAST_FILLED * count_distinct(found.rows, found.tops, len(trees))
    is_slot = count_distinct(slots, tops, slot_count) >= np.repeat(least, size)
    leads = np.bincount(slots, np.sign(holders[places] - children), slot_count) > 0
    slots, tops, children, stems = (own[is_slot[slots]] for own in (slots, tops, children, stems))
    filler_of, first = number(slots, stems, corpus.labels[children])
    counts = count_distinct(filler_of, tops, len(first))
    best = np.lexsort([children[first], -counts, slots[first]])
    best = best[(ranks(slots[first[best]]) < MOST_FILLERS) & (counts[best] > 1)]
    slots, children, stems = (own[first[best]] for own in (slots, children, stems))
    test = f"{corpus.label_kind}="
    fillers: dict[int, list[Counted]] = {}
    frames: dict[int, tuple[str, str]] = {}
    for slot, uses, label, stem, has_stem in zip(
        slots.tolist(),
        counts[best].tolist(),
        corpus.vocabulary.take(corpus.labels[children]),
        corpus.vocabulary.take(np.maximum(stems, 0)),
        (stems >= 0).tolist(),
        strict=True,
    ):
        if slot not in frames:
            frames[slot] = subtree(trees[slot // size], test, slot % size)
        before, after = frames[slot]
        inner = f"({test}{escaped(stem)})" * has_stem
        query = f"{before}({test}{escaped(label)}{inner}){after}"
        text = close_brackets(stem * has_stem + label)
        fillers.setdefault(slot, []).append(Counted(text, uses, query))
    rows: list[tuple[Slot, ...]] = [()] * len(trees)
    for slot in sorted(fillers, key=lambda slot: trees[slot // size][slot % size].position):
        parts = [BLANK, trees[slot // size][slot % size].label][:: 1 if leads[slot] else -1]
        rows[slot // size] += (Slot(language_of(corpus).space.join(parts), tuple(fillers[slot])),)
    return rows


def _dependents(corpus: Corpus, sentences: Ints, holders: Ints) -> tuple[Integers, ...]:
    """For each child: its holder's place, itself, and the label of its stem or -1.

    A function word counts only with a stem, the word that it marks: 次の, not の.
    """
    origins = corpus.sentence_start[sentences]
    places, children = find_in_ranges(
        corpus.heads, corpus.sentence_start, sentences, holders - origins
    )
    is_content, positions = corpus.is_content[children] != 0, children - origins[places]
    has_stem = ~is_content & (positions > 0) & (corpus.heads[children - 1] == positions)
    stems = np.where(has_stem & language_of(corpus).head_is_last, corpus.labels[children - 1], -1)
    return tuple(own[is_content | (stems >= 0)] for own in (places, children, stems))


def _may_be_slots(words: Sequence[Word]) -> list[bool]:
    """The leaves, but for those that a query could not tell from another node."""
    heads, labels = {word.head for word in words}, [word.label for word in words]
    return [at not in heads and labels.count(label) == 1 for at, label in enumerate(labels)]
