"""A corpus as flat arrays: what the readers make and the miners take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Unit = Literal["words", "bunsetsu", "nodes"]
LabelKind = Literal["form", "lemma", "pos"]


@dataclass(frozen=True, eq=False)
class Strings:
    """UTF-8 strings end to end. String i is `data[offsets[i]:offsets[i + 1]]`."""

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()


@dataclass(frozen=True, eq=False)
class Text:
    """The sentences as written, for examples. Spans are byte offsets within a node's sentence."""

    sentences: Strings
    sentence_ids: Strings
    span_start: NDArray[np.int32]
    span_end: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Dependency trees over integer labels.

    Sentence s owns the nodes `sentence_start[s]:sentence_start[s + 1]`, at least one, in
    sentence order (pre-order where the unit is "nodes", as S-expressions have no word order).
    Whoever makes a Corpus has checked that ids are in range and heads form trees: the kernels
    rely on it.
    """

    unit: Unit
    label_kind: LabelKind
    vocabulary: Strings
    # For each node.
    labels: NDArray[np.int32]
    heads: NDArray[np.int32]  # the parent's position in the sentence, or -1 for a root
    is_content: NDArray[np.uint8]  # 0 for a particle node or a function word
    # For each sentence.
    sentence_start: NDArray[np.int64]
    documents: NDArray[np.int32]  # an index into document_names
    document_names: Strings
    text: Text | None = None

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_start) - 1

    @property
    def node_count(self) -> int:
        return len(self.labels)

    @property
    def edge_count(self) -> int:
        return int(np.count_nonzero(self.heads >= 0))
