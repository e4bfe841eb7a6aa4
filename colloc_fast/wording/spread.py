"""How often and how widely patterns are used."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import narrowed

_COUNTS = ("uses", "documents", "shaped", "marked")
MARKED_TAGS = ("PROPN", "NUM", "ADV")  # those that ranking asks about


@dataclass(frozen=True, eq=False)
class Spread:
    """By pattern. Those of shards that share no document add up."""

    uses: NDArray[np.int64]
    documents: NDArray[np.int64]
    parts: NDArray[np.uint64]  # a bit for each 64th of the corpus's sentences that has a use
    shaped: NDArray[np.int64]  # occurrences with the shape that was asked for
    marked: NDArray[np.int64]  # those with each of the MARKED_TAGS

    @classmethod
    def zeros(cls, size: int) -> Spread:
        uses, documents, parts, shaped = np.zeros((4, size), np.int64)
        marked = np.zeros((size, len(MARKED_TAGS)), np.int64)
        return cls(uses, documents, parts.view(np.uint64), shaped, marked)

    @classmethod
    def joined(cls, ranges: Iterable[Spread]) -> Spread:
        fields = (vars(spread).values() for spread in ranges)
        return cls(*map(np.concatenate, zip(*fields, strict=True)))

    def __len__(self) -> int:
        return len(self.uses)

    def narrow_copy(self, ids: NDArray[np.intp]) -> Spread:
        """Of these patterns, in few bytes. It is fit only for `add`."""
        counts: dict[str, Any] = {name: narrowed(getattr(self, name)[ids]) for name in _COUNTS}
        return Spread(parts=self.parts[ids], **counts)

    def add(self, ids: NDArray[np.integer[Any]], other: Spread) -> None:
        """The other is of these patterns."""
        self.parts[ids] |= other.parts
        for name in _COUNTS:
            getattr(self, name)[ids] += getattr(other, name)

    def part_counts(self) -> NDArray[np.int64]:
        bits = np.unpackbits(self.parts.view(np.uint8)).reshape(-1, 64)
        counts: NDArray[np.int64] = bits.sum(axis=1, dtype=np.int64)
        return counts
