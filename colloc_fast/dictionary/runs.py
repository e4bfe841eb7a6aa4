"""Frequent runs of neighbouring words, in which fixed phrases are sought."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, in_order

Run = tuple[int, ...]  # forms
MOST_WITH_ONE_NEIGHBOUR = 0.6  # of a run's uses; with more, it is a piece of a longer one


def frequent_runs(
    forms: Integers, starts: Integers, may_join: NDArray[np.bool_], longest: int, min_count: int
) -> dict[Run, Integers]:
    """Where each starts, in corpus order. `may_join` has one more place, which is false."""
    runs: dict[Run, Integers] = {}
    groups: Integers = np.zeros(len(starts), np.int64)
    for size in range(1, longest + 1):
        order, is_new = in_order(groups, forms.take(starts + (size - 1)))
        starts, firsts = starts[order], np.flatnonzero(is_new)
        counts = np.diff(firsts, append=len(starts))
        is_kept = counts >= min_count
        firsts, stops = firsts[is_kept], (firsts + counts)[is_kept]
        spelt = forms[starts[firsts, np.newaxis] + np.arange(size)].tolist()
        for run, first, stop in zip(spelt, firsts.tolist(), stops.tolist(), strict=True):
            runs[tuple(run)] = starts[first:stop]
        goes_on = np.repeat(is_kept, counts) & may_join[starts + size]
        starts, groups = (
            starts[goes_on],
            np.repeat(np.cumsum(is_kept, dtype=np.int64), counts)[goes_on],
        )
    return runs


def pieces(runs: dict[Run, Integers], longer: list[Run]) -> set[Run]:
    """The runs that are mostly part of one of the longer ones."""
    return {
        piece
        for run in longer
        for piece in (run[1:], run[:-1])
        if piece in runs and len(runs[run]) > MOST_WITH_ONE_NEIGHBOUR * len(runs[piece])
    }
