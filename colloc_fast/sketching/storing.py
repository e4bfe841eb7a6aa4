"""One word's pairs, from the table that an index keeps or else from the word's sentences."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints, in_order, narrowed
from colloc_fast.common.threads import job_count
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import Flags, language_of
from colloc_fast.corpus.slicing import slices
from colloc_fast.search import phrasal
from colloc_fast.search.labels import bases
from colloc_fast.search.lattice import CONTRACTIONS, contraction_sentences
from colloc_fast.sketching.headwords import Target
from colloc_fast.sketching.pairs import (
    NO_PAIR,
    PAIR,
    Choice,
    Finder,
    Pairs,
    find_pairs,
    grammar,
    has_pairs,
    own_particles,
)
from colloc_fast.wording.excerpts import Excerpts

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
    is_usual = min_count >= STORED_MIN_COUNT and not (compounds or target.relations)
    if not is_usual or (own := extra(starts, target.word, target.word + 2)) is None:
        return found_pairs(corpus, target, min_count, compounds, jobs)
    (first, stop), size = own.tolist(), PAIR.itemsize // 4
    rows = extra(table, first * size, stop * size).view(PAIR)
    offsets = extra(text_offsets, first, stop + 1).astype(np.int64)
    data = extra(texts, offsets[0], offsets[-1])
    pairs = Pairs(rows, Strings(data, offsets - offsets[0]), totals_of(corpus))
    is_wanted = (rows["uses"] >= min_count) & (own_particles(rows) == target.particle)
    return pairs.take(np.flatnonzero(is_wanted))


def found_pairs(
    corpus: Corpus, target: Target, chosen: int | Choice, compounds: bool, jobs: int | None
) -> Pairs:
    """From the word's sentences."""
    word, relations = target.word, target.relations or grammar(corpus)
    totals, words = totals_of(corpus, compounds, jobs), bases(corpus).ids if compounds else None
    sources = [lemma for lemma, _ in phrasal.sources(corpus, corpus.values("lemma")[word])]
    lemmas = sources if words is None else np.flatnonzero(words == word)
    part = corpus.select(corpus.sentences_with("lemma", lemmas)).labelled("lemma")
    among = np.zeros(len(totals), bool)
    among[word] = True
    is_usual = not (compounds or target.relations)
    finder = corpus.cached(Finder, relations) if is_usual else Finder(corpus, relations, words)
    pairs, _ = finder.pairs(Excerpts(part, job_count(jobs), not callable(chosen)), chosen, among)
    is_own = (pairs.rows["headword"] == word) & (own_particles(pairs.rows) == target.particle)
    return pairs._replace(totals=totals).take(np.flatnonzero(is_own))


def totals_of(corpus: Corpus, compounds: bool = False, jobs: int | None = None) -> Ints:
    """Each word's uses as a collocate, which logDice needs from the whole corpus."""
    return corpus.cached(_totals, compounds, jobs)


def _totals(corpus: Corpus, compounds: bool, jobs: int | None) -> Ints:
    if not compounds and (stored := corpus.columns.extra(_names(corpus)[-1])) is not None:
        return cast(Ints, stored)
    return find_pairs(corpus, NO_PAIR, jobs, bases(corpus).ids if compounds else None).totals


class Change(NamedTuple):
    """How a corpus differs from an earlier index."""

    old: Corpus
    is_gone: Flags  # by the old sentences
    is_new: Flags


def extras_to_store(corpus: Corpus, jobs: int, folder: Path | None, change: Change | None) -> Kept:
    """What makes sketches and phrases instant. After a `change`, it lacks the pairs."""
    names = _names(corpus)
    if change:
        arrays: dict[str, Any] = {names[-1]: _changed_totals(corpus, change, jobs)}
    else:
        pairs = find_pairs(corpus, STORED_MIN_COUNT, jobs, folder=folder)
        rows, texts, totals = pairs.take(in_order(pairs.rows["headword"])[0])
        starts = np.cumsum(np.bincount(rows["headword"] + 1, minlength=len(totals) + 1))
        parts = narrowed(starts), rows.view("<i4"), narrowed(texts.offsets), texts.data, totals
        arrays = dict(zip(names, parts, strict=True))
    if corpus.unit == "words" and "token_span_start" in corpus.columns:
        found = (before + contraction_sentences(part) for before, part in slices(corpus))
        arrays[CONTRACTIONS] = np.concatenate(list(found))
    return arrays


def is_complete(index: Corpus) -> bool:
    return not has_pairs(index) or index.columns.extra(_names(index)[0], 0, 0) is not None


def _changed_totals(corpus: Corpus, change: Change, jobs: int) -> Ints:
    """Each sentence adds its own, unless the vocabulary decides what a verb is: stattfinden."""
    old, is_gone, is_new = change
    stored = old.columns.extra(_names(corpus)[-1])
    if stored is None or language_of(corpus).has_prefixes or language_of(old).has_prefixes:
        return totals_of(corpus, jobs=jobs)
    lemmas, table = corpus.values("lemma"), StringTable()
    table.add(lemmas, np.arange(len(lemmas), dtype=np.int32))
    ids = table.find(old.values("lemma")) + 1

    def moved(counts: Integers) -> NDArray[Any]:
        return np.bincount(ids, counts, len(lemmas) + 1)[1:]

    # A lemma's commonest spelling may have changed, and then so have all its sentences.
    before = old.frequencies("lemma") - old.select(is_gone).frequencies("lemma")
    after = corpus.frequencies("lemma") - corpus.select(is_new).frequencies("lemma")
    differs = np.append(True, moved(before) != after)
    is_gone, is_new = is_gone.copy(), is_new.copy()
    is_gone[old.sentences_with("lemma", np.flatnonzero(differs[ids]))] = True
    is_new[corpus.sentences_with("lemma", np.flatnonzero(differs[1:]))] = True
    kept = moved(stored - totals_of(old.select(is_gone), jobs=jobs))
    totals: Ints = kept.astype(np.int32) + totals_of(corpus.select(is_new), jobs=jobs)
    return totals
