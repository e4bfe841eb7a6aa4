"""Salience: association, weighed by how widely a pattern is used and how like a phrase it is.

PMI alone puts first what is rare and belongs together, which is one document's jargon.
docs/method.md gives the reason for each factor.
"""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from colloc_fast.matching.spread import Spread
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.labels import count_nodes

DISCOUNT = 0.5  # for each way in which a pattern falls short of being a phrase of words

_FIGURE = re.compile(r"\d|^[\W_]*$")  # a digit, or no letter
_VARIABLE = re.compile("[A-Za-z]")


def salience(
    assoc: NDArray[np.float64],
    spread: Spread,
    fixedness: NDArray[np.float64],
    weights: NDArray[np.float64],
) -> NDArray[np.float64]:
    """`fixedness` is the share of a pattern's occurrences that have its commonest spelling."""
    # Parts need no document marks. Where there are none, the second factor is 1/2 for all.
    breadth = np.log(spread.part_counts()) * spread.documents / (spread.documents + 1)
    scores: NDArray[np.float64] = np.maximum(assoc, 0) * breadth * fixedness * weights
    return scores


def word_weights(
    patterns: PatternSet, alphabet: Alphabet, is_content: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """1, discounted for having under two content words, and for a number, symbol or variable."""
    is_figure = np.zeros(len(alphabet), bool)
    used = np.flatnonzero(np.bincount(patterns.items()[:, 1]))
    names = map(alphabet.vocabulary.__getitem__, alphabet.labels[used].tolist())
    is_figure[used] = [
        bool(_FIGURE.search(name) or (content and _VARIABLE.fullmatch(name)))
        for name, content in zip(names, is_content[used].tolist(), strict=True)
    ]
    weights = np.where(count_nodes(patterns, is_content) < 2, DISCOUNT, 1)
    return weights * np.where(count_nodes(patterns, is_figure) > 0, DISCOUNT, 1)
