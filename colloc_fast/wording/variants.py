"""The ways in which rows are worded in the text, for many rows of one size at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, ranks, split
from colloc_fast.corpus.model import Corpus
from colloc_fast.wording._spelling import Speller
from colloc_fast.wording.spellings import close_brackets
from colloc_fast.wording.uses import Uses, best_of

MOST_VARIANTS = 10
MOST_WITH_ONE_USE = 5  # one-offs only fill the list up to this length


class Variant(NamedTuple):
    text: str
    uses: int


def variants(corpus: Corpus, uses: Uses) -> tuple[list[tuple[Variant, ...]], Integers]:
    """Each row's commonest wordings, and each use's, numbered by row and commonest first."""
    speller = Speller(corpus, "written")
    wording_of, first, counts = speller.tally(uses)
    order = np.lexsort((-counts, uses.rows[first]))
    least = np.where(counts[order] > 1, MOST_VARIANTS, MOST_WITH_ONE_USE)
    kept = order[ranks(uses.rows[first[order]]) < least]
    shown = uses.take(typical(corpus, uses, wording_of)[kept])
    texts = map(close_brackets, speller.spell(shown)[0])
    found = list(map(Variant, texts, counts[kept].tolist()))
    return split(found, shown.rows, uses.row_count), np.argsort(order)[wording_of]


def typical(corpus: Corpus, uses: Uses, wording_of: Integers) -> Integers:
    """A use of each wording. One that opens its sentence may owe its capital to that."""
    found = np.empty(int(wording_of.max(initial=-1)) + 1, np.intp)
    inner = np.flatnonzero(uses.first_nodes > corpus.sentence_start[uses.sentences])
    for chosen in (np.arange(len(wording_of))[::-1], inner[::-1]):
        found[wording_of[chosen]] = chosen
    return found


def in_commonest_order(corpus: Corpus, uses: Uses) -> Uses:
    """For each row, the first use with its commonest order of words and gaps."""
    _, first, counts = Speller(corpus, "labels").tally(uses)
    return uses.take(first[best_of(uses.rows[first], counts, first)])
