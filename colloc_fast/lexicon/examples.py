"""Picks the sentences that show a collocation best, for many rows at once.

Readability is judged in the manner of GDEX: a whole sentence of moderate length, with few symbols
and the collocation's words close together.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.languages.japanese import STRANDED_PARTICLE
from colloc_fast.lexicon.entry import Example
from colloc_fast.lexicon.variants import Uses, split
from colloc_fast.matching.arrays import Integers, run_starts

BEST_LENGTH = 12  # nodes; each doubling or halving costs 1
SPREAD_COST = 0.06  # for each other word between the collocation's
CLUTTER_COST = 0.15  # for each symbol or digit, and each Latin letter in Japanese
FRAGMENT_COST = 1.5  # for each end that is not a sentence's, and each hole
RARITY_COST = 0.3  # for each halving of a wording's uses
UNUSUAL_FIRST_COST = 1  # if the first example is not of the commonest wording
SAME_WORDING_COST = 0.7  # for each example that has it already
SAME_DOCUMENT_COST = 1000
TAKEN = 10**6
LONGEST = 400  # characters; a longer sentence is cut down to what is near the collocation

_CLUTTER = re.compile(r"[^\w\s、。，．,.'’ー-]|[\d_]")
_LATIN = re.compile("[A-Za-z]")
_GOOD_START = re.compile(r"[^\W\d_a-zをがはにのと]|[\"“「『]")
_GOOD_END = re.compile(r"[。．.!?！？؟।\"”」』]")


class Picker:
    def __init__(self, corpus: Corpus, limit: int) -> None:
        self._corpus, self._limit = corpus, limit
        self._lengths = np.diff(corpus.sentence_start)
        if limit:
            self._costs, self._hashes = _judge(corpus.strings("text"), corpus.unit == "bunsetsu")

    def pick(
        self, uses: Uses, variants: Integers, variant_uses: Integers, level: str = ""
    ) -> list[tuple[Example, ...]]:
        """For each row, different sentences, from different documents while any is left.

        With the level "token_", the nodes of `uses` are tokens.
        """
        rows, sentences, size = uses.rows, uses.sentences, uses.nodes.shape[1]
        if not self._limit:
            return [()] * (int(rows[-1]) + 1)
        costs = abs(np.log2(self._lengths / max(BEST_LENGTH, 2 * size))) + self._costs
        costs = costs[sentences] + SPREAD_COST * (np.ptp(uses.nodes, axis=1) + 1 - size)
        costs += RARITY_COST * (32 - np.log2(variant_uses))
        starts = np.flatnonzero(run_starts(rows))
        repeats = [
            (variants, SAME_WORDING_COST),
            (self._corpus.documents[sentences], SAME_DOCUMENT_COST),
            (self._hashes[sentences], TAKEN),
        ]
        picks: list[Integers] = []
        is_unusual = variants != np.minimum.reduceat(variants, starts)[rows]
        for _ in range(self._limit):
            offers = costs if picks else costs + UNUSUAL_FIRST_COST * is_unusual
            least = np.minimum.reduceat(offers, starts)
            best = np.flatnonzero(offers == least[rows])
            best = best[run_starts(rows[best])]
            picks.append(best[least < TAKEN])
            for kinds, cost in repeats:
                costs[kinds == kinds[best][rows]] += cost
        chosen = np.concatenate(picks)
        chosen = chosen[np.argsort(rows[chosen], kind="stable")]
        return split(self._quote(uses.take(chosen), level), rows[chosen], len(starts))

    def _quote(self, uses: Uses, level: str) -> list[Example]:
        corpus, nodes = self._corpus, np.sort(uses.nodes, axis=1)
        texts = corpus.strings("text").take(uses.sentences)
        origins, stops = texts.offsets[:-1, np.newaxis], texts.offsets[1:, np.newaxis]
        starts, ends = (corpus.numbers(f"{level}span_{edge}")[nodes] for edge in ("start", "end"))
        # Each sentence is cut at its start, and around each run of neighbouring words.
        cuts = np.hstack([origins, np.stack([starts, ends], -1).reshape(len(nodes), -1) + origins])
        is_cut = np.ones(cuts.shape, bool)
        is_cut[:, 2:-1] = np.repeat((np.diff(nodes) > 1) & (starts[:, 1:] > ends[:, :-1]), 2, 1)
        parts = Strings(texts.data, np.append(cuts[is_cut], stops[-1])).tolist()
        bounds = pairwise([0, *np.cumsum(is_cut.sum(axis=1)).tolist()])
        sentences = [tuple(parts[first:stop]) for first, stop in bounds]
        for at in np.flatnonzero(stops - origins > LONGEST).tolist():
            sentences[at] = _shortened(sentences[at])
        documents = corpus.document_names.take(corpus.documents[uses.sentences])
        ids = corpus.strings("sentence_id").take(uses.sentences)
        return list(map(Example, sentences, documents, ids))


def _shortened(parts: tuple[str, ...]) -> tuple[str, ...]:
    if sum(map(len, parts)) <= LONGEST:
        return parts
    before, *inner, after = parts
    side = LONGEST // 4
    before = "…" * (len(before) > side) + before[-side:]
    return before, *inner, after[:side] + "…" * (len(after) > side)


def _judge(texts: Strings, is_japanese: bool) -> tuple[NDArray[np.float64], Integers]:
    """What each sentence's text costs, and a number that equal sentences share."""
    text = texts.data.tobytes().decode() + " "
    characters = np.frombuffer(text.encode("utf-32-le"), np.int32)
    is_first = np.append(texts.data >> 6 != 2, False)
    lengths = np.add.reduceat(is_first, texts.offsets[:-1], dtype=np.int32)
    lengths[np.diff(texts.offsets) == 0] = 0
    stops = np.cumsum(lengths)
    starts = stops - lengths
    is_used = np.zeros(characters.max() + 1, bool)
    is_used[characters] = True
    used = np.flatnonzero(is_used)

    def table(test: Callable[[str], object]) -> NDArray[np.bool_]:
        passes = np.zeros(len(is_used), bool)
        passes[used] = [bool(test(chr(code))) for code in used.tolist()]
        return passes

    is_clutter = table(lambda c: _CLUTTER.match(c) or (is_japanese and _LATIN.match(c)))
    clutter = np.add.reduceat(is_clutter[characters], starts, dtype=np.int32)
    breaks = 2 - table(_GOOD_START.match)[characters[starts]]
    breaks -= table(_GOOD_END.match)[characters[stops - 1]]
    if is_japanese:
        holes = [hole.start() for hole in STRANDED_PARTICLE.finditer(text)]
        np.add.at(breaks, np.searchsorted(stops, holes, "right"), 1)
    hashes = np.add.reduceat(characters[:-1] * characters[:-1], np.minimum(starts, len(text) - 2))
    return CLUTTER_COST * clutter + FRAGMENT_COST * breaks, hashes
