"""Two words side by side: the collocates that they share, and those that tell them apart."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from colloc_fast.collocations.key_phrases import log_likelihood
from colloc_fast.common.arrays import number
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.sketching.pairs import Pairs
from colloc_fast.sketching.sketches import (
    MIN_COUNT,
    Collocate,
    Headword,
    Lexicon,
    Sketch,
    why_unknown,
)
from colloc_fast.sketching.storing import pairs_of

BOTH = "(both)"
PREFERENCE = 2  # a collocate prefers the word with which it is this many times as likely


class Contrast(NamedTuple):
    """A collocate with each of two words; the `versus_` fields are those of the second."""

    relation: str
    collocate: str
    uses: int
    log_dice: float
    text: str
    versus_uses: int
    versus_log_dice: float
    versus_text: str
    prefers: str  # one of the two words, or BOTH
    query: str
    versus_query: str


def contrast(
    corpus: Corpus,
    word: str,
    versus: str,
    *,
    min_count: int = MIN_COUNT,
    compounds: bool = False,
    top: int | None = None,
    jobs: int | None = None,
) -> Sketch[Contrast]:
    """The collocates that have `min_count` uses with either word.

    In each relation come the `top` ones that prefer the first word, then both, then the second.
    With a word that it never meets, a collocate has 0 for its logDice, and no text.
    """
    lexicon = Lexicon(corpus, compounds)
    (first_id, first), (second_id, second) = lexicon.look_up(word), lexicon.look_up(versus)
    if first_id is None or second_id is None:
        why_empty = why_unknown(corpus, word if first_id is None else versus)
        return Sketch([], Contrast._fields, first, second, why_empty=why_empty)
    if first_id == second_id:
        raise CollocError(f"both words are {first.lemma}; compare it with another")
    # Down to one use, so that the rarer side of a row is exact too.
    one, other = (
        pairs_of(corpus, id, min_count=1, compounds=compounds, jobs=jobs)
        for id in (first_id, second_id)
    )
    both = Pairs(
        np.append(one.rows, other.rows), Strings.joined([one.texts, other.texts]), one.totals
    )
    pairs = both.rows
    keys, _ = number(
        pairs["relation"], pairs["is_inverse"], pairs["marker"] + 1, pairs["collocate"]
    )
    is_listed = np.bincount(keys, pairs["uses"] >= min_count)[keys] > 0
    is_alone = is_listed & (np.bincount(keys)[keys] == 1)
    both = both.take(np.append(np.flatnonzero(is_listed), np.flatnonzero(is_alone)))
    unused = both.rows[is_listed.sum() :]
    unused["uses"], unused["headword"] = 0, first_id + second_id - unused["headword"]
    order, collocates = lexicon.rows(both)
    relations: dict[str, dict[str, list[Collocate]]] = {}
    rows = zip((both.rows["headword"][order] == second_id).tolist(), collocates, strict=True)
    for _, row in sorted(rows, key=itemgetter(0)):
        sides = relations.setdefault(row.relation, {}).setdefault(row.collocate, [])
        sides.append(row if row.uses else row._replace(log_dice=0.0, text=""))
    contrasts = [
        row for listed in relations.values() for row in _ranked(listed.values(), first, second, top)
    ]
    why_empty = f"neither has a collocate with {min_count} uses; lower {argument('min_count')}"
    return Sketch(
        contrasts, Contrast._fields, first, second, why_empty="" if contrasts else why_empty
    )


def _ranked(
    found: Iterable[list[Collocate]], first: Headword, second: Headword, top: int | None
) -> list[Contrast]:
    """Those of one word by how surely they tell it apart; shared ones by their lower logDice."""
    groups: dict[str, list[tuple[float, Contrast]]] = {first.lemma: [], BOTH: [], second.lemma: []}
    for one, other in found:
        rate, other_rate = one.uses / first.uses, other.uses / second.uses
        if max(rate, other_rate) < PREFERENCE * min(rate, other_rate):
            prefers, merit = BOTH, min(one.log_dice, other.log_dice)
        else:
            prefers = first.lemma if rate > other_rate else second.lemma
            merit = abs(log_likelihood(one.uses, other.uses, first.uses, second.uses))
        row = Contrast(*one[:5], *other[2:5], prefers, one.query, other.query)
        groups[prefers].append((-merit, row))
    return [row for group in groups.values() for _, row in sorted(group)[:top]]
