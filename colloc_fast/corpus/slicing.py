"""Passes over a whole corpus that hold one slice at a time, and leave no column of it loaded."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus

# Some work on a slice takes a pass over the vocabulary, so their number is bounded.
SLICE_NODES, MOST_SLICES = 1 << 21, 64


def slices(corpus: Corpus) -> Iterator[tuple[int, Corpus]]:
    """Each with the number of sentences before it."""
    before = 0
    for part in corpus.slices(max(SLICE_NODES, corpus.node_count // MOST_SLICES)):
        yield before, part
        before += part.sentence_count


def gathered(
    corpus: Corpus, length: int, make: Callable[[Corpus], Sequence[NDArray[Any]]]
) -> list[NDArray[Any]]:
    """The arrays that `make` gives for the slices, each joined into one of this length."""
    wholes: list[NDArray[Any]] = []
    at = 0
    for _, part in slices(corpus):
        arrays = make(part)
        wholes = wholes or [np.empty(length, array.dtype) for array in arrays]
        for whole, array in zip(wholes, arrays, strict=True):
            whole[at : at + len(array)] = array
        at += len(arrays[0])
    return wholes
