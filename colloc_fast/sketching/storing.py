"""One word's pairs, from the table that an index keeps or else from the word's sentences."""

from __future__ import annotations

import zlib
from collections import defaultdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints
from colloc_fast.common.threads import job_count, ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.slicing import slices
from colloc_fast.search import phrasal
from colloc_fast.search.labels import bases
from colloc_fast.search.lattice import CONTRACTIONS, contraction_sentences
from colloc_fast.sketching.headwords import Target
from colloc_fast.sketching.pairs import (
    KEYS,
    PAIR,
    Finder,
    Pairs,
    find_pairs,
    grammar,
    has_pairs,
    own_particles,
    tallied,
    worded,
)

VERSION = 7  # raise it with any change to the pairs or their headings
STORED_MIN_COUNT = 2  # the pairs that are used once are most of the table
# A sentence is read once for each range that has one of its governors, so their number is bounded.
NODES_PER_RANGE, MOST_RANGES = 1 << 20, 32


def _names(corpus: Corpus) -> list[str]:
    """A pair knows its relation and query by place, so only its own grammar may read it."""
    edition = zlib.crc32(repr((VERSION, PAIR.names, grammar(corpus))).encode())
    parts = "starts", "pairs", "text_offsets", "texts", "totals"
    return [f"sketch_{edition:08x}_{name}" for name in parts]


def pairs_of(
    corpus: Corpus, target: Target, *, min_count: int, compounds: bool, jobs: int | None = None
) -> Pairs:
    extra, (starts, table, text_offsets, texts, _) = corpus.columns.extra, _names(corpus)
    word, relations = target.word, target.relations
    if (
        compounds
        or relations
        or min_count < STORED_MIN_COUNT
        or (own := extra(starts, word, word + 2)) is None
    ):
        totals, words = totals_of(corpus, compounds, jobs), bases(corpus).ids if compounds else None
        sources = [lemma for lemma, _ in phrasal.sources(corpus, corpus.values("lemma")[word])]
        lemmas = sources if words is None else np.flatnonzero(words == word)
        part = corpus.select(corpus.sentences_with("lemma", lemmas))
        pairs, _ = find_pairs(part, min_count, 1, words, np.arange(len(totals)) == word, relations)
        pairs = pairs._replace(totals=totals)
    else:
        stored: Any = extra
        (first, stop), size = own.tolist(), PAIR.itemsize // 4
        rows = stored(table, first * size, stop * size).view(PAIR)
        offsets = stored(text_offsets, first, stop + 1)
        data = stored(texts, offsets[0], offsets[-1])
        pairs = Pairs(rows, Strings(data, offsets - offsets[0]), totals_of(corpus))
    is_wanted = (pairs.rows["headword"] == word) & (pairs.rows["uses"] >= min_count)
    return pairs.take(np.flatnonzero(is_wanted & (own_particles(pairs.rows) == target.particle)))


def totals_of(corpus: Corpus, compounds: bool = False, jobs: int | None = None) -> Ints:
    """Each word's uses as a collocate, which logDice needs from the whole corpus."""
    return corpus.cached(_totals, compounds, jobs)


def _totals(corpus: Corpus, compounds: bool, jobs: int | None) -> Ints:
    if not compounds and (stored := corpus.columns.extra(_names(corpus)[-1])) is not None:
        return stored
    return find_pairs(corpus, 2**31 - 1, jobs, bases(corpus).ids if compounds else None)[0].totals


def arrays_to_store(
    corpus: Corpus, jobs: int | None = None, folder: Path | None = None
) -> dict[str, NDArray[Any]]:
    """What `write_index` should keep, so that sketches and phrases are instant."""
    if not has_pairs(corpus):
        return {}
    with TemporaryFile(dir=folder) as spool:
        pairs = _all_pairs(corpus.labelled("lemma"), job_count(jobs), spool)
    rows, texts, totals = pairs.take(np.argsort(pairs.rows["headword"], kind="stable"))
    starts = np.cumsum(np.bincount(rows["headword"] + 1, minlength=len(totals) + 1))
    parts: list[Any] = [starts, rows.view("<i4"), texts.offsets, texts.data, totals]
    arrays = dict(zip(_names(corpus), parts, strict=True))
    if corpus.unit == "words" and "token_span_start" in corpus.columns:
        found = (before + contraction_sentences(part) for before, part in slices(corpus))
        arrays[CONTRACTIONS] = np.concatenate(list(found))
    return arrays


def _all_pairs(corpus: Corpus, jobs: int, spool: IO[bytes]) -> Pairs:
    """What `find_pairs` gives, with no more than a share of the corpus in memory.

    Occurrences are found slice by slice, and wait in the file. Then the pairs of one range of
    governors after another are worded, from just the sentences that have them.
    """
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
        tallies, kept = zip(*(tallied(lines, STORED_MIN_COUNT) for lines in found), strict=True)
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
        return finder.both_ways(at, np.hstack(tallies), STORED_MIN_COUNT, *joined)

    return Pairs.joined(map(listed, relations))


def _governor_ranges(corpus: Corpus) -> Integers:
    """Where to cut the lemmas. Their ids follow the corpus, so rare words lie together."""
    count = min(corpus.node_count // NODES_PER_RANGE + 1, MOST_RANGES)
    # The commonest words are particles, which govern no pair.
    loads = np.minimum(corpus.frequencies("lemma"), corpus.node_count // (8 * count)).cumsum()
    return cast(Integers, loads.searchsorted(loads[-1:].sum() * np.arange(1, count) // count))
