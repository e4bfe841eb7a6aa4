"""Moves rows from the tasks that make them to the partitions that they belong to.

With S sources and P partitions, S * P transfers would swamp the scheduler. So rows move in
stages, each of which settles one digit of their partition's number.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count as counting
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster._keys import hash_partitions
from colloc_fast.cluster.connection import Cluster
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.model import Strings

FAN_OUT = 16


@dataclass(frozen=True, eq=False)
class Rows:
    """Each row is some bytes and some numbers, on its way to a partition."""

    keys: Strings
    values: NDArray[np.integer[Any]]  # two-dimensional
    partitions: NDArray[np.int32]

    @classmethod
    def hashed(cls, keys: Strings, values: NDArray[np.integer[Any]], count: int) -> Rows:
        """Equal keys get the same one of `count` partitions."""
        return cls(keys, values, hash_partitions(keys, count))

    @classmethod
    def one_each(cls, parcels: Sequence[bytes]) -> Rows:
        """Parcel n goes to partition n."""
        keys = Strings.of_bytes(list(parcels))
        return cls(keys, np.empty((len(keys), 0), np.int64), np.arange(len(keys), dtype=np.int32))

    def take(self, ids: NDArray[np.integer[Any]]) -> Rows:
        return Rows(self.keys.take(ids), self.values[ids], self.partitions[ids])

    def groups(self) -> tuple[Strings, NDArray[np.int32]]:
        """The distinct keys, and which of them each row has."""
        table = StringTable()
        ids = table.add(self.keys, np.arange(len(self.keys), dtype=np.int32))
        return table.strings(), ids

    def __sizeof__(self) -> int:
        """Dask goes by this in moving data, and in spilling it to disk."""
        return sum(
            a.nbytes for a in (self.keys.data, self.keys.offsets, self.values, self.partitions)
        )


def join_rows(parts: Sequence[Rows]) -> Rows:
    return Rows(
        Strings.joined([part.keys for part in parts]),
        np.concatenate([part.values for part in parts]),
        np.concatenate([part.partitions for part in parts]),
    )


def shuffle(cluster: Cluster, sources: list[Future[Rows]], count: int) -> list[Future[Rows]]:
    """The Rows of each of `count` partitions, in the order of their sources."""
    size = max(len(sources), count)
    stages = next(stages for stages in counting(1) if FAN_OUT**stages >= size)
    gather, scatter = _root(len(sources), stages), _root(count, stages)
    # For each remainder of the partition's number, the tasks that hold its rows.
    holders = {0: sources}
    for stage in range(stages):
        step, held, holders = scatter**stage, holders, {}
        for remainder, futures in held.items():
            digits = range(min(scatter, ceil((count - remainder) / step)))
            for first in range(0, len(futures), gather):
                splits = [
                    cluster.submit(_split, future, step=step, base=scatter)
                    for future in futures[first : first + gather]
                ]
                for digit in digits:
                    # Picking is urgent: it frees the splits, which would otherwise pile up.
                    parts = [cluster.submit(_pick, one, priority=1, digit=digit) for one in splits]
                    joined = cluster.submit(join_rows, parts)
                    holders.setdefault(remainder + digit * step, []).append(joined)
    return [holders[partition][0] for partition in range(count)]


def _root(number: int, degree: int) -> int:
    return next(root for root in counting(1) if root**degree >= number)


def _split(rows: Rows, step: int, base: int) -> list[Rows]:
    digits = (rows.partitions // step % base).astype(np.uint8)
    order = np.argsort(digits, kind="stable")
    bounds = np.searchsorted(digits[order], np.arange(base + 1))
    return [rows.take(order[first:stop]) for first, stop in pairwise(bounds)]


def _pick(parts: list[Rows], digit: int) -> Rows:
    return parts[digit]
