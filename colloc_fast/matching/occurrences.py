"""Where chosen patterns occur in the corpus."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.memory import release
from colloc_fast.corpus.model import Corpus
from colloc_fast.matching._locator import Locator
from colloc_fast.mining._filter import FrequencyFilter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, build_forest
from colloc_fast.mining.search import search

CELLS_PER_EDGE = 16  # keeps the filter sparse
BATCHES_PER_RELEASE = 32


class Occurrences(NamedTuple):
    """All occurrences of some patterns, one pattern after another, each in corpus order."""

    # For each pattern.
    ids: NDArray[np.int32]
    sizes: NDArray[np.int32]
    counts: NDArray[np.int32]
    # For each occurrence.
    sentences: NDArray[np.int32]
    # For each pattern node of each occurrence, in the pattern's pre-order.
    nodes: NDArray[np.int32]


def locate(
    corpus: Corpus,
    alphabet: Alphabet,
    patterns: PatternSet,
    *,
    ordered: bool,
    jobs: int,
    progress: bool = False,
) -> Iterator[Occurrences]:
    """Batches that hold, once, each of these patterns that occurs. None may be a single node."""
    edges = FrequencyFilter(CELLS_PER_EDGE * len(patterns.items()), 1)
    edges.admit(patterns)
    forest = build_forest(
        corpus, alphabet, edges, jobs, ordered=ordered, keep="origins", progress=progress
    )
    batches = search(
        forest,
        lambda: Locator(forest, patterns),
        min_count=1,
        only=patterns,
        jobs=jobs,
        description="Finding wordings",
        progress=progress,
    )
    for number, arrays in enumerate(batches, 1):
        yield Occurrences(*arrays)
        if number % BATCHES_PER_RELEASE == 0:
            release(corpus.labels)  # or spelling would bring all of an index back into memory
