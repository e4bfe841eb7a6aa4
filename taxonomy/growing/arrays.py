"""Grouping and looking up, over columns of numbers."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def incidence(rows: Sequence[Collection[int]], width: int) -> csr_array:
    """A matrix with 1 in each row's columns, which keep their order."""
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter(chain.from_iterable(rows), np.int64)
    return csr_array((np.ones(len(columns)), columns, starts), shape=(len(rows), width))


def cells(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    if not len(rows):  # SciPy would answer with a matrix
        return np.zeros(0)
    return np.asarray(matrix.sorted_indices()[rows, columns], np.float64)


def spans(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """For each item of each of these rows: the row's place among them, and the item's number."""
    sizes = starts[rows + 1] - starts[rows]
    owners = np.repeat(np.arange(len(rows)), sizes)
    return owners, np.arange(len(owners)) - (np.cumsum(sizes) - sizes - starts[rows])[owners]


def groups(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """One row of each distinct pair of values, in order, and the number of each row's pair."""
    pairs = first * (second.max(initial=0) + 1) + second
    _, examples, numbers = np.unique(pairs, return_index=True, return_inverse=True)
    return examples, numbers


def sums(group: Ints, values: Floats | Ints | Flags | None = None, size: int = 0) -> Floats:
    return np.bincount(group, values, size).astype(np.float64)
