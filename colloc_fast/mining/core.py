"""The core selection: how it differs from the paper's. docs/dictionary.md gives the reasons."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet

# For the maximality test. The paper has no least Assoc, and lets every larger pattern compete.
LEAST_ASSOC = 0.0
MAX_DROP = 2  # a larger pattern competes unless the count drops by more than this factor
# A string is one word if the parser left it whole once for every four times that it split it.
SPLITS_PER_WHOLE = 4


@dataclass(frozen=True, eq=False)
class LabelCounts:
    """Counts of nodes. Those of shards add up."""

    nodes: NDArray[np.int64]  # by rank
    content_nodes: NDArray[np.int64]  # by rank
    whole: Counter[str]  # by label, for those that are some pattern's labels joined

    def __add__(self, other: LabelCounts) -> LabelCounts:
        return LabelCounts(
            self.nodes + other.nodes,
            self.content_nodes + other.content_nodes,
            self.whole + other.whole,
        )

    def admits(
        self,
        patterns: PatternSet,
        counts: NDArray[np.uint64],
        alphabet: Alphabet,
        spellings: list[tuple[int, str, bool]],
        texts: list[str],
    ) -> NDArray[np.bool_]:
        """Which patterns have enough content words, and are more than one word.

        Each comes with its count, its commonest spelling (id, labels, gapped) and its text.
        """
        depths, ranks = patterns.items().T
        owners, sizes = np.cumsum(depths == 0) - 1, patterns.sizes()
        is_content = 2 * self.content_nodes > self.nodes
        counts_as_word = is_content & np.array(list(map(is_word, label_names(alphabet))), bool)
        words = np.bincount(owners[counts_as_word[ranks]], minlength=len(texts))
        gapped = np.array([gapped for _, _, gapped in spellings], bool)
        enough = words >= np.where(gapped & (sizes >= 3), 1, 2)
        solid = np.array([" " not in text for text in texts], bool)
        no_particle = np.bincount(owners[is_content[ranks]], minlength=len(texts)) == sizes
        whole = np.array([self.whole[labels.replace(" ", "")] for _, labels, _ in spellings])
        split = solid & no_particle & (SPLITS_PER_WHOLE * whole >= counts)
        admitted: NDArray[np.bool_] = enough & ~split
        return admitted


def count_labels(corpus: Corpus, alphabet: Alphabet, patterns: PatternSet) -> LabelCounts:
    size = len(corpus.vocabulary)
    nodes = np.bincount(corpus.labels, minlength=size)
    content_nodes = np.bincount(corpus.labels[corpus.is_content != 0], minlength=size)

    # Heads first and heads last, so that the count does not depend on the shard's wordings.
    names, ranks = label_names(alphabet), patterns.items()[:, 1].tolist()
    labels = [names[rank] for rank in ranks]
    parts = [labels[start:stop] for start, stop in pairwise([0, *np.cumsum(patterns.sizes())])]
    joined = Strings.of("".join(part[::step]) for part in parts for step in (1, -1))
    table = StringTable()
    table.add(joined, np.arange(len(joined), dtype=np.int32))
    whole = np.flatnonzero(table.find(corpus.vocabulary) >= 0).tolist()
    return LabelCounts(
        _sum_by(alphabet.ranks, nodes, len(alphabet)),
        _sum_by(alphabet.ranks, content_nodes, len(alphabet)),
        Counter({corpus.vocabulary[label]: int(nodes[label]) for label in whole}),
    )


def label_names(alphabet: Alphabet) -> list[str]:
    """The labels, by rank."""
    return [alphabet.vocabulary[label] for label in alphabet.labels.tolist()]


def is_word(label: str) -> bool:
    return any(map(str.isalnum, label))


def _sum_by(keys: NDArray[np.int32], counts: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    """The sum of the counts for each key; -1 is no key."""
    sums = np.zeros(size, np.int64)
    np.add.at(sums, keys[keys >= 0], counts[keys >= 0])
    return sums
