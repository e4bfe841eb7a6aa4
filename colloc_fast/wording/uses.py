"""The one record of where patterns, pairs and phrases occur."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints, number, pack, run_starts

GAP = " … "


class Uses(NamedTuple):
    """Occurrences of rows that have one size. Nodes are numbered through the corpus."""

    rows: Ints
    sentences: Ints
    tops: Ints  # a row's occurrences with one top node are one use
    nodes: Ints  # a line for each occurrence, with its head word first

    @classmethod
    def of(cls, *columns: Integers) -> Uses:
        return cls(*(column.astype(np.int32, copy=False) for column in columns))

    @classmethod
    def joined(cls, parts: Iterable[Uses]) -> Uses:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def row_count(self) -> int:
        return int(self.rows.max(initial=-1)) + 1

    @property
    def first_nodes(self) -> Ints:
        return cast(Ints, reduce(np.minimum, self.nodes.T))  # far faster than along short lines

    @property
    def last_nodes(self) -> Ints:
        return cast(Ints, reduce(np.maximum, self.nodes.T))

    def take(self, chosen: Integers | NDArray[np.bool_]) -> Uses:
        chosen = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Uses(*(column.take(chosen, axis=0) for column in self))

    def renumbered(self, rows: Integers) -> Uses:
        return self._replace(rows=rows.astype(np.int32))

    def distinct(self) -> Uses:
        """The first occurrence of each use, by row and then in corpus order."""
        if (np.diff(keys := pack(self.rows, self.tops)) < 0).any():
            return self.take(number(self.rows, self.tops)[1])
        return self if (is_first := run_starts(keys)).all() else self.take(is_first)


def best_of(rows: Integers, merits: NDArray[np.number], first_uses: Integers) -> Integers:
    """For each row, the place of its greatest merit. The earliest in the corpus wins a tie."""
    order = np.lexsort([first_uses, -merits, rows])
    return order[run_starts(rows[order])]
