"""From a corpus to the forest that the miners search."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.console import progress_bar
from colloc_fast.common.memory import release
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.mining._builder import build_chunk
from colloc_fast.mining._filter import FrequencyFilter
from colloc_fast.mining._forest import Forest
from colloc_fast.mining.settings import Settings

Keep = Literal["contexts", "origins"] | None

# Larger chunks merge more fragments. One takes under a second, which Ctrl-C waits for.
CHUNK_NODES = 8_000_000


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The labels that may be frequent. Patterns use their ranks, which follow code points.

    So a pattern is written the same way in every corpus.
    """

    vocabulary: Strings
    labels: NDArray[np.int32]  # by rank
    ranks: NDArray[np.int32]  # by label; -1 for a rare one

    def __len__(self) -> int:
        return len(self.labels)


def prune(
    corpus: Corpus, settings: Settings, jobs: int, keep: Keep = "contexts", progress: bool = False
) -> tuple[Alphabet, Forest]:
    """What is left to search when the labels and edges that cannot be frequent are gone."""
    alphabet = find_alphabet(corpus, settings.min_count, jobs, progress)
    edges = filter_edges(corpus, alphabet, settings.min_count, jobs, progress)
    return alphabet, build_forest(
        corpus, alphabet, edges, jobs, ordered=settings.ordered, keep=keep, progress=progress
    )


def find_alphabet(corpus: Corpus, min_count: int, jobs: int, progress: bool = False) -> Alphabet:
    frequent = FrequencyFilter(len(corpus.vocabulary), min_count)
    _each_chunk(
        corpus,
        jobs,
        lambda _, first, stop: frequent.count_labels(corpus, first, stop),
        "Counting labels",
        progress,
    )
    labels = frequent.passed_labels(corpus.vocabulary)
    ranks = np.full(len(corpus.vocabulary), -1, np.int32)
    ranks[labels] = np.arange(len(labels), dtype=np.int32)
    return Alphabet(corpus.vocabulary, labels, ranks)


def filter_edges(
    corpus: Corpus, alphabet: Alphabet, min_count: int, jobs: int, progress: bool = False
) -> FrequencyFilter:
    frequent = FrequencyFilter(corpus.node_count // 2, min_count)
    _each_chunk(
        corpus,
        jobs,
        lambda _, first, stop: frequent.count_edges(corpus, alphabet.ranks, first, stop),
        "Counting edges",
        progress,
    )
    return frequent


def build_forest(
    corpus: Corpus,
    alphabet: Alphabet,
    edges: FrequencyFilter,
    jobs: int,
    *,
    ordered: bool,
    keep: Keep,
    progress: bool = False,
) -> Forest:
    forest = Forest(
        corpus.node_count, len(alphabet), len(_chunks(corpus, jobs)), ordered=ordered, keep=keep
    )

    def build(number: int, first: int, stop: int) -> None:
        build_chunk(forest, corpus, alphabet.ranks, edges, (number, first, stop))
        release(corpus.labels)  # the forest grows as an index's pages go

    _each_chunk(corpus, jobs, build, "Cutting trees", progress)
    return forest


def _chunks(corpus: Corpus, jobs: int) -> list[tuple[int, int, int]]:
    """Numbered ranges of sentences with about as many nodes each, as many for each thread."""
    count = jobs * (corpus.node_count // (jobs * CHUNK_NODES) + 1)
    nodes = [corpus.node_count * number // count for number in range(count + 1)]
    bounds = sorted(set(np.searchsorted(corpus.sentence_start, nodes).tolist()))
    return [(number, *pair) for number, pair in enumerate(pairwise(bounds))]


def _each_chunk(
    corpus: Corpus,
    jobs: int,
    kernel: Callable[[int, int, int], None],
    description: str,
    progress: bool,
) -> None:
    chunks, total = _chunks(corpus, jobs), corpus.sentence_count
    with progress_bar(description, unit="sentence", total=total, show=progress) as advance:
        done = ordered_map(lambda chunk: kernel(*chunk), chunks, jobs)
        for _, (_, first, stop) in zip(done, chunks, strict=True):
            advance(stop - first)
