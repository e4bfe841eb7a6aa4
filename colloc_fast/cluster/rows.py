"""Strings with numbers, dealt so that equal strings meet in one partition."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.cluster._keys import hash_partitions
from colloc_fast.cluster.shuffle import Parcels
from colloc_fast.common.arrays import in_order, narrowed
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.model import Strings


@dataclass(frozen=True, eq=False)
class Rows:
    keys: Strings
    values: NDArray[np.integer[Any]]  # two-dimensional, and none below 0

    @classmethod
    def joined(cls, rows: Iterable[Rows]) -> Rows:
        parts = list(rows)
        values = np.concatenate([part.values for part in parts], dtype=np.int64)
        return cls(Strings.joined([part.keys for part in parts]), values)

    def take(self, ids: NDArray[np.integer[Any]]) -> Rows:
        return Rows(self.keys.take(ids), narrowed(self.values.take(ids, axis=0)))

    def dealt(self, count: int) -> Parcels[Rows]:
        return Parcels.of(map(self.take, places_by(hash_partitions(self.keys, count), count)))

    def groups(self) -> tuple[Strings, NDArray[np.int32]]:
        """The distinct keys, and which of them each row has."""
        table = StringTable()
        ids = table.add(self.keys, np.arange(len(self.keys), dtype=np.int32))
        return table.strings(), ids


def places_by(partitions: NDArray[np.signedinteger[Any]], count: int) -> list[NDArray[np.intp]]:
    """For each of `count` partitions, the places that have its number."""
    return np.split(in_order(partitions)[0], np.bincount(partitions, minlength=count).cumsum()[:-1])
