"""From a corpus to the forest that the miners search."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import TypeVar

from colloc_fast.common.console import progress_bar
from colloc_fast.common.threads import meanwhile, ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.strings import Buffer
from colloc_fast.mining._builder import build_chunk
from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._filter import Frequencies, PairFilter, rank_labels
from colloc_fast.mining._forest import Forest
from colloc_fast.mining.settings import Settings

Result = TypeVar("Result")

# Larger chunks merge more fragments. One takes under a second, which Ctrl-C waits for.
CHUNK_NODES = 8_000_000
COUNTING_THREADS = 8  # each takes half a byte for every node
LEAST_COUNTED = 1 << 16  # nodes' worth of counters, so that few edges outside a part collide


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The labels that may be frequent. Patterns use their ranks, which follow code points.

    So a pattern is written the same way in every corpus.
    """

    vocabulary: Strings
    labels: Buffer  # int32, by rank
    ranks: Buffer  # int32, by label; -1 for a rare one

    def __len__(self) -> int:
        return len(self.labels)


def prune(
    corpus: Corpus,
    settings: Settings,
    jobs: int,
    progress: bool = False,
    frequent_in: Corpus | None = None,
) -> tuple[Alphabet, Forest]:
    """What is left to search when the labels and edges that cannot be frequent are gone.

    With `frequent_in`, a part of the corpus, the edges that are rare there go too.
    """
    # An index reads each when it is first asked for, and the kernels would ask in turn.
    is_index = "index" in corpus.reading.formats
    await_heads = meanwhile(partial(corpus.buffer, "head"), jobs if is_index else 1)
    _ = corpus.buffer(corpus.label_kind), corpus.vocabulary.buffers, await_heads()
    alphabet, edges = _find_frequent(corpus, settings.min_count, jobs, progress)
    if frequent_in is not None:
        counts = Frequencies(frequent_in, max(corpus.node_count, LEAST_COUNTED))
        counts.count(0, frequent_in.sentence_count)
        edges = counts.edges(settings.min_count)
    forest = build_forest(
        corpus, alphabet, edges, jobs, ordered=settings.ordered, progress=progress
    )
    return alphabet, forest


def _find_frequent(
    corpus: Corpus, min_count: int, jobs: int, progress: bool
) -> tuple[Alphabet, PairFilter]:
    idle: SimpleQueue[Frequencies] = SimpleQueue()

    def count(_: int, first: int, stop: int) -> None:
        try:
            own = idle.get_nowait()
        except Empty:
            own = Frequencies(corpus)
        own.count(first, stop)
        idle.put(own)

    list(each_chunk(corpus, min(jobs, COUNTING_THREADS), count, "Counting", progress))
    counts = Frequencies(corpus) if idle.empty() else idle.get()
    while not idle.empty():
        counts.add(idle.get())
    labels = counts.labels(min_count)
    await_edges = meanwhile(lambda: counts.edges(min_count), jobs)
    return Alphabet(corpus.vocabulary, *rank_labels(corpus.vocabulary, labels)), await_edges()


def build_forest(
    corpus: Corpus,
    alphabet: Alphabet,
    edges: PairFilter,
    jobs: int,
    *,
    ordered: bool,
    progress: bool = False,
) -> Forest:
    forest = Forest(corpus.node_count, len(alphabet), len(_chunks(corpus, jobs)), ordered=ordered)

    def build(number: int, first: int, stop: int) -> None:
        cutter = Cutter(corpus, alphabet.ranks, edges, ordered=ordered)
        build_chunk(forest, cutter, number, first, stop)

    list(each_chunk(corpus, jobs, build, "Cutting trees", progress))
    return forest


def each_chunk(
    corpus: Corpus,
    jobs: int,
    kernel: Callable[[int, int, int], Result],
    description: str,
    progress: bool,
) -> Iterator[Result]:
    """The kernel's results, for each chunk's number and its range of sentences."""
    chunks, total = _chunks(corpus, jobs), corpus.sentence_count
    with progress_bar(description, unit="sentence", total=total, show=progress) as advance:
        results = ordered_map(lambda chunk: kernel(*chunk), chunks, jobs)
        for result, (_, first, stop) in zip(results, chunks, strict=True):
            advance(stop - first)
            yield result


def _chunks(corpus: Corpus, jobs: int) -> list[tuple[int, int, int]]:
    """Numbered ranges of sentences with about as many nodes each, as many for each thread."""
    count = jobs * (corpus.node_count // (jobs * CHUNK_NODES) + 1)
    nodes = (corpus.node_count * number // count for number in range(count + 1))
    bounds = sorted({bisect_left(corpus.buffer("sentence_start"), node) for node in nodes})
    return [(number, *pair) for number, pair in enumerate(pairwise(bounds))]
