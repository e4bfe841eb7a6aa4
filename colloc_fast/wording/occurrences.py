"""Where chosen patterns occur in the corpus."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from colloc_fast.common.arrays import Ints, run_starts
from colloc_fast.common.system import memory_limit
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet, each_chunk
from colloc_fast.wording._locator import Locator, Twigs, gather
from colloc_fast.wording.uses import Uses

MEMORY_SHARE = 1 / 4  # past this, the occurrences are found for half of the patterns at a time


def locate(
    corpus: Corpus,
    alphabet: Alphabet,
    patterns: PatternSet,
    *,
    ordered: bool,
    jobs: int,
    progress: bool = False,
) -> Iterator[Uses]:
    """Batches of all occurrences, one pattern after another, each by sentence.

    A row is a pattern's id, and its nodes are in pre-order. No pattern may be a single node.
    """
    groups = [np.argsort(patterns.sizes(), kind="stable").astype(np.int32)]
    while groups:
        ids = groups.pop()
        twigs = Twigs(patterns.take(ids), alphabet, ordered=ordered)
        room = int(MEMORY_SHARE * memory_limit()) if len(ids) > 1 else sys.maxsize
        locators = _search(corpus, alphabet, twigs, room, ordered, jobs, progress)
        if locators is None:
            groups += np.array_split(ids, 2)[::-1]
            continue
        for batch in range(twigs.batch_count):
            places, *arrays = gather(locators, batch)
            yield from _by_size(ids[places], *arrays)


def _by_size(ids: Ints, sizes: Ints, counts: Ints, sentences: Ints, nodes: Ints) -> Iterator[Uses]:
    for first, stop in pairwise([*np.flatnonzero(run_starts(sizes)).tolist(), len(ids)]):
        rows, size = np.repeat(ids[first:stop], counts[first:stop]), int(sizes[first])
        own = nodes[: len(rows) * size].reshape(-1, size)
        yield Uses(rows, sentences[: len(rows)], own[:, 0], own)
        sentences, nodes = sentences[len(rows) :], nodes[own.size :]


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
