"""Grouping in NumPy. `np.unique` would do, but its first call costs more than a look-up."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Integers = NDArray[np.signedinteger[Any]]
Number = TypeVar("Number", bound=np.generic)
Item = TypeVar("Item")


def run_starts(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Which values differ from the one before."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def distinct(values: NDArray[Number]) -> NDArray[Number]:
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def narrowed(counts: NDArray[np.integer[Any]]) -> NDArray[np.integer[Any]]:
    """In the smallest signed type that holds them. None is below 0."""
    return counts.astype(np.min_scalar_type(~int(counts.max(initial=0))))


def pack(high: Integers, low: Integers) -> NDArray[np.int64]:
    """Two numbers below 2**31 as one, which sorts as the pair does."""
    return high.astype(np.int64) << 32 | low


def in_order(*columns: Integers) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """A stable order of the rows, and in that order, which differ from the one before."""
    keys = columns[0].astype(np.int64)
    for column in columns[1:]:
        size = int(column.max(initial=0)) + 1
        if int(keys.max(initial=0)) >= 2**62 // size:
            _make_dense(keys)
        keys *= size
        keys += column
    bits = len(keys).bit_length()
    if keys.min(initial=0) < 0 or int(keys.max(initial=0)) >> 63 - bits:
        _make_dense(keys)
    # Sorting keys that carry their place is several times as fast as argsort.
    keys <<= bits
    keys |= np.arange(len(keys))
    keys.sort()
    return keys & (1 << bits) - 1, run_starts(keys >> bits)


def _make_dense(keys: NDArray[np.int64]) -> None:
    """Replaces them by small numbers that sort alike."""
    order = np.argsort(keys)
    keys[order] = np.cumsum(run_starts(keys[order]))


def number(*columns: Integers) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """Numbers the different rows in sorted order. Gives each row's number, and each's first row."""
    order, starts = in_order(*columns)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(starts) - 1
    return numbers, order[starts]


def count_distinct(groups: Integers, values: Integers, group_count: int) -> NDArray[np.intp]:
    """How many different values each group has."""
    return np.bincount(distinct(pack(groups, values)) >> 32, minlength=group_count)


def ranges(firsts: Integers, lengths: Integers) -> Integers:
    """The numbers of these ranges, one range after another."""
    skips = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    found: Integers = skips + np.arange(len(skips))
    return found


def ranks(groups: Integers) -> Integers:
    """Each item's number within its run."""
    numbers = np.arange(len(groups))
    found: Integers = numbers - np.maximum.accumulate(numbers * run_starts(groups))
    return found


def split(items: list[Item], rows: Integers, row_count: int) -> list[tuple[Item, ...]]:
    """The items of each row. `rows` is sorted."""
    bounds = np.searchsorted(rows, np.arange(row_count + 1)).tolist()
    return [tuple(items[first:stop]) for first, stop in pairwise(bounds)]
