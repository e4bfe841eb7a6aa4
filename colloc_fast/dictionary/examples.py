"""Picks the sentences that show a collocation best, for many rows at once.

Readability is judged in the manner of GDEX: a whole sentence of moderate length, with few symbols
and the collocation's words close together.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, run_starts, split
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import language_of
from colloc_fast.corpus.slicing import by_slice
from colloc_fast.dictionary._readability import flaws
from colloc_fast.dictionary.entry import Example
from colloc_fast.wording.uses import Uses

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


class Picker:
    def __init__(self, corpus: Corpus, limit: int, jobs: int) -> None:
        self._corpus, self._limit, self._jobs = corpus, limit, jobs

    def pick(self, uses: Uses, variants: Integers, level: str = "") -> list[tuple[Example, ...]]:
        """For each row, different sentences, from different documents while any is left.

        With the level "token_", the nodes of `uses` are tokens.
        """
        rows, sentences, size = uses.rows, uses.sentences, uses.nodes.shape[1]
        if not self._limit:
            return [()] * (int(rows[-1]) + 1)
        text_costs, hashes = self._corpus.cached(_judged, self._jobs)
        origins = self._corpus.sentence_start
        lengths = origins[sentences + 1] - origins[sentences]
        costs = abs(np.log2(lengths / max(BEST_LENGTH, 2 * size)))
        reach = uses.last_nodes - uses.first_nodes
        costs += text_costs[sentences] + SPREAD_COST * (reach + 1 - size)
        costs += RARITY_COST * (32 - np.log2(np.bincount(variants))[variants])
        costs = costs.round(9)  # a logarithm's last bit differs between machines
        starts = np.flatnonzero(run_starts(rows))
        repeats = [
            (variants, SAME_WORDING_COST),
            (self._corpus.documents[sentences], SAME_DOCUMENT_COST),
            (hashes[sentences], TAKEN),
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
        if level:  # tokens are quoted from a whole corpus, of which only these sentences are read
            corpus, before = corpus.select(uses.sentences), corpus.numbers("token_start")
            nodes = nodes + (corpus.numbers("token_start")[:-1] - before[uses.sentences])[:, None]
            uses = uses._replace(sentences=np.arange(len(nodes), dtype=np.int32))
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


def _judged(corpus: Corpus, jobs: int) -> tuple[NDArray[np.float64], Integers]:
    """What each sentence's text costs, and a number that equal sentences share."""
    is_japanese = language_of(corpus).code == "ja"
    found = by_slice(corpus, lambda part: flaws(*part.strings("text").buffers, is_japanese), jobs)
    clutter, breaks, hashes = np.vstack(list(found)).T
    return CLUTTER_COST * clutter + FRAGMENT_COST * breaks, hashes.copy()
