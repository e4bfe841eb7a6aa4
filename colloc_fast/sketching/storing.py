"""One word's pairs, from the table that an index keeps or else from the word's sentences."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.slicing import slices
from colloc_fast.search import phrasal
from colloc_fast.search.labels import bases
from colloc_fast.search.lattice import CONTRACTIONS, contraction_sentences
from colloc_fast.sketching.headwords import Target
from colloc_fast.sketching.pairs import (
    PAIR,
    Pairs,
    find_pairs,
    grammar,
    has_pairs,
    own_particles,
)

VERSION = 7  # raise it with any change to the pairs or their headings
STORED_MIN_COUNT = 2  # the pairs that are used once are most of the table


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
    from colloc_fast.sketching.whole import all_pairs  # no look-up needs it

    pairs, *_ = all_pairs(corpus.labelled("lemma"), STORED_MIN_COUNT, job_count(jobs), folder)
    rows, texts, totals = pairs.take(np.argsort(pairs.rows["headword"], kind="stable"))
    starts = np.cumsum(np.bincount(rows["headword"] + 1, minlength=len(totals) + 1))
    parts: list[Any] = [starts, rows.view("<i4"), texts.offsets, texts.data, totals]
    arrays = dict(zip(_names(corpus), parts, strict=True))
    if corpus.unit == "words" and "token_span_start" in corpus.columns:
        found = (before + contraction_sentences(part) for before, part in slices(corpus))
        arrays[CONTRACTIONS] = np.concatenate(list(found))
    return arrays
