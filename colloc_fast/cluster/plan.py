"""Which partition mines the patterns that start with each frequent edge."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import pack
from colloc_fast.mining._pattern import PatternSet


@dataclass(frozen=True, eq=False)
class Plan:
    count: int  # of partitions
    edges: NDArray[np.int32]  # rows of a parent's rank, a child's, and their partition

    def seeds(self, partition: int) -> PatternSet:
        """A partition's edges, as two-node patterns."""
        edges = self.edges[self.edges[:, 2] == partition]
        items = np.zeros((len(edges), 2, 2), np.int32)
        items[:, 1, 0], items[:, :, 1] = 1, edges[:, :2]
        return PatternSet(items.reshape(-1, 2))


def edges_of(patterns: PatternSet, edges: NDArray[np.int64]) -> NDArray[np.int64]:
    """Those of the edges that these patterns have."""
    depths, ranks = patterns.items().T
    keys = [np.empty(0, np.int64)]
    for depth in range(depths.max(initial=0)):
        above, below = np.flatnonzero(depths == depth), np.flatnonzero(depths == depth + 1)
        keys.append(pack(ranks[above[np.searchsorted(above, below) - 1]], ranks[below]))
    return edges[np.isin(pack(edges[:, 0], edges[:, 1]), np.concatenate(keys))]


def make_plan(edges: NDArray[np.int64], count: int) -> Plan:
    """Partitions with equal shares of the edges' occurrences.

    A parent's edges are assigned in a row, so its subtree travels once unless its label is heavy.
    Parents take their turns in a scrambled order, since like labels have subtrees of like sizes.
    """
    turns = np.argsort(pack(edges[:, 0] * 0x9E3779B1 % 2**31, edges[:, 1]))
    parents, children, sums = edges[turns].T
    partitions = (np.cumsum(sums) - sums) // max(ceil(sums.sum() / count), 1)
    return Plan(count, np.column_stack((parents, children, partitions)).astype(np.int32))
