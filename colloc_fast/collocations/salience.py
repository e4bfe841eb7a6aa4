"""Salience: association, weighed by how widely a pattern is used and how like a phrase it is.

PMI alone puts first what is rare and belongs together, which is one document's jargon.
docs/method.md gives the reason for each factor.
"""

from __future__ import annotations

import re

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Strings
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.labels import count_nodes
from colloc_fast.mining.selection import Selection
from colloc_fast.wording.spellings import Spellings
from colloc_fast.wording.spread import Spread

BEST_LOG_DICE = 14
DISCOUNT = 0.5  # for each way in which a pattern falls short of being a phrase of words
NAME_WEIGHT = 0.1  # of an occurrence with a proper noun
# An adverb mostly only grades a word if one of the two is this common: very high, years later.
COMMON_SHARE, LEAST_COMMON = 1 / 3000, 100

_FIGURE = re.compile(r"\d|⟨NUM⟩|^[\W_]*$")  # a number, or no letter


def salience(
    selection: Selection,
    spread: Spread,
    spellings: Spellings,
    alphabet: Alphabet,
    content_votes: NDArray[np.int64],
) -> NDArray[np.float64]:
    """`spellings` has each pattern's commonest, and `content_votes` is by rank."""
    assoc, log_dice, _ = np.maximum(selection.scores, 0).T
    association = assoc * (log_dice / BEST_LOG_DICE) ** 2
    # Parts need no document marks. Where there are none, the documents give 1/2 to all.
    documents = spread.documents
    breadth = np.log(spread.part_counts()) * documents / (documents + 1)
    fixedness = (spellings.counts / selection.counts) ** 2
    independence = 1 - (selection.under_one_label / selection.counts) ** 2
    names, numerals, adverbs = spread.marked.T / selection.counts
    is_common = content_votes > max(COMMON_SHARE * np.abs(content_votes).sum(), LEAST_COMMON)
    is_graded = (adverbs > 0.5) & (count_nodes(selection.patterns, is_common) > 0)
    shortfalls = _shortfalls(
        selection.patterns, spellings, alphabet, content_votes > 0, numerals > 0.5
    )
    discounts = DISCOUNT ** (shortfalls + is_graded) * (1 - (1 - NAME_WEIGHT) * names)
    scores: NDArray[np.float64] = association * breadth * fixedness * independence * discounts
    return scores


def _shortfalls(
    patterns: PatternSet,
    spellings: Spellings,
    alphabet: Alphabet,
    is_content: NDArray[np.bool_],
    has_numeral: NDArray[np.bool_],
) -> NDArray[np.intp]:
    """1 for being under two content words, and 1 for having a number, a symbol or a variable."""
    used = np.flatnonzero(np.bincount(patterns.items()[:, 1]))
    labels = alphabet.vocabulary.take(np.take(alphabet.labels, used))
    names = labels.tolist()
    is_character = np.fromiter(map(len, names), np.intp) == 1
    is_ascii_character = np.diff(labels.offsets) == 1
    is_figure = np.fromiter(map(bool, map(_FIGURE.search, names)), bool)

    def has_label(tests: NDArray[np.bool_]) -> NDArray[np.bool_]:
        chosen = np.zeros(len(alphabet), bool)
        chosen[used] = tests
        return count_nodes(patterns, chosen) > 0

    words = count_nodes(patterns, is_content)
    # A lone character joined straight to other content is mostly a piece of one word: 美 + くし.
    is_split = _are_solid(spellings.labels) & (words == patterns.sizes()) & has_label(is_character)
    has_figure_or_variable = has_label(is_figure | (is_ascii_character & is_content[used]))
    return np.where((words < 2) | is_split, 1, 0) + (has_figure_or_variable | has_numeral)


def _are_solid(strings: Strings) -> NDArray[np.bool_]:
    """Which have no space."""
    spaces = np.flatnonzero(strings.data == ord(" "))
    solid: NDArray[np.bool_] = np.diff(np.searchsorted(spaces, strings.offsets)) == 0
    return solid
