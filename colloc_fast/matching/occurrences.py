"""Where chosen patterns occur in the corpus."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.memory import release
from colloc_fast.common.system import memory_limit
from colloc_fast.corpus.model import Corpus
from colloc_fast.matching._locator import Locator, Twigs, group
from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, each_chunk

BATCH = 50_000  # occurrences
BATCHES_PER_RELEASE = 32
MEMORY_SHARE = 1 / 8  # for the occurrences in hand, which are then copied once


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
    groups = [np.arange(len(patterns), dtype=np.int32)]
    while groups:
        ids = groups.pop()
        own = patterns.take(ids) if len(ids) < len(patterns) else patterns
        twigs = Twigs(own, alphabet, ordered=ordered)
        room = int(MEMORY_SHARE * memory_limit()) if len(ids) > 1 else sys.maxsize
        locators = _search(corpus, alphabet, twigs, room, ordered, jobs, progress)
        if locators is None:
            groups += np.array_split(ids, 2)[::-1]
            continue
        for number, batch in enumerate(_batches(Occurrences(ids, *group(twigs, locators))), 1):
            yield batch
            if number % BATCHES_PER_RELEASE == 0:
                release(corpus.labels)  # or spelling would bring all of an index back into memory


def _search(
    corpus: Corpus,
    alphabet: Alphabet,
    twigs: Twigs,
    room: int,
    ordered: bool,
    jobs: int,
    progress: bool,
) -> list[Locator] | None:
    """A locator for each chunk, or None if what they find takes more bytes than `room`."""

    def search(_: int, first: int, stop: int) -> Locator:
        locator = Locator(twigs, Cutter(corpus, alphabet.ranks, twigs.edges, ordered=ordered))
        locator.search(first, stop, room // jobs)
        return locator

    locators, used = [], 0
    for locator in each_chunk(corpus, jobs, search, "Finding wordings", progress):
        locators.append(locator)
        used += locator.bytes_used
        if used > room or locator.bytes_used > room // jobs:
            return None
    return locators


def _batches(found: Occurrences) -> Iterator[Occurrences]:
    """The patterns that occur, in one batch at least."""
    ids, sizes, counts = (column[found.counts > 0] for column in found[:3])
    firsts = np.append(0, np.cumsum(counts, dtype=np.int64))
    first_nodes = np.append(0, np.cumsum(counts * sizes.astype(np.int64)))
    starts = np.flatnonzero(np.diff(firsts[:-1] // BATCH)) + 1
    for first, stop in pairwise([0, *starts.tolist(), len(ids)]):
        yield Occurrences(
            ids[first:stop],
            sizes[first:stop],
            counts[first:stop],
            found.sentences[firsts[first] : firsts[stop]],
            found.nodes[first_nodes[first] : first_nodes[stop]],
        )
