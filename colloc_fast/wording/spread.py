"""How often and how widely patterns are used."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Spread:
    """By pattern. Those of shards that share no document add up."""

    uses: NDArray[np.int64]
    documents: NDArray[np.int64]
    parts: NDArray[np.uint64]  # a bit for each 64th of the corpus's sentences that has a use

    @classmethod
    def zeros(cls, size: int) -> Spread:
        return cls(np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.uint64))

    @classmethod
    def joined(cls, ranges: Iterable[Spread]) -> Spread:
        fields = ((spread.uses, spread.documents, spread.parts) for spread in ranges)
        return cls(*map(np.concatenate, zip(*fields, strict=True)))

    def __len__(self) -> int:
        return len(self.uses)

    def __getitem__(self, ids: slice) -> Spread:
        return Spread(self.uses[ids], self.documents[ids], self.parts[ids])

    def __add__(self, other: Spread) -> Spread:
        documents = self.documents + other.documents
        return Spread(self.uses + other.uses, documents, self.parts | other.parts)

    def part_counts(self) -> NDArray[np.int64]:
        bits = np.unpackbits(self.parts.view(np.uint8)).reshape(-1, 64)
        counts: NDArray[np.int64] = bits.sum(axis=1, dtype=np.int64)
        return counts
