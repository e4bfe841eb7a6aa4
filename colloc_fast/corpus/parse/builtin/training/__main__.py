"""Writes weights.bin, from GiNZA's parses and then mostly from the treebanks."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.parse.builtin._parser import Parser
from colloc_fast.corpus.parse.builtin.parser import WEIGHTS, JapaneseParser
from colloc_fast.corpus.parse.builtin.training._learner import Learner
from colloc_fast.corpus.parse.builtin.training.treebanks import (
    HELD_OUT_PAPERS,
    Annotation,
    Tree,
    conllu_trees,
    wac_trees,
)

# Each pass: how often it takes each corpus, and its rate. The last passes keep a little of the
# journal, without which the rows mined from papers stray further from those of GiNZA's parse.
Shares = dict[str, float]
_ALL: Shares = {"journal": 1, "aozora": 1, "gsd": 3, "wac": 3}
_MODERN: Shares = {"journal": 1, "gsd": 4, "wac": 4}
_LAST: Shares = {"journal": 0.1, "gsd": 1, "wac": 1}
_TAG_PASSES = [(_ALL, 0.1), (_MODERN, 0.1), *(({"gsd": 1.0}, rate) for rate in (0.1, 0.1, 0.05))]
_TREE_PASSES = [
    *((_ALL, 0.15), (_MODERN, 0.1)),
    *((_LAST, rate) for rate in (0.14, 0.14, 0.1, 0.07, 0.07, 0.04, 0.04, 0.02)),
]


def corpora_in(data: Path) -> dict[str, Iterator[Tree]]:
    return {
        "journal": conllu_trees(data / "large/ja-journal.conllu.xz", HELD_OUT_PAPERS),
        "aozora": conllu_trees(data / "large/ja-aozora.conllu.xz"),
        "gsd": conllu_trees(data / "training/ja_gsd-ud-train.r2.8.conllu.xz"),
        "wac": wac_trees(data / "formats/wac.knp.xz"),
    }


def train(corpora: dict[str, Iterator[Tree]]) -> NDArray[np.int8]:
    annotation, texts, numbers = Annotation(), list[str](), {}
    for name, trees in corpora.items():
        first = len(texts)
        for text, rows in trees:
            texts.append(text)
            annotation.add(rows)
        numbers[name] = np.arange(first, len(texts))
    sentences = JapaneseParser().tokenize(texts)
    learner = Learner(sentences, annotation.answers(sentences.lengths()))
    random = np.random.RandomState(0)  # whose numbers NumPy promises to keep

    def shuffled(shares: Shares) -> list[int]:
        taken = [
            np.resize(random.permutation(numbers[name]), round(times * len(numbers[name])))
            for name, times in shares.items()
        ]
        return list(random.permutation(np.concatenate(taken)))

    for shares, rate in _TAG_PASSES:
        learner.learn_tags(shuffled(shares), rate)
    Parser(_in_bytes(learner)).parse(sentences)
    for shares, rate in _TREE_PASSES:
        learner.learn_trees(shuffled(shares), rate)
    return _in_bytes(learner)


def _in_bytes(learner: Learner) -> NDArray[np.int8]:
    """Under one weight in 10,000 is too large for these scales."""
    tables = (
        learner.tagger.weights * 64,
        learner.attacher.weights * 128,
        learner.labeller.weights * 64,
    )
    return np.rint(np.concatenate(tables, axis=None)).clip(-127, 127).astype(np.int8)


if __name__ == "__main__":
    WEIGHTS.write_bytes(train(corpora_in(Path(sys.argv[1]))).tobytes())
