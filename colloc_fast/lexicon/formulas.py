"""Grammatical phrases: だけでなく … も, なければならない, と考えられる.

The trees fuse these into content nodes, so they are found in a finer view of the bunsetsu: runs of
tokens that are all grammar, but for at most one word that mostly stands in that run.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese_grammar import LIGHT_VERBS, Kind, is_formula, kind_of
from colloc_fast.languages.tables import FORMAL_NOUNS
from colloc_fast.lexicon.entry import GRAMMAR, Row, Variant
from colloc_fast.lexicon.examples import Picker
from colloc_fast.lexicon.variants import GAP, Uses
from colloc_fast.matching.arrays import Integers, distinct, number, run_starts
from colloc_fast.matching.query import Value

COLUMNS = ("token_form", "token_lemma", "token_xpos", "token_opens_bunsetsu", "token_span_start")
LONGEST = 7  # tokens
LEAST_WORD_SHARE = 0.15  # of a content word's uses, for it to be grammar in this run
MOST_WITH_ONE_NEIGHBOUR = 0.6  # of a run's uses; with more, it is a piece of a longer one
LEAST_CLOSING = 0.4  # of a run's uses end a bunsetsu
LEAST_COHESION = 0.05  # Dice, of the halves on either side of the weakest joint
# A particle further on is part of the phrase if it comes this often, and this much above chance.
LEAST_PARTNER_SHARE, LEAST_PARTNER_LIFT, PARTNER_REACH = 0.35, 4, 15

Run = tuple[int, ...]  # forms


class Formula(NamedTuple):
    row: Row
    headwords: list[str]


def find_formulas(corpus: Corpus, min_count: int, examples: int) -> list[Formula]:
    """The commonest first. `examples` is the most for each."""
    if corpus.unit != "bunsetsu" or not all(name in corpus.columns for name in COLUMNS):
        return []
    tokens = _Tokens(corpus)
    runs = tokens.frequent_runs(min_count)
    found = [
        (len(run), positions)
        for run in _whole(runs)
        if tokens.is_phrase(starts := runs[run], len(run))
        for positions in tokens.with_partners(starts, len(run), min_count)
    ]
    picker = Picker(corpus, examples if found else 0)
    formulas = [tokens.describe(positions, size, picker) for size, positions in found]
    return sorted(formulas, key=lambda formula: (-formula.row.uses, formula.row.text))


def _whole(runs: dict[Run, Integers]) -> Iterator[Run]:
    """The runs that hold together, and are not mostly part of one longer run."""
    pieces = {
        piece
        for run, starts in runs.items()
        for piece in (run[1:], run[:-1])
        if piece in runs and len(starts) > MOST_WITH_ONE_NEIGHBOUR * len(runs[piece])
    }
    for run, starts in runs.items():
        if len(run) == 1:
            yield run
        elif len(run) > 2 and run not in pieces:
            halves = ((run[:at], run[at:]) for at in range(1, len(run)))
            # The commoner half is a particle, whose own uses say little.
            weakest = max(min(len(runs.get(half, starts)) for half in both) for both in halves)
            if len(starts) >= LEAST_COHESION * weakest:
                yield run


class _Tokens:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.origins = corpus, corpus.numbers("token_start")
        self.forms, self.lemmas = corpus.coded("token_form"), corpus.coded("token_lemma")
        tags = corpus.coded("token_xpos")
        self.kinds = np.array(list(map(kind_of, tags.values)), np.uint8)[tags.ids]
        formal = [self.forms.values.find(noun) for noun in FORMAL_NOUNS]
        self.kinds[np.isin(self.forms.ids, formal, kind="table")] = Kind.FORMAL_NOUN
        light = [self.lemmas.values.find(verb) for verb in LIGHT_VERBS]
        self.kinds[np.isin(self.lemmas.ids, light, kind="table")] = Kind.LIGHT_WORD
        self.form_uses = np.bincount(self.forms.ids)
        self.lemma_uses = np.bincount(self.lemmas.ids)
        self.is_first = np.zeros(len(self.kinds) + 1, bool)
        self.is_first[self.origins] = True
        self.closes = self.is_first[1:].copy()
        self.closes[:-1] |= corpus.numbers("token_opens_bunsetsu")[1:] != 0
        self.closes[:-1] |= self.kinds[1:] == Kind.OTHER

    def frequent_runs(self, min_count: int) -> dict[Run, Integers]:
        """Where each starts, in corpus order. A run is counted wherever its forms stand."""
        ids, runs = self.forms.ids, dict[Run, Integers]()
        grammatical = np.bincount(ids[self.kinds != Kind.OTHER], minlength=len(self.form_uses))
        may_join = np.append(
            ((grammatical >= min_count) & (2 * grammatical > self.form_uses))[ids], 0
        )
        starts = np.flatnonzero(may_join)
        groups, may_join = ids[starts].astype(np.int64), may_join & ~self.is_first
        for size in range(1, LONGEST + 1):
            # With the position in the key, a plain sort keeps each run's uses in order.
            keys = (
                np.sort(groups << 32 | starts) if size == 1 else _by_run(groups, ids, starts, size)
            )
            starts, is_new = keys & 2**32 - 1, run_starts(keys >> 32)
            firsts = np.flatnonzero(is_new)
            counts = np.diff(firsts, append=len(starts))
            is_kept = counts >= min_count
            firsts, stops = firsts[is_kept], (firsts + counts)[is_kept]
            spelt = ids[starts[firsts, np.newaxis] + np.arange(size)].tolist()
            for run, first, stop in zip(spelt, firsts.tolist(), stops.tolist(), strict=True):
                runs[tuple(run)] = starts[first:stop]
            goes_on = np.repeat(is_kept, counts) & (may_join[starts + size] != 0)
            starts, groups = starts[goes_on], np.repeat(np.cumsum(is_kept), counts)[goes_on]
        return runs

    def is_phrase(self, starts: Integers, size: int) -> bool:
        tokens = starts[len(starts) // 2] + np.arange(size)
        kinds, forms = self.kinds[tokens], self.forms.values.take(self.forms.ids[tokens]).tolist()
        words = self.lemmas.ids[tokens[kinds == Kind.WORD]]
        return (
            is_formula(forms, kinds.tolist())
            and len(words) < 2
            and all(len(starts) >= LEAST_WORD_SHARE * self.lemma_uses[words])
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
        is_particle = self.kinds[later] == Kind.PARTICLE
        seen = distinct(uses[is_particle] << 32 | self.forms.ids[later[is_particle]])
        counts = np.bincount(seen & 2**32 - 1)
        for form in np.flatnonzero(counts >= max(min_count, LEAST_PARTNER_SHARE * len(starts))):
            if counts[form] / len(later) >= LEAST_PARTNER_LIFT * self.form_uses[form] / len(
                self.kinds
            ):
                partners = np.append(np.flatnonzero(self.forms.ids == form), len(self.kinds))
                nearest = partners[np.searchsorted(partners, starts + size)]
                yield np.column_stack([positions, nearest])[nearest < stops]

    def describe(self, positions: Integers, size: int, picker: Picker) -> Formula:
        """The first `size` tokens are neighbours; any other comes after a gap."""
        tokens = positions[len(positions) // 2]
        forms = self.forms.values.take(self.forms.ids[tokens]).tolist()
        tests = [f"[form={Value(form)}]" for form in forms]
        text = GAP.join(["".join(forms[:size]), *forms[size:]])
        query = GAP.join([" ".join(tests[:size]), *tests[size:]])
        sentences = np.searchsorted(self.origins, positions[:, 0], "right") - 1
        zeros = np.zeros(len(positions), np.int64)
        uses = Uses(zeros, sentences, positions[:, 0], positions)
        row = Row(
            text,
            len(positions),
            len(distinct(self.corpus.documents[sentences])),
            query,
            (Variant(text, len(positions)),),
            picker.pick(uses, zeros, zeros + 1, "token_")[0],
            relation=GRAMMAR,
        )
        words = tokens[np.isin(self.kinds[tokens], [Kind.WORD, Kind.LIGHT_WORD, Kind.FORMAL_NOUN])]
        return Formula(row, self.lemmas.values.take(self.lemmas.ids[words]).tolist())


def _by_run(groups: Integers, ids: Integers, starts: Integers, size: int) -> Integers:
    """Sorted keys, each with a run's number in its high half and a start in its low half."""
    keys: Integers = np.sort(number(groups, ids[starts + size - 1])[0] << 32 | starts)
    return keys
