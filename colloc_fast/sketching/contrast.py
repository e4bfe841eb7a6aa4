"""Two words side by side: the collocates that they share, and those that tell them apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from colloc_fast.collocations.key_phrases import log_likelihood
from colloc_fast.common.arrays import Ints
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import Flags
from colloc_fast.languages.relations import Relation
from colloc_fast.sketching.headwords import Headword, Target, headword, look_up
from colloc_fast.sketching.pairs import Pairs, grammar
from colloc_fast.sketching.sketches import (
    MIN_COUNT,
    Collocate,
    Lexicon,
    Sketch,
    why_unknown,
)
from colloc_fast.sketching.storing import found_pairs, pairs_of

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
    one, other = (look_up(corpus, own, compounds) for own in (word, versus))
    first = one.headword if one else headword(corpus, word, 0)
    second = other.headword if other else headword(corpus, versus, 0)
    if not (one and other):
        why_empty = why_unknown(corpus, versus if one else word)
        return Sketch([], Contrast._fields, first, second, why_empty=why_empty)
    if first == second:
        raise CollocError(f"both words are {first.lemma}; compare it with another")
    found = [
        pairs_of(corpus, t, min_count=min_count, compounds=compounds, jobs=jobs)
        for t in (one, other)
    ]
    sides: dict[tuple[str, str], dict[int, Collocate]] = {}
    for side, (target, rival) in enumerate([(one, other), (other, one)]):
        # Down to one use, so that the rarer side of a row is exact too.
        choice = partial(_are_rarer, target.word, found[1 - side].rows["collocate"], min_count)
        rarer = found_pairs(corpus, target, choice, compounds, jobs)
        pairs = Pairs(
            np.append(found[side].rows, rarer.rows),
            Strings.joined([found[side].texts, rarer.texts]),
            rarer.totals,
        )
        lexicon.relations = target.relations or grammar(corpus)
        for row in lexicon.rows(pairs).collocates:
            sides.setdefault(row[:2], {})[side] = row
        lexicon.relations = rival.relations or grammar(corpus)
        for row in lexicon.rows(_unused(pairs, target, rival, grammar(corpus))).collocates:
            sides.setdefault(row[:2], {}).setdefault(1 - side, row._replace(log_dice=0.0, text=""))
    relations: dict[str, list[list[Collocate]]] = {}
    for (relation, _), both in sides.items():
        if max(row.uses for row in both.values()) >= min_count:
            relations.setdefault(relation, []).append([both[0], both[1]])
    contrasts = [
        row for listed in relations.values() for row in _ranked(listed, first, second, top)
    ]
    why_empty = f"neither has a collocate with {min_count} uses; lower {argument('min_count')}"
    return Sketch(
        contrasts, Contrast._fields, first, second, why_empty="" if contrasts else why_empty
    )


def _are_rarer(word: int, collocates: Ints, min_count: int, tally: Ints) -> Flags:
    """Which of a word's pairs have one of these collocates, and too few uses."""
    governors, _, _, dependents, uses, _ = tally
    others = np.where(governors == word, dependents, governors)
    are_rarer: Flags = (uses < min_count) & np.isin(others, collocates)
    return are_rarer


def _unused(pairs: Pairs, owner: Target, rival: Target, relations: Sequence[Relation]) -> Pairs:
    """One word's pairs as the rival's, with no use, so that each zero has its query."""
    rows = pairs.rows.copy()
    rows["uses"], rows["headword"] = 0, rival.word
    rows["particle"][~rows["is_inverse"]] = rival.particle
    own, others = owner.relations or relations, rival.relations or relations
    places = {(r.name, side): at for at, r in enumerate(others) for side in r.directions}
    kinds = rows[["relation", "is_inverse"]].tolist()
    rows["relation"] = [places[own[at].name, side] for at, side in kinds]
    return pairs._replace(rows=rows)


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
