"""Grammatical phrases: だけでなく … も, なければならない, と考えられる.

The trees fuse these into content nodes, so they are found in a finer view of the bunsetsu: runs of
tokens that are all grammar, but for at most one word that mostly stands in that run.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, distinct, ranges
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import language_of
from colloc_fast.corpus.slicing import gathered
from colloc_fast.dictionary.entry import GRAMMAR, Example, Formula, Row
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.fixed_phrases import find_fixed_phrases
from colloc_fast.dictionary.runs import Runs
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


def find_formulas(corpus: Corpus, min_count: int, examples: int, jobs: int) -> list[Formula]:
    """The commonest first. `examples` is the most for each."""
    if corpus.unit == "nodes" or corpus.label_kind == "pos" or not corpus.has(*COLUMNS):
        return []
    find = _grammatical_phrases if language_of(corpus).head_is_last else find_fixed_phrases
    found = find(corpus, min_count, Picker(corpus, examples, jobs), jobs)
    return sorted(found, key=lambda own: (-own.row.uses, own.row.text, own.row.query))


def _grammatical_phrases(corpus: Corpus, least: int, picker: Picker, jobs: int) -> list[Formula]:
    tokens = _Tokens(corpus, jobs)
    runs = Runs(tokens.forms.ids, tokens.are_grammar(least), tokens.origins, LONGEST, least, jobs)
    middles: dict[int, Integers] = {}
    for size, whole in _whole(runs):
        places = runs.middles[whole, np.newaxis] + np.arange(size)
        kept = tokens.formulas_among(places)
        middles.update(zip(whole[kept].tolist(), places[kept], strict=True))
    phrases = [
        (runs.starts(run), len(own))
        for (run, own), lemmas in zip(
            middles.items(), tokens.lemmas_at([*middles.values()]), strict=True
        )
        if tokens.has_no_free_verb(own, lemmas, runs.counts[run])
    ]
    del runs
    found = list(chain(*ordered_map(lambda own: tokens.phrases(*own, least), phrases, jobs)))
    formulas = list[Formula]()
    for width in {positions.shape[1] for _, positions in found}:
        alike = [(size, positions) for size, positions in found if positions.shape[1] == width]
        quoted = tokens.quote([positions for _, positions in alike], picker)
        lemmas = tokens.lemmas_at([positions[len(positions) // 2] for _, positions in alike])
        formulas += map(tokens.describe, *zip(*alike, strict=True), lemmas, quoted)
    return formulas


def _whole(runs: Runs) -> Iterator[tuple[int, Integers]]:
    """For each size, the runs that hold together, and are not mostly part of one longer run."""
    yield 1, np.flatnonzero(runs.sizes == 1)
    is_piece = runs.pieces(np.flatnonzero(runs.sizes > 1))
    for size in range(3, LONGEST + 1):
        own, lefts, rights = runs.halves(size)
        # The commoner half is a particle, whose own uses say little.
        weakest = np.minimum(runs.counts[lefts], runs.counts[rights]).max(axis=0)
        yield size, own[~is_piece[own] & (runs.counts[own] >= LEAST_COHESION * weakest)]


class _Tokens:
    """Holds six bytes for each token of the corpus."""

    def __init__(self, corpus: Corpus, jobs: int) -> None:
        self.corpus, self.origins = corpus, corpus.numbers("token_start")
        forms, self.lemmas = corpus.values("token_form"), corpus.values("token_lemma")
        self.is_auxiliary = _is_among(self.lemmas, AUXILIARY_VERBS)
        self._plain_endings = set(map(forms.find, PLAIN_ENDINGS))
        self.form_uses = corpus.frequencies("token_form")
        self.lemma_uses = corpus.frequencies("token_lemma")
        self._lexical, lock = np.zeros_like(self.form_uses), Lock()
        by_tag = np.array(list(map(role_of, corpus.values("token_xpos"))), np.uint8)
        is_formal, is_light = _is_among(forms, FORMAL_NOUNS), _is_among(self.lemmas, LIGHT_VERBS)

        def read(part: Corpus) -> tuple[NDArray[Any], ...]:
            ids, roles = part.coded("token_form").ids, by_tag.take(part.coded("token_xpos").ids)
            roles[is_formal.take(ids)] = TokenRole.FORMAL_NOUN
            roles[is_light.take(part.coded("token_lemma").ids)] = TokenRole.LIGHT_WORD
            counts = np.bincount(ids.compress(is_lexical := roles == TokenRole.OTHER))
            with lock:
                self._lexical[: len(counts)] += counts
            opens = np.append(part.numbers("token_opens_bunsetsu").view(bool) | is_lexical, True)
            opens[part.numbers("token_start")] = True
            return ids, roles, opens[1:]

        ids, self.roles, self.closes = gathered(corpus, read, int(self.origins[-1]), jobs)
        self.forms = Coded(ids, forms)

    def are_grammar(self, min_count: int) -> NDArray[np.bool_]:
        """By form."""
        grammatical = self.form_uses - self._lexical
        return (grammatical >= min_count) & (grammatical > self._lexical)

    def lemmas_at(self, uses: list[Integers]) -> list[Integers]:
        """Those of each use's tokens."""
        sentences = self.origins.searchsorted([own[0] for own in uses], "right") - 1
        part = self.corpus.select(sentences)
        ids, starts = part.coded("token_lemma").ids, part.numbers("token_start")[:-1]
        shifts = starts - self.origins[sentences]
        return [ids[own + shift] for own, shift in zip(uses, shifts, strict=True)]

    def formulas_among(self, uses: Integers) -> Integers:
        """Each row has the tokens of one use."""
        rows = np.flatnonzero((self.roles[uses] == TokenRole.WORD).sum(axis=1) < 2)
        forms = (self.forms.values.take(own).tolist() for own in self.forms.ids[uses[rows]].T)
        verdicts = map(is_formula, zip(*forms, strict=True), self.roles[uses[rows]].tolist())
        return rows.compress(np.fromiter(verdicts, bool))

    def has_no_free_verb(self, tokens: Integers, lemmas: Integers, uses: int) -> bool:
        verbs = lemmas[(self.roles[tokens] >= TokenRole.LIGHT_WORD) & ~self.is_auxiliary[lemmas]]
        # Any verb can follow its object and end in て, so that must be its usual use: に従って.
        is_plain = len(tokens) == 3 and self.forms.ids[tokens[-1]] in self._plain_endings
        least = LEAST_PLAIN_SHARE if is_plain else LEAST_WORD_SHARE
        return all(uses >= least * self.lemma_uses[verbs])

    def phrases(self, starts: Integers, size: int, min_count: int) -> list[tuple[int, Integers]]:
        """Its size and each use's tokens: for a run, then with each particle that it calls."""
        if self.closes[starts + size - 1].mean() < LEAST_CLOSING:
            return []
        positions: Integers = np.add.outer(starts, np.arange(size, dtype=np.int32))
        found = [(size, positions)]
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
                rest = ranges(starts + size, stops - starts - size)
                partners = np.append(np.sort(rest[self.forms.ids[rest] == form]), len(self.roles))
                nearest = partners[np.searchsorted(partners, starts + size)]
                found.append((size, np.column_stack([positions, nearest])[nearest < stops]))
        return found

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
