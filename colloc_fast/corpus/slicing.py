"""Passes over a whole corpus that hold one slice at a time, and leave no column of it loaded."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus

SLICE_NODES = 1 << 18  # so few that a slice stays in the processor's cache

Result = TypeVar("Result")


def is_one_slice(corpus: Corpus) -> bool:
    return corpus.node_count <= SLICE_NODES


def slices(corpus: Corpus, nodes: int | None = None) -> Iterator[tuple[int, Corpus]]:
    """Each with the number of sentences before it."""
    before = 0
    for part in corpus.slices(nodes or SLICE_NODES):
        yield before, part
        before += part.sentence_count


def by_slice(corpus: Corpus, work: Callable[[Corpus], Result], jobs: int) -> Iterator[Result]:
    return ordered_map(work, corpus.slices(SLICE_NODES), jobs)


def gathered(
    corpus: Corpus, make: Callable[[Corpus], Sequence[NDArray[Any]]], length: int, jobs: int
) -> list[NDArray[Any]]:
    """The arrays that `make` gives for the slices, each joined into one of this length."""
    wholes: list[NDArray[Any]] = []
    at = 0
    for arrays in by_slice(corpus, make, jobs):
        wholes = wholes or [np.empty(length, array.dtype) for array in arrays]
        wholes = [
            own.astype(np.result_type(own, a), copy=False)
            for own, a in zip(wholes, arrays, strict=True)
        ]
        for whole, array in zip(wholes, arrays, strict=True):
            whole[at : at + len(array)] = array
        at += len(arrays[0])
    return wholes
