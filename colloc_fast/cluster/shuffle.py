"""Moves parcels from the tasks that make them to the partitions that they are for.

With S sources and P partitions, S * P transfers would swamp the scheduler. So parcels move in
stages, each of which settles one digit of their partition's number. None is opened on the way.
"""

from __future__ import annotations

import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from itertools import count as counting
from math import ceil
from typing import Generic, TypeVar

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster.connection import Cluster

Content = TypeVar("Content")

FAN_OUT = 16


@dataclass(frozen=True, eq=False)
class Parcels(Generic[Content]):
    # Pickles, by partition and then by source. Dask sends and spills arrays without copying them.
    held: list[list[NDArray[np.uint8]]]

    @classmethod
    def of(cls, contents: Iterable[Content]) -> Parcels[Content]:
        """One for each partition."""
        pickles = (pickle.dumps(content, pickle.HIGHEST_PROTOCOL) for content in contents)
        return cls([[np.frombuffer(parcel, np.uint8)] for parcel in pickles])

    def __iter__(self) -> Iterator[Content]:
        return (pickle.loads(parcel.data) for parcel in chain.from_iterable(self.held))

    def __sizeof__(self) -> int:
        """Dask goes by this in moving data, and in spilling it to disk."""
        return sum(map(len, chain.from_iterable(self.held)))


def shuffle(
    cluster: Cluster, sources: list[Future[Parcels[Content]]], count: int
) -> list[Future[Parcels[Content]]]:
    """The parcels for each of `count` partitions."""
    size = max(len(sources), count)
    stages = next(stages for stages in counting(1) if FAN_OUT**stages >= size)
    gather, scatter = _root(len(sources), stages), _root(count, stages)
    # For each remainder of the partition's number, the tasks that hold its parcels.
    holders = {0: sources}
    for stage in range(stages):
        step, held, holders = scatter**stage, holders, {}
        for remainder, futures in held.items():
            digits = range(min(scatter, ceil((count - remainder) / step)))
            for first in range(0, len(futures), gather):
                for digit in digits:
                    # Picking is urgent: it frees the sources, which would otherwise pile up.
                    parts = [
                        cluster.submit(_pick, future, priority=1, digit=digit, base=scatter)
                        for future in futures[first : first + gather]
                    ]
                    joined = cluster.submit(_join, parts)
                    holders.setdefault(remainder + digit * step, []).append(joined)
    return [holders[partition][0] for partition in range(count)]


def _root(number: int, degree: int) -> int:
    return next(root for root in counting(1) if root**degree >= number)


def _pick(parcels: Parcels[Content], digit: int, base: int) -> Parcels[Content]:
    return Parcels(parcels.held[digit::base])


def _join(parts: Sequence[Parcels[Content]]) -> Parcels[Content]:
    return Parcels([list(chain(*own)) for own in zip(*(p.held for p in parts), strict=True)])
