"""The tables behind a dictionary's list of words, in shapes that an index can keep."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import ItemsView, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, Ints, number
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import slices


class Pairings(NamedTuple):
    """Each label's forms, or lemmas: by label, and then the commonest and the earliest first."""

    labels: Ints
    spellings: Ints
    counts: Ints


def find_pairings(corpus: Corpus, column: str) -> Pairings:
    found = []
    for before, part in slices(corpus):
        labels, spellings = part.labels, part.coded(column).ids
        nodes, counts = _pairings(spellings, labels)
        own = labels[nodes], spellings[nodes], counts, nodes + corpus.sentence_start[before]
        found.append(np.array(own, np.int32))
    labels, spellings, counts, nodes = np.hstack(found)
    pairing_of, first = number(labels, spellings)
    counts = np.bincount(pairing_of, counts).astype(np.int32)
    order = np.lexsort([nodes[first], -counts, labels[first]])
    return Pairings(labels[first[order]], spellings[first[order]], counts[order])


def _pairings(spellings: Integers, labels: Integers) -> tuple[Integers, Integers]:
    """The first node of each, and how many nodes have it."""
    node_of = np.zeros(int(spellings.max(initial=0)) + 1, np.int32)
    node_of[spellings[::-1]] = np.arange(len(spellings), dtype=np.int32)[::-1]
    # Nearly every spelling has one label, so only the others need sorting.
    others = np.flatnonzero(labels[node_of[spellings]] != labels)
    counts = np.bincount(spellings, minlength=len(node_of))
    counts -= np.bincount(spellings[others], minlength=len(node_of))
    pairing_of, first = number(spellings[others], labels[others])
    nodes: Integers = np.append(node_of[counts > 0], others[first])
    return nodes, np.append(counts[counts > 0], np.bincount(pairing_of))


class Listing(Mapping[str, list[str]]):
    """Labels by key, read from arrays as they are asked for."""

    _PARTS = "keys", "order", "starts", "places"

    def __init__(self, kept: Kept, name: str, labels: list[str]) -> None:
        parts = (kept[f"{name}_{part}"] for part in self._PARTS)
        self._keys, self._order, self._starts, self._places = parts
        self._labels = labels

    @classmethod
    def to_keep(cls, words: Mapping[str, list[str]], name: str, places: Mapping[str, int]) -> Kept:
        """`places` are those of the labels in their list."""
        keys = list(words)
        parts = (
            Strings.of(keys),
            np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32),
            np.cumsum([0, *map(len, words.values())], dtype=np.int32),
            np.array([places[label] for own in words.values() for label in own], np.int32),
        )
        return {f"{name}_{part}": own for part, own in zip(cls._PARTS, parts, strict=True)}

    def __getitem__(self, key: str) -> list[str]:
        at = bisect_left(self._order, key, key=self._keys.__getitem__)
        if at == len(self) or self._keys[id := self._order[at]] != key:
            raise KeyError(key)
        places = self._places[self._starts[id] : self._starts[id + 1]]
        return [self._labels[place] for place in places.tolist()]

    def items(self) -> ItemsView[str, list[str]]:
        labels = [self._labels[place] for place in self._places.tolist()]
        lists = (labels[first:stop] for first, stop in pairwise(self._starts.tolist()))
        return dict(zip(self._keys, lists, strict=True)).items()

    def __iter__(self) -> Iterator[str]:
        yield from self._keys

    def __len__(self) -> int:
        return len(self._order)
