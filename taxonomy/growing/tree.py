"""A seed with its concepts numbered, and their ancestors at hand."""

from __future__ import annotations

import numpy as np
from scipy.sparse import eye_array

from taxonomy.growing.arrays import incidence
from taxonomy.seeds import Seed

# A concept with more than this share of the seed under it, and so many, says next to nothing.
TOP, LEAST_TOP = 0.25, 10_000


class Tree:
    def __init__(self, seed: Seed) -> None:
        self.concepts = list(seed.concepts.values())
        self.numbers = {id: number for number, id in enumerate(seed.concepts)}
        self._senses = seed.senses
        self.ancestors: list[tuple[int, ...]] = []
        for concept in self.concepts:
            parents = [self.numbers[id] for id in concept.parents]
            self.ancestors.append(tuple({a for p in parents for a in (p, *self.ancestors[p])}))
        size = len(self.concepts)
        self.above = incidence(self.ancestors, size)
        self.at_or_above = (self.above + eye_array(size)).tocsr()
        self.sizes = self.at_or_above.sum(axis=0)  # the concepts at or under each
        self.has_capital = np.array([any(t != t.lower() for t in c.labels) for c in self.concepts])
        self.has_capital |= not self.has_capital.any()  # a seed in lower case may hold names too
        self.is_name = np.array([not concept.labels[0].islower() for concept in self.concepts])

    def __contains__(self, key: str) -> bool:
        return key in self._senses

    def senses(self, key: str) -> list[int]:
        return [self.numbers[id] for id in self._senses.get(key, ())]

    def is_top(self, concept: int) -> bool:
        return bool(self.sizes[concept] > max(TOP * len(self.concepts), LEAST_TOP))

    def are_akin(self, first: int, second: int) -> bool:
        """Whether two concepts share more than the top of the seed, as a poet and an actor do."""
        shared = {first, *self.ancestors[first]} & {second, *self.ancestors[second]}
        return first in shared or second in shared or not all(map(self.is_top, shared))
