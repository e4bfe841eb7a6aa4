"""What `count` gives for each of many Japanese words, in one pass over the tokens."""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import by_slice
from colloc_fast.corpus.views.relabel import fold_around_slots
from colloc_fast.languages.japanese_words import FUSED_PARTICLES
from colloc_fast.search._word_counts import walk
from colloc_fast.search.counting import count
from colloc_fast.search.query import Phrase
from colloc_fast.search.words import meant


def uses_in_all(corpus: Corpus, words: list[str], jobs: int = 1) -> list[int]:
    """By itself and inside compounds. The tokens walk a trie of the words, all at once."""
    texts = [fold_around_slots(word, corpus.unit) for word in words]
    prefixes = {"": 0}
    steps: dict[str, list[tuple[int, int]]] = {}  # by piece: from one prefix to another
    for text in texts:
        for stop in range(1, len(text) + 1):
            if text[:stop] not in prefixes:
                prefixes[text[:stop]] = target = len(prefixes)
                for start in range(stop):
                    steps.setdefault(text[start:stop], []).append((prefixes[text[:start]], target))
    edges, goes_on = {}, np.zeros(len(prefixes), np.uint8)
    for column in ("token_form", "token_lemma"):
        found = meant(corpus, column, steps).items()
        rows = [(id, *step) for piece, ids in found for id in ids.tolist() for step in steps[piece]]
        if rows:
            ids, sources, targets = np.array(sorted(rows), np.int32).T.copy()
            starts = ids.searchsorted(np.arange(len(corpus.values(column)) + 1)).astype(np.int32)
            edges[column], goes_on[sources] = (starts, sources, targets), True

    def counted(part: Corpus) -> Integers:
        columns = [(part.coded(column).ids, *own) for column, own in edges.items()]
        return walk(part.numbers("token_start"), columns, goes_on)

    uses = sum(by_slice(corpus, counted, jobs))
    return [
        count(corpus, Phrase((text,)))[0].uses
        if text.startswith(tuple(FUSED_PARTICLES)) or " " in text  # which are cut in more ways
        else int(np.take(uses, prefixes[text]))
        for text in texts
    ]
