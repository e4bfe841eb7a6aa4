"""Picks the sentences that show a collocation best.

Readability is judged in the manner of GDEX: a whole sentence of moderate length, with few symbols
and the collocation's words close together.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus, Text
from colloc_fast.languages.japanese import STRANDED_PARTICLE
from colloc_fast.lexicon.entry import Example

BEST_LENGTH = 12  # nodes; each doubling or halving costs 1
SPREAD_COST = 0.06  # for each other node between the collocation's
CLUTTER_COST = 0.15  # for each symbol or digit, and each run of Latin letters in Japanese
FRAGMENT_COST = 1.5  # for each end that is not a sentence's, and each hole
SHORTLIST = 24  # for each word order: the sentences whose text is looked at
LONGEST = 400  # characters; a longer sentence is cut down to what is near the collocation

_CLUTTER = re.compile(r"[^\w\s、。，．,.'’ー-]|[\d_]|(?<![ -~])[A-Za-z]+(?=[^ -~’])")
_GOOD_START = re.compile(r"[^\W\d_a-z]|[\"“「『]")
_GOOD_END = re.compile(r"[。．.!?！？][\"”」』]?$")


class _Candidate(NamedTuple):
    cost: float
    occurrence: int
    document: int
    sentence: str


def word_orders(corpus: Corpus, nodes: NDArray[np.int32]) -> NDArray[np.intp]:
    """For each occurrence, the rank of its spelling: 0 for the commonest."""
    in_order = np.sort(nodes, axis=1)
    spellings = np.hstack([corpus.labels[in_order], np.diff(in_order) > 1])
    keys = np.ascontiguousarray(spellings).view(f"V{spellings[0].nbytes}").ravel()
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-counts, kind="stable"))[kinds]


class Picker:
    def __init__(self, corpus: Corpus, text: Text, limit: int) -> None:
        self._corpus, self._text, self._limit = corpus, text, limit
        self._lengths = np.diff(corpus.sentence_start)
        self._read: dict[int, tuple[str, float]] = {}

    def pick(
        self, sentences: NDArray[np.int32], nodes: NDArray[np.int32], orders: NDArray[np.intp]
    ) -> Iterator[Example]:
        """Different sentences, from different documents while any is left.

        Word orders get examples in proportion to their counts, the commonest first.
        """
        costs = abs(np.log2(self._lengths[sentences] / max(BEST_LENGTH, 2 * nodes.shape[1])))
        costs += SPREAD_COST * (np.ptp(nodes, axis=1) + 1 - nodes.shape[1])
        counts = np.bincount(orders)[: self._limit].tolist()
        pools = [
            self._shortlist(np.flatnonzero(orders == order), sentences, costs)
            for order in range(len(counts))
        ]
        used = [0] * len(counts)
        documents: set[int] = set()
        texts: set[str] = set()
        for _ in range(self._limit):
            offers = (
                (found.document in documents, -counts[order] / (1 + 2 * used[order]), found, order)
                for order, pool in enumerate(pools)
                for found in pool
                if found.sentence not in texts
            )
            if (offer := min(offers, default=None)) is None:
                return
            *_, best, order = offer
            used[order] += 1
            documents.add(best.document)
            texts.add(best.sentence)
            yield self._example(int(sentences[best.occurrence]), nodes[best.occurrence])

    def _shortlist(
        self, among: NDArray[np.intp], sentences: NDArray[np.int32], costs: NDArray[np.float64]
    ) -> list[_Candidate]:
        """The cheapest occurrences, but each document's best before any document's second."""
        size = max(SHORTLIST, 2 * self._limit)
        if len(among) > size:
            among = among[np.argsort(costs[among], kind="stable")]
            is_later = np.ones(len(among), bool)
            _, firsts = np.unique(self._corpus.documents[sentences[among]], return_index=True)
            is_later[firsts] = False
            among = among[np.argsort(is_later, kind="stable")[:size]]
        found = sentences[among]
        return [
            _Candidate(cost + text_cost, occurrence, document, text)
            for occurrence, cost, document, (text, text_cost) in zip(
                among.tolist(),
                costs[among].tolist(),
                self._corpus.documents[found].tolist(),
                map(self._sentence, found.tolist()),
                strict=True,
            )
        ]

    def _sentence(self, number: int) -> tuple[str, float]:
        if number not in self._read:
            text = self._text.sentences[number]
            breaks = (not _GOOD_START.match(text)) + (not _GOOD_END.search(text[-2:]))
            breaks += len(STRANDED_PARTICLE.findall(text))
            cost = CLUTTER_COST * len(_CLUTTER.findall(text)) + FRAGMENT_COST * breaks
            self._read[number] = text, cost
        return self._read[number]

    def _example(self, number: int, nodes: NDArray[np.int32]) -> Example:
        text = self._read[number][0]
        encoded = text.encode()
        starts, ends = (
            [len(encoded[:offset].decode()) for offset in offsets[nodes].tolist()]
            for offsets in (self._text.span_start, self._text.span_end)
        )
        shift = 0
        if len(text) > LONGEST:
            first, stop = max(min(starts) - LONGEST // 4, 0), max(ends) + LONGEST // 4
            text = "…" * (first > 0) + text[first:stop] + "…" * (stop < len(text))
            shift = max(first - 1, 0)
        return Example(
            text,
            tuple((start - shift, end - shift) for start, end in zip(starts, ends, strict=True)),
            self._corpus.document_names[self._corpus.documents[number]],
            self._text.sentence_ids[number],
        )
