"""A hypernym's vector, over its hyponyms. Vectors are read from the store when first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taxonomy.extraction import PAPER_PATTERNS
from taxonomy.senses._cosine import SparseVectors
from taxonomy.store import Store

# PMI is taken as if the corpus had at least so many sightings. In a small text on one subject
# nothing is surprising, and every weight would be 0.
MIN_CORPUS = 500_000
USUAL_TELLING = 0.1
TELLING_PRIOR = 3  # sightings' worth of the usual value
NOVELTY_PRIOR = 20  # a class with few sightings is taken to have more members to come


def _numbers(text: str) -> NDArray[np.int64]:
    return np.fromstring(text, np.int64, sep=",")


def _exact(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rounded so that sums of products are exact, whatever order harvesting gave the columns."""
    return np.rint(values * 4096) / 4096


class BinaryVectors:
    """The paper's: the hyponyms seen in two or more patterns, and always the word itself."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors = SparseVectors()
        self._rows: dict[str, int] = {}

    def cosines(self, heads: Sequence[str], hyponym: str) -> NDArray[np.float64]:
        for noun in heads:
            if noun not in self._rows:
                columns = self._store.members_in_two_patterns(noun, PAPER_PATTERNS)
                self._rows[noun] = self._vectors.add(np.array(columns, np.int32))
        rows = [self._rows[noun] for noun in heads]
        return self._vectors.cosines(rows, self._store.column(hyponym), 1.0)


class Profile(NamedTuple):
    """What a head noun's hyponyms say about it as a class."""

    row: int
    telling: float  # how often a member is called so again: 0.4 for bird, 0.05 for substance
    novelty: float  # the share of its sightings that name a member seen under it only once


class WeightedVectors:
    """PPMI times log(1 + count), without the word itself and the hyponyms seen only once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors = SparseVectors()
        self._profiles: dict[str, Profile] = {}

    def cosines(self, heads: Sequence[str], hyponym: str) -> NDArray[np.float64]:
        rows = [self.profile(noun).row for noun in heads]
        return self._vectors.cosines(rows, self._store.column(hyponym), 0.0)

    def profile(self, noun: str) -> Profile:
        if noun not in self._profiles:
            self._profiles[noun] = self._read(noun)
        return self._profiles[noun]

    @cached_property
    def _totals(self) -> NDArray[np.int64]:
        return np.insert(_numbers(self._store.column_counts()), 0, 0)

    @cached_property
    def _corpus(self) -> int:
        return max(int(self._totals.sum()), MIN_CORPUS)

    def _read(self, noun: str) -> Profile:
        columns, counts = _numbers(self._store.member_counts(noun)).reshape(2, -1)
        size = int(counts.sum())
        novelty = (int(np.count_nonzero(counts == 1)) + NOVELTY_PRIOR) / (size + NOVELTY_PRIOR)
        totals = self._totals[columns]
        kept = totals > 1
        columns, counts, totals = columns[kept], counts[kept], totals[kept]
        pmi = np.log(counts / totals * (self._corpus / size))
        weights = _exact(np.maximum(pmi, 0) * np.log1p(counts))
        again = _exact((counts - 1) / (totals - 1)) @ counts + TELLING_PRIOR * USUAL_TELLING
        telling = float(again / (counts.sum() + TELLING_PRIOR))
        return Profile(self._vectors.add(columns.astype(np.int32), weights), telling, novelty)
