"""The core selection: how it differs from the paper's. docs/method.md gives the reasons."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import TEXT_COLUMNS
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.labels import count_nodes, is_word

# For the maximality test. The paper has no least Assoc, and lets every larger pattern compete.
LEAST_ASSOC = 0.0
MAX_DROP = 2  # a larger pattern competes unless the count drops by more than this factor
# A string is one word if the parser left it whole once for every four times that it split it.
SPLITS_PER_WHOLE = 4


def has_enough_words(
    patterns: PatternSet,
    alphabet: Alphabet,
    is_content: NDArray[np.bool_],
    gapped: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """Two content words, or one in a gapped pattern of three nodes or more."""
    is_content_word = is_content & (np.bincount(patterns.items()[:, 1], None, len(alphabet)) > 0)
    names = alphabet.vocabulary.take(np.asarray(alphabet.labels)[is_content_word])
    is_content_word[is_content_word] = list(map(is_word, names.tolist()))
    least = np.where(gapped & (patterns.sizes() >= 3), 1, 2)
    return count_nodes(patterns, is_content_word) >= least


def is_split_word(
    patterns: PatternSet,
    counts: NDArray[np.uint64],
    is_content: NDArray[np.bool_],
    wordings: Sequence[tuple[str, str]],
    unsplit: Counter[str],
) -> NDArray[np.bool_]:
    """Whether the parser made each pattern of one word. A wording is its labels and its text."""
    solid = np.array([" " not in text for _, text in wordings], bool)
    no_particle = count_nodes(patterns, ~is_content) == 0
    whole = np.array([unsplit[labels.replace(" ", "")] for labels, _ in wordings])
    split: NDArray[np.bool_] = solid & no_particle & (SPLITS_PER_WHOLE * whole >= counts)
    return split


def count_unsplit(corpus: Corpus, alphabet: Alphabet, patterns: PatternSet) -> Counter[str]:
    """How many nodes have each label that is some pattern's labels, joined."""
    # Heads first and heads last, so that the count does not depend on the shard's wordings.
    ranks, sizes = patterns.items()[:, 1], patterns.sizes()
    labels = alphabet.vocabulary.take(alphabet.labels).take(np.append(ranks, ranks[::-1]))
    joined = Strings(labels.data, labels.offsets[np.cumsum(np.r_[0, sizes, sizes[::-1]])])
    table = StringTable()
    table.add(joined, np.arange(len(joined), dtype=np.int32))
    nodes = corpus.frequencies(corpus.label_kind)
    used = np.flatnonzero(nodes)  # a small subset has few of its vocabulary's labels
    whole = used[table.find(corpus.vocabulary.take(used)) >= 0].tolist()
    return Counter({corpus.vocabulary[label]: int(nodes[label]) for label in whole})


def is_quoted(corpus: Corpus) -> bool:
    """Whether core wordings come from the text. Tags, and trees with no text, stay labels."""
    if corpus.unit == "nodes" or corpus.label_kind == "pos":
        return False
    return corpus.has(*TEXT_COLUMNS)
