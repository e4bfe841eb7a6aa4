"""Every pair of a corpus, with no more than a share of the corpus in memory.

Occurrences are found slice by slice, and wait in a file. Then the pairs of one range of governors
after another are worded, from just the sentences that have them.
"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.slicing import slices
from colloc_fast.sketching.pairs import (
    KEYS,
    Finder,
    Pairs,
    grammar,
    tallied,
    worded,
)

# A sentence is read once for each range that has one of its governors, so their number is bounded.
NODES_PER_RANGE, MOST_RANGES = 1 << 20, 32


def all_pairs(corpus: Corpus, least: int, jobs: int, folder: Path | None) -> Pairs:
    """What `find_pairs` gives for a corpus of lemmas. The file is in `folder`."""
    with TemporaryFile(dir=folder) as spool:
        return _all_pairs(corpus, least, jobs, spool)


def _all_pairs(corpus: Corpus, least: int, jobs: int, spool: IO[bytes]) -> Pairs:
    finder, cuts = Finder(corpus, grammar(corpus)), _governor_ranges(corpus)
    relations = range(len(finder.relations))
    blocks = defaultdict[tuple[int, int], list[int]](list)  # where they start in the file
    for before, part in slices(corpus):
        for at, found in enumerate(ordered_map(partial(finder.occurrences, part), relations, jobs)):
            found[KEYS + 1] += before
            found[KEYS + 2 :] += corpus.sentence_start[before]
            range_of = cuts.searchsorted(found[0], "right")
            for own in range(len(cuts) + 1):
                blocks[own, at].append(spool.tell())
                np.save(spool, found.compress(range_of == own, axis=1))

    def load(start: int) -> Ints:
        spool.seek(start)
        return cast(Ints, np.load(spool))

    def described(own: int) -> list[tuple[Ints, NDArray[np.void], Strings]]:
        found = (np.hstack(list(map(load, blocks[own, at]))) for at in relations)
        tallies, kept = zip(*(tallied(lines, least) for lines in found), strict=True)
        is_used = np.zeros(corpus.sentence_count, bool)
        is_used[np.concatenate([lines[2] for lines in kept])] = True
        part, places = corpus.select(np.flatnonzero(is_used)), np.cumsum(is_used) - 1

        def word(at: int) -> tuple[Ints, NDArray[np.void], Strings]:
            lines, sentences = kept[at], places[kept[at][2]]
            lines[3:] += part.sentence_start[sentences] - corpus.sentence_start[lines[2]]
            lines[2] = sentences
            return tallies[at], *worded(part, finder.relations[at], lines)[:2]

        return list(ordered_map(word, relations, jobs))

    by_relation = list(zip(*map(described, range(len(cuts) + 1)), strict=True))

    def listed(at: int) -> Pairs:
        tallies, rows, texts = zip(*by_relation.pop(0), strict=True)
        joined = np.concatenate(rows), Strings.joined(list(texts))
        return finder.both_ways(at, np.hstack(tallies), least, *joined, len(corpus.vocabulary))

    return Pairs.joined(map(listed, relations))


def _governor_ranges(corpus: Corpus) -> Integers:
    """Where to cut the lemmas. Their ids follow the corpus, so rare words lie together."""
    count = min(corpus.node_count // NODES_PER_RANGE + 1, MOST_RANGES)
    # The commonest words are particles, which govern no pair.
    loads = np.minimum(corpus.frequencies("lemma"), corpus.node_count // (8 * count)).cumsum()
    return cast(Integers, loads.searchsorted(loads[-1:].sum() * np.arange(1, count) // count))
