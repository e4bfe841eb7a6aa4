"""Frequent runs of neighbouring words, in which fixed phrases are sought."""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, pack
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.nodes import Flags
from colloc_fast.dictionary._runs import count_runs, deal

MOST_WITH_ONE_NEIGHBOUR = 0.6  # of a run's uses; with more, it is a piece of a longer one
BATCHES = 8  # of first forms, which bound the memory and share the work


class Runs:
    """Those of the forms that `are_joined`, counted wherever they stand. A run is a number.

    None goes across one of the `breaks`, of which the last is the end of the forms.
    """

    def __init__(
        self, forms: Ints, are_joined: Flags, breaks: Integers, longest: int, least: int, jobs: int
    ) -> None:
        batch_of = (np.cumsum(are_joined) % BATCHES + 1).astype(np.uint8) * are_joined
        may_join, self._starts = deal(forms, batch_of, BATCHES)
        may_join[breaks] = 0

        def counted(starts: Ints) -> Ints:
            return count_runs(forms, len(are_joined), may_join, starts, longest, least)

        tables = list(ordered_map(counted, self._starts, jobs))
        self._batches = np.repeat(np.arange(BATCHES), list(map(len, tables)))
        prefixes, self.sizes, self._firsts, stops, self.middles = np.vstack(tables).T
        self.counts = stops - self._firsts
        # Each run without its last word, and without its first; -1 if nothing is left.
        self.prefixes = np.where(
            prefixes < 0, -1, prefixes + self._batches.searchsorted(self._batches)
        )
        self.suffixes = np.full(len(prefixes), -1)
        lasts = forms[self.middles + self.sizes - 1]
        order = np.argsort(keys := pack(self.prefixes + 1, lasts))
        for size in range(2, longest + 1):
            own = np.flatnonzero(self.sizes == size)
            sought = pack(self.suffixes[self.prefixes[own]] + 1, lasts[own])
            self.suffixes[own] = order[keys.searchsorted(sought, sorter=order)]

    def starts(self, run: int) -> Ints:
        """In corpus order. `middles` has the middle one."""
        first = self._firsts[run]
        found: Ints = np.sort(self._starts[self._batches[run]][first : first + self.counts[run]])
        return found

    def pieces(self, longer: Integers) -> Flags:
        """Which runs are mostly part of one of these."""
        is_piece = np.zeros(len(self.sizes), bool)
        for parts in self.prefixes[longer], self.suffixes[longer]:
            is_most = self.counts[longer] > MOST_WITH_ONE_NEIGHBOUR * self.counts[parts]
            is_piece[parts[is_most]] = True
        return is_piece

    def halves(self, size: int) -> tuple[Integers, Integers, Integers]:
        """The runs of a size, and for each of their joints a line of left and of right halves."""
        lefts, rights = [own := np.flatnonzero(self.sizes == size)], [own]
        for _ in range(size - 1):
            lefts.append(self.prefixes[lefts[-1]])
            rights.append(self.suffixes[rights[-1]])
        return own, np.array(lefts[:0:-1]), np.array(rights[1:])
