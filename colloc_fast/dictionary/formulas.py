"""Grammatical phrases: だけでなく … も, なければならない, と考えられる.

The trees fuse these into content nodes, so they are found in a finer view of the bunsetsu: runs of
tokens that are all grammar, but for at most one word that mostly stands in that run.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, distinct
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.entry import GRAMMAR, Example, Formula, Row
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.fixed_phrases import find_fixed_phrases
from colloc_fast.dictionary.runs import Run, frequent_runs, pieces
from colloc_fast.languages.japanese_grammar import (
    AUXILIARY_VERBS,
    LIGHT_VERBS,
    PLAIN_ENDINGS,
    TokenRole,
    is_formula,
    role_of,
)
from colloc_fast.languages.tables import FORMAL_NOUNS
from colloc_fast.search.query import Value
from colloc_fast.wording.uses import GAP, Uses
from colloc_fast.wording.variants import Variant

COLUMNS = ("token_form", "token_lemma", "token_xpos", "token_span_start", "first_token", "upos")
LONGEST = 7  # tokens
LEAST_WORD_SHARE = 0.15  # of a content word's uses, for it to be grammar in this run
LEAST_PLAIN_SHARE = 0.6
LEAST_CLOSING = 0.4  # of a run's uses end a bunsetsu
LEAST_COHESION = 0.05  # Dice, of the halves on either side of the weakest joint
# A particle further on is part of the phrase if it comes this often, and this much above chance.
LEAST_PARTNER_SHARE, LEAST_PARTNER_LIFT, PARTNER_REACH = 0.35, 3, 15


def find_formulas(corpus: Corpus, min_count: int, examples: int) -> list[Formula]:
    """The commonest first. `examples` is the most for each."""
    if corpus.unit == "nodes" or corpus.label_kind == "pos" or not corpus.has(*COLUMNS):
        return []
    find = _grammatical_phrases if language_of(corpus).head_is_last else find_fixed_phrases
    found = find(corpus, min_count, examples)
    return sorted(found, key=lambda formula: (-formula.row.uses, formula.row.text))


def _grammatical_phrases(corpus: Corpus, min_count: int, examples: int) -> list[Formula]:
    tokens = _Tokens(corpus)
    runs = tokens.frequent_runs(min_count)
    found = [
        (len(run), positions)
        for run in _whole(runs)
        if tokens.is_phrase(starts := runs[run], len(run))
        for positions in tokens.with_partners(starts, len(run), min_count)
    ]
    formulas, picker = [], Picker(corpus, examples)
    for width in {positions.shape[1] for _, positions in found}:
        alike = [(size, positions) for size, positions in found if positions.shape[1] == width]
        quoted = tokens.quote([positions for _, positions in alike], picker)
        formulas += [
            tokens.describe(*own, quotes) for own, quotes in zip(alike, quoted, strict=True)
        ]
    return formulas


def _whole(runs: dict[Run, Integers]) -> Iterator[Run]:
    """The runs that hold together, and are not mostly part of one longer run."""
    parts = pieces(runs, list(runs))
    for run, starts in runs.items():
        if len(run) == 1:
            yield run
        elif len(run) > 2 and run not in parts:
            halves = ((run[:at], run[at:]) for at in range(1, len(run)))
            # The commoner half is a particle, whose own uses say little.
            weakest = max(min(len(runs.get(half, starts)) for half in both) for both in halves)
            if len(starts) >= LEAST_COHESION * weakest:
                yield run


class _Tokens:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.origins = corpus, corpus.numbers("token_start")
        self.forms, self.lemmas = corpus.coded("token_form"), corpus.coded("token_lemma")
        self.spelling = cache(self.forms.values.__getitem__)
        tags = corpus.coded("token_xpos")
        self.roles = np.array(list(map(role_of, tags.values)), np.uint8).take(tags.ids)
        self.roles[_is_among(self.forms, FORMAL_NOUNS)] = TokenRole.FORMAL_NOUN
        self.roles[_is_among(self.lemmas, LIGHT_VERBS)] = TokenRole.LIGHT_WORD
        self.is_auxiliary = _is_among(self.lemmas, AUXILIARY_VERBS)
        self.form_uses = np.bincount(self.forms.ids)
        self.lemma_uses = np.bincount(self.lemmas.ids)
        self.is_first = np.zeros(len(self.roles) + 1, bool)
        self.is_first[self.origins] = True
        self.closes = self.is_first[1:].copy()
        self.closes[:-1] |= corpus.numbers("token_opens_bunsetsu")[1:] != 0
        self.closes[:-1] |= self.roles[1:] == TokenRole.OTHER

    def frequent_runs(self, min_count: int) -> dict[Run, Integers]:
        """Where each starts, in corpus order. A run is counted wherever its forms stand."""
        ids = self.forms.ids
        grammatical = np.bincount(ids[self.roles != TokenRole.OTHER], minlength=len(self.form_uses))
        is_grammar = (grammatical >= min_count) & (2 * grammatical > self.form_uses)
        may_join = np.append(is_grammar.take(ids), False)
        starts = np.flatnonzero(may_join)
        return frequent_runs(ids, starts, may_join & ~self.is_first, LONGEST, min_count)

    def is_phrase(self, starts: Integers, size: int) -> bool:
        tokens = slice(first := starts[len(starts) // 2], first + size)
        roles, forms = self.roles[tokens], self.forms.ids[tokens].tolist()
        if not is_formula(list(map(self.spelling, forms)), roles.tolist()):
            return False
        lemmas = self.lemmas.ids[tokens]
        verbs = lemmas[(roles >= TokenRole.LIGHT_WORD) & ~self.is_auxiliary[tokens]]
        # Any verb can follow its object and end in て, so that must be its usual use: に従って.
        is_plain = size == 3 and self.spelling(forms[-1]) in PLAIN_ENDINGS
        least = LEAST_PLAIN_SHARE if is_plain else LEAST_WORD_SHARE
        return bool(
            np.count_nonzero(roles == TokenRole.WORD) < 2
            and all(len(starts) >= least * self.lemma_uses[verbs])
            and self.closes[starts + size - 1].mean() >= LEAST_CLOSING
        )

    def with_partners(self, starts: Integers, size: int, min_count: int) -> Iterator[Integers]:
        """Each use's tokens: for the run, then for the run with each particle that it calls."""
        positions = starts[:, np.newaxis] + np.arange(size)
        yield positions
        stops = self.origins[np.searchsorted(self.origins, starts, "right")]
        later = starts[:, np.newaxis] + size + np.arange(PARTNER_REACH)
        uses, _ = np.nonzero(is_inside := later < stops[:, np.newaxis])
        later = later[is_inside]
        is_particle = self.roles[later] == TokenRole.PARTICLE
        seen = distinct(uses[is_particle] << 32 | self.forms.ids[later[is_particle]])
        counts = np.bincount(seen & 2**32 - 1)
        for form in np.flatnonzero(counts >= max(min_count, LEAST_PARTNER_SHARE * len(starts))):
            by_chance = len(later) * self.form_uses[form] / len(self.roles)
            if counts[form] >= LEAST_PARTNER_LIFT * by_chance:
                partners = np.append(np.flatnonzero(self.forms.ids == form), len(self.roles))
                nearest = partners[np.searchsorted(partners, starts + size)]
                yield np.column_stack([positions, nearest])[nearest < stops]

    def sentences(self, positions: Integers) -> Integers:
        return np.searchsorted(self.origins, positions[:, 0], "right") - 1

    def quote(self, phrases: list[Integers], picker: Picker) -> list[tuple[Example, ...]]:
        """Examples for phrases of one length, each of which has a single wording."""
        positions = np.concatenate(phrases)
        rows = np.repeat(np.arange(len(phrases)), list(map(len, phrases)))
        uses = Uses.of(rows, self.sentences(positions), positions[:, 0], positions)
        return picker.pick(uses, rows, "token_")

    def describe(self, size: int, positions: Integers, examples: tuple[Example, ...]) -> Formula:
        """The first `size` tokens are neighbours; any other comes after a gap."""
        tokens = positions[len(positions) // 2]
        forms = self.forms.values.take(self.forms.ids[tokens]).tolist()
        tests = [f"[form={Value(form)}]" for form in forms]
        text = GAP.join(["".join(forms[:size]), *forms[size:]])
        query = GAP.join([" ".join(tests[:size]), *tests[size:]])
        row = Row(
            text,
            len(positions),
            len(distinct(self.corpus.documents[self.sentences(positions)])),
            query,
            (Variant(text, len(positions)),),
            examples,
            relation=GRAMMAR,
            pattern=query,
            size=len(tokens),
            labels=tuple(self.lemmas.values.take(self.lemmas.ids[tokens])),
        )
        words = tokens[self.roles[tokens] >= TokenRole.FORMAL_NOUN]  # and the verbs
        return Formula(row, self.lemmas.values.take(self.lemmas.ids[words]).tolist())


def _is_among(column: Coded, words: Iterable[str]) -> NDArray[np.bool_]:
    is_wanted = np.zeros(len(column.values) + 1, bool)  # the last is for words that it lacks
    is_wanted[[column.values.find(word) for word in words]] = True
    return is_wanted.take(column.ids)
