"""Slots: the words at a collocation's edge on which others hang, and what fills them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from colloc_fast.common.arrays import count_distinct, in_order, number, ranges, ranks
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.entry import Counted, Slot, Word
from colloc_fast.dictionary.frames import subtree
from colloc_fast.languages.relations import BLANK
from colloc_fast.search.query import Value
from colloc_fast.wording.spellings import close_brackets
from colloc_fast.wording.uses import Uses

MOST_FILLERS = 6
LEAST_FILLED = 0.5  # of a row's uses, for a word to count as a slot


class Dependents:
    """Each corpus node's children. Function words are none, except with the word that they mark."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._language, parents = corpus, language_of(corpus), corpus.parents()
        # A particle says little without its word: 次の, not の.
        self._stems = np.full(corpus.node_count, -1, np.int32)
        if self._language.head_is_last:
            follows = parents[:-1] == np.arange(1, corpus.node_count)
            particles = np.flatnonzero(follows & (corpus.is_content[1:] == 0)) + 1
            self._stems[particles] = corpus.labels[particles - 1]
        children = np.flatnonzero((parents >= 0) & ((corpus.is_content != 0) | (self._stems >= 0)))
        self._children = children[in_order(parents[children])[0]].astype(np.int32)
        self._degrees = np.bincount(parents[children], minlength=corpus.node_count).astype(np.int32)
        self._firsts = np.cumsum(self._degrees, dtype=np.int32) - self._degrees

    def slots(self, trees: Sequence[Sequence[Word]], found: Uses) -> list[tuple[Slot, ...]]:
        """For rows of one size, from all their occurrences. They come in the order of the words."""
        corpus, size = self._corpus, found.nodes.shape[1]
        at, columns = np.nonzero(np.array(list(map(_may_be_slots, trees)))[found.rows])
        holders = found.nodes[at, columns]
        degrees = self._degrees[holders]
        children = self._children[ranges(self._firsts[holders], degrees)]
        slots = np.repeat(found.rows[at] * size + columns, degrees)
        tops, slot_count = np.repeat(found.tops[at], degrees), len(trees) * size
        least = LEAST_FILLED * count_distinct(found.rows, found.tops, len(trees))
        is_slot = count_distinct(slots, tops, slot_count) >= np.repeat(least, size)
        leads = np.bincount(slots, np.sign(np.repeat(holders, degrees) - children), slot_count) > 0
        slots, tops, children = (column[is_slot[slots]] for column in (slots, tops, children))
        filler_of, first = number(slots, self._stems[children] + 1, corpus.labels[children])
        counts = count_distinct(filler_of, tops, len(first))
        best = np.lexsort([children[first], -counts, slots[first]])
        best = best[(ranks(slots[first[best]]) < MOST_FILLERS) & (counts[best] > 1)]
        slots, children = slots[first[best]], children[first[best]]
        stems, test = self._stems[children], f"{corpus.label_kind}="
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
            inner = f"({test}{Value(stem)})" * has_stem
            query = f"{before}({test}{Value(label)}{inner}){after}"
            text = close_brackets(stem * has_stem + label)
            fillers.setdefault(slot, []).append(Counted(text, uses, query))
        rows: list[tuple[Slot, ...]] = [()] * len(trees)
        for slot in sorted(fillers, key=lambda slot: trees[slot // size][slot % size].position):
            parts = [BLANK, trees[slot // size][slot % size].label][:: 1 if leads[slot] else -1]
            rows[slot // size] += (Slot(self._language.space.join(parts), tuple(fillers[slot])),)
        return rows


def _may_be_slots(words: Sequence[Word]) -> list[bool]:
    """The leaves, but for those that a query could not tell from another node."""
    heads, labels = {word.head for word in words}, [word.label for word in words]
    return [at not in heads and labels.count(label) == 1 for at, label in enumerate(labels)]
