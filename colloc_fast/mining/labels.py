"""What kind of word each label is, as the core selection and the ranking ask."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet


def label_names(alphabet: Alphabet) -> list[str]:
    """The labels, by rank."""
    return alphabet.vocabulary.take(alphabet.labels).tolist()


def is_word(label: str) -> bool:
    return any(map(str.isalnum, label))


def count_nodes(patterns: PatternSet, chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
    """For each pattern, how many of its nodes have a chosen label. `chosen` is by rank."""
    depths, ranks = patterns.items().T
    counts: NDArray[np.intp] = np.add.reduceat(
        chosen[ranks], np.flatnonzero(depths == 0), dtype=np.intp
    )
    return counts
