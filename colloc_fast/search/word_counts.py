"""What `count` gives for each of many Japanese words, in one pass over the tokens."""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers, distinct, pack, ranges
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.views.relabel import fold_around_slots
from colloc_fast.languages.japanese_words import FUSED_PARTICLES
from colloc_fast.search.counting import count
from colloc_fast.search.query import Phrase
from colloc_fast.search.words import meant

SLICE_NODES = 1 << 19


def uses_in_all(corpus: Corpus, words: list[str]) -> list[int]:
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
    edges = {}  # by column: a prefix and a token's id, packed and sorted, and where they lead
    for column in ("token_form", "token_lemma"):
        rows = sorted(
            (source << 32 | id, target)
            for piece, ids in meant(corpus, column, steps).items()
            for id in ids.tolist()
            for source, target in steps[piece]
        )
        edges[column] = np.array(rows, np.int64).reshape(-1, 2).T.copy()
    uses = sum(_walk(part, edges, len(prefixes)) for part in corpus.slices(SLICE_NODES))
    return [
        count(corpus, Phrase((text,)))[0].uses
        if text.startswith(tuple(FUSED_PARTICLES)) or " " in text  # which are cut in more ways
        else int(np.take(uses, prefixes[text]))
        for text in texts
    ]


def _walk(corpus: Corpus, edges: dict[str, Integers], size: int) -> Integers:
    """For each prefix, how many tokens start it."""
    stops = corpus.numbers("token_start")
    is_last = np.zeros(stops[-1] + 1, bool)
    is_last[stops - 1] = True
    goes_on = np.zeros(size, bool)
    goes_on[np.concatenate([keys >> 32 for keys, _ in edges.values()])] = True
    origins: Integers = np.arange(stops[-1])
    states: Integers = np.zeros(len(origins), np.int64)
    found, depth = [pack(states[:0], origins[:0])], 0
    while len(origins):
        reached = []
        for column, (keys, targets) in edges.items():
            ids, every = corpus.coded(column).ids[origins + depth], len(corpus.values(column))
            if depth:
                firsts, ends = (keys.searchsorted(pack(states, ids) + n) for n in (0, 1))
            else:  # every token starts, so one search for each value is much less
                bounds = keys.searchsorted(np.arange(every + 1))
                firsts, ends = bounds[ids], bounds[ids + 1]
            sizes = ends - firsts
            reached.append(pack(targets[ranges(firsts, sizes)], origins.repeat(sizes)))
        found.append(walks := distinct(np.concatenate(reached)))
        walks = walks[goes_on[walks >> 32] & ~is_last[(walks & 0xFFFFFFFF) + depth]]
        states, origins, depth = walks >> 32, walks & 0xFFFFFFFF, depth + 1
    return np.bincount(distinct(np.concatenate(found)) >> 32, minlength=size)
