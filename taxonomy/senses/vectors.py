"""A hypernym's vector, over its hyponyms. Vectors are read from the store when first needed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from taxonomy.extraction import PAPER_PATTERNS
from taxonomy.senses._cosine import SparseVectors
from taxonomy.store import Store

_PAPER_BITS = sum(1 << pattern for pattern in PAPER_PATTERNS)


class Vectors:
    def __init__(self, store: Store, *, binary: bool) -> None:
        self._store = store
        self._binary = binary
        self._vectors = SparseVectors()
        self._rows: dict[str, int] = {}
        self._columns: dict[str, int] = {}
        self._total = store.connection.execute("select sum(sentences) from hyponyms").fetchone()[0]
        self.sizes = {}

    def cosines(self, heads: Sequence[str], hyponym: str) -> NDArray[np.float64]:
        rows = [self._row(noun) for noun in heads]
        return self._vectors.cosines(rows, self._columns.get(hyponym, -1), float(self._binary))

    def _row(self, noun: str) -> int:
        if noun not in self._rows:
            members = self._store.members(noun)
            size = self.sizes[noun] = sum(m[1] for m in members)
            if self._binary:
                members = [m for m in members if (m[2] & _PAPER_BITS).bit_count() > 1]
            else:
                members = [m for m in members if m[3] > 1]
            columns = np.array(
                [self._columns.setdefault(m[0], len(self._columns)) for m in members], np.int32
            )
            order = columns.argsort()
            weights = None
            if not self._binary:
                counts = np.array([m[1] for m in members], float)
                totals = np.array([m[3] for m in members], float)
                weights = (
                    np.maximum(0, np.log(counts * self._total / (totals * size))) * np.log1p(counts)
                )[order]
            self._rows[noun] = self._vectors.add(columns[order], weights)
        return self._rows[noun]
