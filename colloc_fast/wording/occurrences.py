"""Where chosen patterns occur in the corpus."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.memory import release
from colloc_fast.common.system import memory_limit
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, each_chunk
from colloc_fast.wording._locator import Locator, Twigs, gather

BATCHES_PER_RELEASE = 8
MEMORY_SHARE = 1 / 4  # past this, the occurrences are found for half of the patterns at a time


class Occurrences(NamedTuple):
    """All occurrences of some patterns, one pattern after another, each by sentence."""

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
        for batch in range(twigs.batch_count):
            places, *arrays = gather(locators, batch)
            yield Occurrences(ids[places], *arrays)
            if (batch + 1) % BATCHES_PER_RELEASE == 0:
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
