"""Which partition mines the patterns that start with each frequent edge."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from colloc_fast.cluster.counting import Labels
from colloc_fast.common.arrays import pack
from colloc_fast.mining._pattern import PatternSet


@dataclass(frozen=True, eq=False)
class Plan:
    """The edges are sorted by parent, and then by child."""

    count: int  # of partitions
    first_edge: NDArray[np.int64]  # by parent's rank, and then their end
    children: NDArray[np.int32]
    partitions: NDArray[np.int32]

    def seeds(self, partition: int) -> PatternSet:
        """A partition's edges, as two-node patterns."""
        edges = np.flatnonzero(self.partitions == partition)
        items = np.zeros((len(edges), 2, 2), np.int32)
        items[:, 0, 1] = np.searchsorted(self.first_edge, edges, "right") - 1
        items[:, 1, 0], items[:, 1, 1] = 1, self.children[edges]
        return PatternSet(items.reshape(-1, 2))


def edges_of(patterns: PatternSet, edges: NDArray[np.int64]) -> NDArray[np.int64]:
    """Those of the edges that these patterns have."""
    depths, ranks = patterns.items().T
    keys = [np.empty(0, np.int64)]
    for depth in range(depths.max(initial=0)):
        above, below = np.flatnonzero(depths == depth), np.flatnonzero(depths == depth + 1)
        keys.append(pack(ranks[above[np.searchsorted(above, below) - 1]], ranks[below]))
    return edges[np.isin(pack(edges[:, 0], edges[:, 1]), np.concatenate(keys))]


def make_plan(edges: NDArray[np.int64], labels: Labels, count: int) -> Plan:
    """Partitions with equal shares of the edges' occurrences.

    A parent's edges are assigned in a row, so its subtree travels once unless its label is heavy.
    Parents take their turns in a scrambled order, since like labels have subtrees of like sizes.
    """
    parents, children, sums = edges[np.lexsort((edges[:, 1], edges[:, 0]))].T
    turns = np.argsort(parents * 0x9E3779B1 % 2**32, kind="stable")
    partitions = np.empty(len(edges), np.int32)
    partitions[turns] = (np.cumsum(sums[turns]) - sums[turns]) // max(ceil(sums.sum() / count), 1)
    first_edge = np.searchsorted(parents, np.arange(len(labels.names) + 1))
    return Plan(count, first_edge, children.astype(np.int32), partitions)
