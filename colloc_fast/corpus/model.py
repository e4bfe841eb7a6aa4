"""A corpus as flat arrays: what the readers make and the miners take."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Unit = Literal["words", "bunsetsu", "nodes"]
LabelKind = Literal["form", "lemma", "pos"]

MAX_PROBLEMS = 5


@dataclass(frozen=True, eq=False)
class Strings:
    """UTF-8 strings end to end. String i is `data[offsets[i]:offsets[i + 1]]`."""

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    @classmethod
    def of(cls, strings: Iterable[str]) -> Strings:
        encoded = [string.encode() for string in strings]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def slice(self, first: int, stop: int) -> Strings:
        offsets = self.offsets[first : stop + 1]
        return Strings(self.data[offsets[0] : offsets[-1]], offsets - offsets[0])


@dataclass(frozen=True, eq=False)
class Text:
    """The sentences as written, for examples. Spans are byte offsets within a node's sentence."""

    sentences: Strings
    sentence_ids: Strings
    span_start: NDArray[np.int32]
    span_end: NDArray[np.int32]


class Reading(NamedTuple):
    """What a summary should say about how a corpus was read."""

    formats: tuple[str, ...] = ()
    skipped: int = 0  # bad sentences
    problems: tuple[str, ...] = ()  # the first MAX_PROBLEMS of them, as "file:line: cause"
    duplicates: int = 0  # sentences that `dedupe` dropped
    stray_lines: int = 0  # ignored, as they stand between sentences and are no part of the format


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
    reading: Reading = Reading()  # noqa: RUF009 (a tuple is immutable)

    @property
    def sentence_count(self) -> int:
        return len(self.sentence_start) - 1

    @property
    def node_count(self) -> int:
        return len(self.labels)

    @property
    def edge_count(self) -> int:
        return int(np.count_nonzero(self.heads >= 0))

    def parents(self) -> NDArray[np.int64]:
        """Each node's head as a node of the corpus, not of its sentence; -1 for a root."""
        parents = np.repeat(self.sentence_start[:-1], np.diff(self.sentence_start))
        parents += self.heads
        parents[self.heads < 0] = -1
        return parents

    def slice(self, first_sentence: int, stop_sentence: int) -> Corpus:
        """These sentences, cut as a list would be. Label and document ids stay as they are."""
        chosen = range(self.sentence_count)[first_sentence:stop_sentence]
        first, stop = chosen.start, chosen.start + len(chosen)
        starts = self.sentence_start[first : stop + 1]
        nodes = np.s_[starts[0] : starts[-1]]
        text = self.text and Text(
            self.text.sentences.slice(first, stop),
            self.text.sentence_ids.slice(first, stop),
            self.text.span_start[nodes],
            self.text.span_end[nodes],
        )
        return replace(
            self,
            labels=self.labels[nodes],
            heads=self.heads[nodes],
            is_content=self.is_content[nodes],
            sentence_start=starts - starts[0],
            documents=self.documents[first:stop],
            text=text,
            reading=Reading(self.reading.formats),
        )
