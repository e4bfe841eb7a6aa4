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

from colloc_fast.common.arrays import Ints, distinct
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
BANDS_PER_RANGE = 8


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
    finder = Finder(corpus, grammar(corpus))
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
        by_range = map(described, _by_range(corpus, finder, jobs, spool))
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
    corpus: Corpus, finder: Finder, jobs: int, spool: IO[bytes]
) -> Iterator[Iterator[Ints]]:
    """For each range of governors, each relation's occurrences.

    Lemmas' ids follow the corpus, so a range's rare words lie together. Occurrences wait by narrow
    bands of ids, which make even ranges once their sizes are known.
    """
    count = min(corpus.node_count // NODES_PER_RANGE + 1, MOST_RANGES)
    relations, bands = range(len(finder.relations)), count * BANDS_PER_RANGE
    before_word = np.append(0, corpus.frequencies("lemma").cumsum()[:-1])
    band_of = (before_word * bands // (corpus.node_count + 1)).astype(np.int16)
    blocks = defaultdict[tuple[int, int], list[int]](list)  # where they start in the file
    loads = np.zeros(bands, np.int64)
    for before, part in slices(corpus):
        for at, found in enumerate(ordered_map(partial(finder.occurrences, part), relations, jobs)):
            found[KEYS + 1] += before
            found[KEYS + 2 :] += corpus.sentence_start[before]
            sizes = np.bincount(own := band_of[found[0]], minlength=bands)
            loads += sizes
            for band, places in enumerate(
                np.split(own.argsort(kind="stable"), sizes.cumsum()[:-1])
            ):
                blocks[band, at].append(spool.tell())
                np.save(spool, found.take(places, axis=1))
    del part, found

    def load(start: int) -> Ints:
        spool.seek(start)
        return cast(Ints, np.load(spool))

    range_of = (loads.cumsum() - loads // 2) * count // (loads.sum() + 1)
    for number in distinct(range_of):
        chosen = np.flatnonzero(range_of == number).tolist()
        yield (np.hstack([load(s) for b in chosen for s in blocks[b, at]]) for at in relations)
