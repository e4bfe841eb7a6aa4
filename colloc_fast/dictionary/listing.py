"""A dictionary's words by key, in arrays that an index can keep."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from colloc_fast.common.arrays import Integers, distinct, in_order, number, ranges
from colloc_fast.corpus._ranges import ranges_holding
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.index.extras import SOUGHT, Kept
from colloc_fast.search.words import precedence


class Listing:
    """For each key, the places of its labels, best first."""

    def __init__(self, kept: Kept, labels: list[str]) -> None:
        self.kept, self._labels = kept, labels
        self.keys: Strings = kept[SOUGHT]
        self.starts, self.places = kept["starts"], kept["places"]

    @classmethod
    def of(
        cls,
        labels: list[str],
        keys: Strings,
        places: Integers,
        counts: Integers,
        uses: list[int] | None,
    ) -> Listing:
        """The labels' own keys come first, then others with a label's place and a count.

        With each label's `uses`, those of one key go by `precedence`, and otherwise as they come.
        """
        table, size = StringTable(), len(labels)
        ids = table.add(keys, np.arange(len(keys), dtype=np.int32))
        places = np.append(np.arange(size), places).astype(np.int32)
        entry_of, first = number(ids, places)
        spelt = np.bincount(entry_of[size:], counts, len(first))
        ids, places, ranks = ids[first], places[first], first.copy()
        if uses is not None:
            shared = np.flatnonzero(np.bincount(ids)[ids] > 1)
            cells = (column[shared].tolist() for column in (spelt, first < size, places))
            merits = [
                precedence(n, own, uses[at], labels[at]) for n, own, at in zip(*cells, strict=True)
            ]
            ranks[shared[sorted(range(len(merits)), key=merits.__getitem__)]] = range(len(merits))
        starts = np.bincount(ids + 1, minlength=1).cumsum(dtype=np.int32)
        order = in_order(ids, ranks)[0]
        return cls({SOUGHT: table.strings(), "starts": starts, "places": places[order]}, labels)

    def get(self, key: str) -> list[str]:
        return self._listed(self.keys.find(key))

    def among(self, keys: Iterable[str]) -> dict[str, list[str]]:
        """As `get`, but faster for many."""
        keys = list(keys)
        return dict(zip(keys, map(self._listed, self.keys.find_all(keys)), strict=True))

    def holding(self, key: str, any_start: bool, any_end: bool) -> list[str]:
        """The labels of all keys that end with this one, start with it or, with both, hold it."""
        key = key.lstrip() if any_start else key
        part = (key.rstrip() if any_end else key).encode(errors="replace")
        ids = ranges_holding(*self.keys.buffers, part, any_start, any_end)
        places = self.places[ranges(self.starts[ids], self.starts[ids + 1] - self.starts[ids])]
        return [self._labels[place] for place in distinct(places).tolist()]

    def first(self, count: int) -> dict[str, list[str]]:
        """So many keys. The labels' own come first."""
        keys = self.keys.slice(0, count)
        return dict(zip(keys, map(self._listed, range(len(keys))), strict=True))

    def _listed(self, id: int) -> list[str]:
        places = self.places[self.starts[id] : self.starts[id + 1]].tolist() if id >= 0 else ()
        return [self._labels[place] for place in places]
