"""The forms that lemmas have, or the lemmas that forms have."""

from __future__ import annotations

import numpy as np

from colloc_fast.common.arrays import Integers, number
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import slices
from colloc_fast.corpus.store import Pairings, places_of

NODES_AT_ONCE = 1 << 22  # each slice takes a pass over the vocabulary


def find_pairings(corpus: Corpus, column: str, ids: Integers, other: str) -> Pairings:
    """For these values of a column: by value, and then the commonest and the earliest first."""
    own, others, uses = corpus.columns.pairings(column, ids, other) or _scanned(
        corpus.select(corpus.sentences_with(column, ids)), column, ids, other
    )
    own, others, uses, first = _summed(own, others, uses)
    order = np.lexsort([first, -uses, own])
    return own[order], others[order], uses[order]


def _scanned(corpus: Corpus, column: str, ids: Integers, other: str) -> Pairings:
    found = []
    for _, part in slices(corpus, NODES_AT_ONCE):
        nodes = places_of(part.coded(column), ids)
        *summed, first = _summed(part.coded(column).ids[nodes], part.coded(other).ids[nodes], None)
        found.append(np.array(summed)[:, first.argsort()])
    own, others, uses = np.hstack(found)
    return own, others, uses


def _summed(own: Integers, others: Integers, uses: Integers | None) -> tuple[Integers, ...]:
    """Each pairing once, and where it first was."""
    pairing_of, first = number(own, others)
    return own[first], others[first], np.bincount(pairing_of, uses).astype(np.int64), first
