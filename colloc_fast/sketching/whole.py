"""Every pair of a corpus, with no more than a share of the corpus in memory.

Occurrences are found slice by slice, and wait in a file. Then the pairs of one range of governors
after another are worded, from just the sentences that have them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar, cast

import numpy as np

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
from colloc_fast.wording.uses import Uses, excerpt

# A sentence is read once for each range that has one of its governors, so their number is bounded.
NODES_PER_RANGE, MOST_RANGES = 1 << 20, 32


Detail = TypeVar("Detail")


def all_pairs(
    corpus: Corpus,
    least: int,
    jobs: int,
    folder: Path | None = None,
    describe: Callable[[Corpus, Uses], list[Detail]] | None = None,
) -> tuple[Pairs, list[Uses], list[list[Detail]]]:
    """What `find_pairs` gives for a corpus of lemmas. The file is in `folder`.

    Only with `describe` are the occurrences kept, and what it says of each relation's pairs.
    """
    finder, cuts = Finder(corpus, grammar(corpus)), _governor_ranges(corpus)
    relations = range(len(finder.relations))

    def described(found: Iterable[Ints]) -> list[tuple[Any, ...]]:
        tallies, kept = zip(*(tallied(lines, least) for lines in found), strict=True)
        part, within, _ = excerpt(corpus, kept)

        def word(at: int) -> tuple[Any, ...]:
            rows, texts = worded(part, finder.relations[at], within[at])
            if describe:
                return tallies[at], rows, texts, kept[at], describe(part, within[at])
            return tallies[at], rows, texts, kept[at].take(np.arange(0)), []

        return list(ordered_map(word, relations, jobs))

    with TemporaryFile(dir=folder) as spool:
        by_range = map(described, _by_range(corpus, finder, cuts, jobs, spool))
        by_relation = list(zip(*by_range, strict=True))
    pairs, occurrences, details = [], [], []
    for at in relations:
        tallies, rows, texts, uses, said = zip(*by_relation.pop(0), strict=True)
        joined = np.concatenate(rows), Strings.joined(list(texts)), len(corpus.vocabulary)
        pairs.append(finder.both_ways(at, np.hstack(tallies), least, *joined))
        firsts = zip(uses, accumulate(map(len, rows), initial=0), strict=False)
        occurrences.append(Uses.joined(own.renumbered(own.rows + first) for own, first in firsts))
        details.append(list(chain.from_iterable(said)))
    return Pairs.joined(pairs), occurrences, details


def _by_range(
    corpus: Corpus, finder: Finder, cuts: Integers, jobs: int, spool: IO[bytes]
) -> Iterator[Iterator[Ints]]:
    """For each range of governors, each relation's occurrences."""
    relations, ranges = range(len(finder.relations)), range(len(cuts) + 1)
    blocks = defaultdict[tuple[int, int], list[int]](list)  # where they start in the file
    for before, part in slices(corpus):
        for at, found in enumerate(ordered_map(partial(finder.occurrences, part), relations, jobs)):
            found[KEYS + 1] += before
            found[KEYS + 2 :] += corpus.sentence_start[before]
            range_of = cuts.searchsorted(found[0], "right")
            for own in ranges:
                blocks[own, at].append(spool.tell())
                np.save(spool, found.compress(range_of == own, axis=1))
    del part

    def load(start: int) -> Ints:
        spool.seek(start)
        return cast(Ints, np.load(spool))

    for own in ranges:
        yield (np.hstack(list(map(load, blocks[own, at]))) for at in relations)


def _governor_ranges(corpus: Corpus) -> Integers:
    """Where to cut the lemmas. Their ids follow the corpus, so rare words lie together."""
    count = min(corpus.node_count // NODES_PER_RANGE + 1, MOST_RANGES)
    # The commonest words are particles, which govern no pair.
    loads = np.minimum(corpus.frequencies("lemma"), corpus.node_count // (8 * count)).cumsum()
    return cast(Integers, loads.searchsorted(loads[-1:].sum() * np.arange(1, count) // count))
