"""Grouping in NumPy. `np.unique` would do, but its first call costs more than a look-up."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common._arrays import count_rising, number_small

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
    return _in_order(_keys(columns))


def _keys(columns: Sequence[Integers]) -> list[NDArray[np.int64]]:
    """As few columns as sort alike, and leave room in their low bits for a row's place."""
    room, size = 2 ** (63 - len(columns[0]).bit_length()), 0
    keys: list[NDArray[np.int64]] = []
    for column in columns:
        least, most = (int(column.min()), int(column.max())) if len(column) else (0, 0)
        if most - least >= room:
            column, least, most = np.sort(column).searchsorted(column), 0, len(column)
        own = np.subtract(column, least, dtype=np.int64)
        if 0 < (size := size * (most - least + 1)) <= room:
            keys[-1] *= most - least + 1
            keys[-1] += own
        else:
            keys.append(own)
            size = most - least + 1
    return keys


def _in_order(keys: list[NDArray[np.int64]]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    order = places = np.arange(len(keys[0]))
    bits = len(places).bit_length()
    for column in reversed(keys):
        # Sorting keys that carry their place is several times as fast as argsort.
        own = (column if order is places else column[order]) << bits
        own |= places
        own.sort()
        order = own & (1 << bits) - 1 if order is places else order[own & (1 << bits) - 1]
    own >>= bits
    return order, reduce(np.logical_or, (run_starts(k[order]) for k in keys[1:]), run_starts(own))


def number(*columns: Integers) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """Numbers the different rows in sorted order. Gives each row's number, and each's first row."""
    if len(columns) == 1 and columns[0].dtype == np.int32 and (found := number_small(*columns)):
        return found
    if len(keys := _keys(columns)) == 1 and (found := number_small(*keys)):
        return found
    order, starts = _in_order(keys)
    numbers = np.empty(len(order), np.int64)
    numbers[order] = np.cumsum(starts) - 1
    return numbers, order[starts]


def count_distinct(groups: Integers, values: Integers, group_count: int) -> NDArray[np.int64]:
    """How many different values each group has. They mostly rise, and then need no sorting."""
    if (counts := count_rising(groups, values, group_count)) is None:
        return np.bincount(distinct(pack(groups, values)) >> 32, minlength=group_count)
    return counts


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
