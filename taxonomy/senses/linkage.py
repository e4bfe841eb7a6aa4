"""Clusters from a matrix of similarities.

SciPy's linkage does not fit: it cannot weight the points, and takes longer to import than a query.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray


def average_link(
    similarities: NDArray[np.float64], weights: Sequence[float], threshold: float
) -> list[list[int]]:
    """Merge the closest two clusters while their weighted mean similarity is over the threshold.

    Ties go to the first pair.
    """
    size = len(weights)
    clusters = {item: [item] for item in range(size)}
    totals = list(weights)
    table = similarities.copy()
    table.flat[:: size + 1] = -np.inf
    while len(clusters) > 1:
        kept, gone = divmod(int(table.argmax()), size)
        if table[kept, gone] <= threshold:
            break
        total = totals[kept] + totals[gone]
        mean = table[kept] * (totals[kept] / total) + table[gone] * (totals[gone] / total)
        table[kept] = table[:, kept] = mean
        table[gone] = table[:, gone] = -np.inf
        totals[kept] = total
        clusters[kept] += clusters.pop(gone)
    return [sorted(cluster) for cluster in clusters.values()]


def single_link(size: int, links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The groups of the items 0 to size - 1 that the linked pairs connect."""
    groups = [[item] for item in range(size)]
    for first, second in links:
        larger, smaller = groups[first], groups[second]
        if larger is not smaller:
            if len(larger) < len(smaller):
                larger, smaller = smaller, larger
            larger += smaller
            for item in smaller:
                groups[item] = larger
    return sorted(sorted(group) for item, group in enumerate(groups) if group[0] == item)
