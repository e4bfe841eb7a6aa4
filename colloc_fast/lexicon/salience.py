"""Salience: association, weighed by how widely a pattern is used and how like a phrase it is.

PMI alone puts first what is rare and belongs together, which is one document's jargon.
docs/method.md gives the reason for each factor.
"""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from colloc_fast.matching.wording import Spelling, Wordings
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.labels import count_nodes
from colloc_fast.mining.selection import Selection

BEST_LOG_DICE = 14
DISCOUNT = 0.5  # for each way in which a pattern falls short of being a phrase of words

_FIGURE = re.compile(r"\d|⟨NUM⟩|^[\W_]*$")  # a number, or no letter


def salience(
    selection: Selection,
    wordings: Wordings,
    spellings: list[Spelling],
    alphabet: Alphabet,
    is_content: NDArray[np.bool_],
) -> NDArray[np.float64]:
    """`spellings` has each pattern's commonest, and `is_content` is by rank."""
    assoc, log_dice, _ = np.maximum(selection.scores, 0).T
    association = assoc * (log_dice / BEST_LOG_DICE) ** 2
    # Parts need no document marks. Where there are none, the documents give 1/2 to all.
    documents = wordings.spread.documents
    breadth = np.log(wordings.spread.part_counts()) * documents / (documents + 1)
    fixedness = (np.array([wordings.counts[key] for key in spellings]) / selection.counts) ** 2
    independence = 1 - (selection.under_one_label / selection.counts) ** 2
    discounts = DISCOUNT ** _shortfalls(selection.patterns, spellings, alphabet, is_content)
    scores: NDArray[np.float64] = association * breadth * fixedness * independence * discounts
    return scores


def _shortfalls(
    patterns: PatternSet,
    spellings: list[Spelling],
    alphabet: Alphabet,
    is_content: NDArray[np.bool_],
) -> NDArray[np.intp]:
    """1 for being under two content words, and 1 for having a number, a symbol or a variable."""
    used = np.flatnonzero(np.bincount(patterns.items()[:, 1]))
    names = alphabet.vocabulary.take(np.take(alphabet.labels, used)).tolist()

    def has_label(tests: list[bool], among: NDArray[np.bool_] | bool = True) -> NDArray[np.bool_]:
        chosen = np.zeros(len(alphabet), bool)
        chosen[used] = tests
        return count_nodes(patterns, chosen & among) > 0

    words = count_nodes(patterns, is_content)
    # A lone character joined straight to other content is mostly a piece of one word: 美 + くし.
    is_solid = np.array([" " not in labels for _, labels, _ in spellings], bool)
    is_split = is_solid & (words == patterns.sizes()) & has_label([len(n) == 1 for n in names])
    has_figure = has_label([bool(_FIGURE.search(name)) for name in names])
    has_variable = has_label([len(name) == 1 and name.isascii() for name in names], is_content)
    return np.where((words < 2) | is_split, 1, 0) + (has_figure | has_variable)
