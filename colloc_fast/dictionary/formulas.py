"""Grammatical phrases: だけでなく … も, なければならない, と考えられる.

The trees fuse these into content nodes, so they are found in a finer view of the bunsetsu: runs of
tokens that are all grammar, but for at most one word that mostly stands in that run.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, distinct
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.corpus.slicing import gathered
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
BATCHES = 16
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
    whole = list(_whole(runs))
    lemmas = tokens.lemmas_at(
        [runs[run][len(runs[run]) // 2] + np.arange(len(run)) for run in whole]
    )
    found = [
        (len(run), positions)
        for run, own in zip(whole, lemmas, strict=True)
        if tokens.is_phrase(runs[run], own)
        for positions in tokens.with_partners(runs[run], len(run), min_count)
    ]
    del runs
    formulas, picker = list[Formula](), Picker(corpus, examples)
    for width in {positions.shape[1] for _, positions in found}:
        alike = [(size, positions) for size, positions in found if positions.shape[1] == width]
        quoted = tokens.quote([positions for _, positions in alike], picker)
        lemmas = tokens.lemmas_at([positions[len(positions) // 2] for _, positions in alike])
        formulas += map(tokens.describe, *zip(*alike, strict=True), lemmas, quoted)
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
    """Holds six bytes for each token of the corpus."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.origins = corpus, corpus.numbers("token_start")
        forms, self.lemmas = corpus.values("token_form"), corpus.values("token_lemma")
        self.spelling = cache(forms.__getitem__)
        self.is_auxiliary = _is_among(self.lemmas, AUXILIARY_VERBS)
        self.form_uses = corpus.frequencies("token_form")
        self.lemma_uses = corpus.frequencies("token_lemma")
        self._grammatical = np.zeros_like(self.form_uses)
        by_tag = np.array(list(map(role_of, corpus.values("token_xpos"))), np.uint8)
        is_formal, is_light = _is_among(forms, FORMAL_NOUNS), _is_among(self.lemmas, LIGHT_VERBS)

        def read(part: Corpus) -> tuple[NDArray[Any], ...]:
            ids, roles = part.coded("token_form").ids, by_tag.take(part.coded("token_xpos").ids)
            roles[is_formal.take(ids)] = TokenRole.FORMAL_NOUN
            roles[is_light.take(part.coded("token_lemma").ids)] = TokenRole.LIGHT_WORD
            self._grammatical += np.bincount(ids[roles != TokenRole.OTHER], minlength=len(forms))
            opens = (part.numbers("token_opens_bunsetsu") != 0) | (roles == TokenRole.OTHER)
            opens = np.append(opens, True)
            opens[part.numbers("token_start")] = True
            return ids, roles, opens[1:]

        ids, self.roles, self.closes = gathered(corpus, int(self.origins[-1]), read)
        self.forms = Coded(ids, forms)

    def frequent_runs(self, min_count: int) -> dict[Run, Integers]:
        """Where each starts, in corpus order. A run is counted wherever its forms stand."""
        is_grammar = (self._grammatical >= min_count) & (2 * self._grammatical > self.form_uses)
        # Sorting takes much memory, so the runs are found for one batch of first forms at a time.
        batches = (np.cumsum(is_grammar) % BATCHES + 1).astype(np.uint8) * is_grammar
        batches = batches[self.forms.ids]
        may_join = np.append(batches != 0, False)
        may_join[self.origins] = False
        runs: dict[Run, Integers] = {}
        for batch in range(1, BATCHES + 1):
            starts = np.flatnonzero(batches == batch).astype(np.int32)
            runs |= frequent_runs(self.forms.ids, starts, may_join, LONGEST, min_count)
        return runs

    def lemmas_at(self, uses: list[Integers]) -> list[Integers]:
        """Those of each use's tokens."""
        sentences = self.origins.searchsorted([own[0] for own in uses], "right") - 1
        part = self.corpus.select(sentences)
        ids, starts = part.coded("token_lemma").ids, part.numbers("token_start")[:-1]
        shifts = starts - self.origins[sentences]
        return [ids[own + shift] for own, shift in zip(uses, shifts, strict=True)]

    def is_phrase(self, starts: Integers, lemmas: Integers) -> bool:
        """`lemmas` are those of its middle use."""
        size = len(lemmas)
        tokens = slice(first := starts[len(starts) // 2], first + size)
        roles, forms = self.roles[tokens], self.forms.ids[tokens].tolist()
        if not is_formula(list(map(self.spelling, forms)), roles.tolist()):
            return False
        verbs = lemmas[(roles >= TokenRole.LIGHT_WORD) & ~self.is_auxiliary[lemmas]]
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
        positions: Integers = np.add.outer(starts, np.arange(size, dtype=np.int32))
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

    def describe(
        self, size: int, positions: Integers, lemmas: Integers, examples: tuple[Example, ...]
    ) -> Formula:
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
            labels=tuple(self.lemmas.take(lemmas)),
        )
        words = lemmas[self.roles[tokens] >= TokenRole.FORMAL_NOUN]  # and the verbs
        return Formula(row, self.lemmas.take(words).tolist())


def _is_among(values: Strings, words: Iterable[str]) -> NDArray[np.bool_]:
    is_wanted = np.zeros(len(values) + 1, bool)  # the last is for words that it lacks
    is_wanted[[values.find(word) for word in words]] = True
    return is_wanted


def packed(formulas: list[Formula]) -> NDArray[np.uint8]:
    """For an index to keep."""
    return np.frombuffer(json.dumps(formulas, ensure_ascii=False).encode(), np.uint8)


def unpacked(stored: NDArray[Any], examples: int) -> list[Formula]:
    return [Formula(_row(row, examples), words) for row, words in json.loads(stored.tobytes())]


def _row(fields: list[Any], limit: int) -> Row:
    row = Row._make(tuple(field) if isinstance(field, list) else field for field in fields)
    examples = tuple(Example(tuple(parts), *source) for parts, *source in fields[5][:limit])
    return row._replace(variants=tuple(map(Variant._make, row.variants)), examples=examples)
