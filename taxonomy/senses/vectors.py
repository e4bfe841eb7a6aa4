"""A hypernym's vector, over its hyponyms. Vectors are read from the store when first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.cache import cached_property
from taxonomy.extraction import PAPER_PATTERNS, Pattern
from taxonomy.extraction.language import head
from taxonomy.senses._cosine import SparseVectors
from taxonomy.senses._members import weigh_members
from taxonomy.store import Store

# PMI is taken as if the corpus had at least so many sightings. In a small text on one subject
# nothing is surprising, and every weight would be 0.
MIN_CORPUS = 500_000
USUAL_TELLING = 0.1
TELLING_PRIOR = 3  # sightings' worth of the usual value
NOVELTY_PRIOR = 20  # a class with few sightings is taken to have more members to come
# Things are defined by their kinds: "iron is a metal", but seldom "iron is a factor". The first
# sentence of an article does not count, since those are mostly about names.
DEFINITIONS = sum(1 << p for p in (Pattern.IS_A, Pattern.ARE, Pattern.KIND_OF, Pattern.CALLED))
OPENING = 1 << Pattern.FIRST_SENTENCE
VAGUE_TELLING = 0.15
DEFINING_TELLING = 0.05  # what the usual share of definitions counts for towards it
USUAL_DEFINING = 0.035
DEFINING_PRIOR = 20  # members' worth of the usual value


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
    sightings: float
    telling: float  # how often a member is called so again: 0.4 for bird, 0.05 for substance
    novelty: float  # the share of its sightings that name a member seen under it only once
    force: float  # what its evidence counts for towards a sense: less if vague, more if telling
    defining: float  # how many of its members a definition gives it, against the usual share

    @property
    def is_vague(self) -> bool:
        return self.telling + DEFINING_TELLING * self.defining < VAGUE_TELLING


class WeightedVectors:
    """PPMI times log(1 + count), without the word itself and the hyponyms seen only once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors = SparseVectors()
        self.profile = cache(self._read)

    def cosines(self, heads: Sequence[Profile], hyponym: str) -> NDArray[np.float64]:
        if len(heads) == 1:  # as most words have
            return np.ones((1, 1))
        rows = [noun.row for noun in heads]
        return self._vectors.cosines(rows, self._store.column(hyponym), 0.0)

    def uses(self, key: str) -> int:
        """The sightings of which the term is the head noun."""
        return self._store.hypernym_count(key) if key == head(key) else 0

    @cached_property
    def _totals(self) -> NDArray[np.int64]:
        return np.array([0, *self._store.column_counts()], np.int64)

    @cached_property
    def sightings(self) -> int:
        return int(self._totals.sum())

    def _read(self, noun: str) -> Profile:
        members = np.array(self._store.member_counts(noun), np.int64).reshape(-1, 3).T.copy()
        corpus = max(self.sightings, MIN_CORPUS)
        columns, weights, sums = weigh_members(members, self._totals, corpus, DEFINITIONS, OPENING)
        telling = (sums["again"] + TELLING_PRIOR * USUAL_TELLING) / (sums["known"] + TELLING_PRIOR)
        return Profile(
            self._vectors.add(columns, weights),
            sums["sightings"],
            telling,
            (sums["once"] + NOVELTY_PRIOR) / (sums["sightings"] + NOVELTY_PRIOR),
            min(max(telling / USUAL_TELLING, 0.3), 1.5),
            (sums["defined"] / USUAL_DEFINING + DEFINING_PRIOR) / (sums["listed"] + DEFINING_PRIOR),
        )
