"""Joins corpora end to end, with one vocabulary and one list of documents."""

from __future__ import annotations

import mmap
import os
import weakref
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import InputError
from colloc_fast.common.memory import zeroed
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus, Reading, Strings, Text

Number = TypeVar("Number", bound=np.integer[Any])


class _Column(Generic[Number]):
    """A growing array. Room not yet written takes no memory, so it grows in few, long steps."""

    def __init__(self, dtype: type[Number]) -> None:
        self._room: NDArray[Number] = np.empty(0, dtype)
        self._size = 0

    def grow(self, count: int) -> NDArray[Number]:
        """The new items, to be filled in."""
        written = self.array()
        self._size += count
        if self._size > len(self._room):
            room = min(self._size**2, 2 * self._size + (1 << 24))
            self._room = np.frombuffer(zeroed(room * written.itemsize), written.dtype)
            self._room[: len(written)] = written
        return self._room[len(written) : self._size]

    def extend(self, values: NDArray[Number]) -> None:
        self.grow(len(values))[:] = values

    def array(self) -> NDArray[Number]:
        return self._room[: self._size]


class _SpooledColumn(_Column[Number]):
    """One that grows in a nameless file. Only the latest items are in memory."""

    def __init__(self, dtype: type[Number], folder: Path) -> None:
        import tempfile

        super().__init__(dtype)
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def grow(self, count: int) -> NDArray[Number]:
        self._file.write(self._room.data)
        self._room = np.empty(count, self._room.dtype)
        return self._room

    def array(self) -> NDArray[Number]:
        self.grow(0)
        return np.frombuffer(map_file(self._file), self._room.dtype)


def map_file(file: IO[bytes]) -> memoryview:
    """The file's bytes, read-only. They stay valid once it is closed."""
    if not file.seek(0, os.SEEK_END):  # mmap refuses an empty file
        return memoryview(b"")
    file.flush()
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def _column(dtype: type[Number], spool: Path | None) -> _Column[Number]:
    return _Column(dtype) if spool is None else _SpooledColumn(dtype, spool)


class _Offsets:
    def __init__(self, spool: Path | None) -> None:
        self._column = _column(np.int64, spool)
        self._column.extend(np.zeros(1, np.int64))
        self._end = 0

    def extend(self, values: NDArray[np.int64]) -> None:
        self._column.extend(values[1:] + self._end)
        self._end += int(values[-1])

    def array(self) -> NDArray[np.int64]:
        return self._column.array()


class _StringColumn:
    def __init__(self, spool: Path | None) -> None:
        self._data, self._offsets = _column(np.uint8, spool), _Offsets(spool)

    def extend(self, strings: Strings) -> None:
        self._data.extend(strings.data)
        self._offsets.extend(strings.offsets)

    def strings(self) -> Strings:
        return Strings(self._data.array(), self._offsets.array())


class Joiner:
    """Takes corpora one at a time, so that each can be freed. Equal names are one document.

    With `spool`, a folder, only the vocabulary and the documents' names stay in memory.
    """

    def __init__(self, *, keep_text: bool, dedupe: bool = False, spool: Path | None = None) -> None:
        self._keep_text = keep_text
        self._seen = StringTable() if dedupe else None
        self._kinds: Corpus | None = None
        self._vocabulary, self.document_names = StringTable(), StringTable()
        self._labels, self._heads = _column(np.int32, spool), _column(np.int32, spool)
        self._is_content = _column(np.uint8, spool)
        self._sentence_start, self._documents = _Offsets(spool), _column(np.int32, spool)
        self._sentences, self._sentence_ids = _StringColumn(spool), _StringColumn(spool)
        self._span_start, self._span_end = _column(np.int32, spool), _column(np.int32, spool)
        self._reading = Reading()

    def add(self, corpus: Corpus) -> None:
        self._kinds = kinds = self._kinds or corpus.slice(0, 0)
        if (kinds.unit, kinds.label_kind) != (corpus.unit, corpus.label_kind):
            raise InputError(
                f"cannot join {kinds.unit} labelled by {kinds.label_kind} "
                f"with {corpus.unit} labelled by {corpus.label_kind}"
            )
        if self._seen is not None:
            corpus = self._without_duplicates(corpus, self._seen)
        self._reading = _sum(self._reading, corpus.reading)
        self._vocabulary.add(corpus.vocabulary, corpus.labels, self._labels.grow(corpus.node_count))
        self._heads.extend(corpus.heads)
        self._is_content.extend(corpus.is_content)
        self._sentence_start.extend(corpus.sentence_start)
        self._documents.extend(self.document_names.add(corpus.document_names, corpus.documents))
        self._keep_text &= corpus.text is not None
        if self._keep_text and corpus.text:
            self._sentences.extend(corpus.text.sentences)
            self._sentence_ids.extend(corpus.text.sentence_ids)
            self._span_start.extend(corpus.text.span_start)
            self._span_end.extend(corpus.text.span_end)

    def _without_duplicates(self, corpus: Corpus, seen: StringTable) -> Corpus:
        if corpus.text and corpus.unit != "nodes":
            keys = corpus.text.sentences
        else:  # S-expressions have no wording but their trees
            labels = self._vocabulary.add(corpus.vocabulary, corpus.labels)
            nodes = np.column_stack((labels, corpus.heads))
            keys = Strings(nodes.view(np.uint8).ravel(), corpus.sentence_start * nodes[:1].nbytes)
        latest = len(seen) - 1
        ids = seen.add(keys, np.arange(len(keys), dtype=np.int32))
        # Ids are given in order, so a new sentence is one whose id tops all before it.
        is_new = np.diff(np.maximum.accumulate(np.append(latest, ids))) > 0
        duplicates = corpus.reading.duplicates + len(ids) - int(is_new.sum())
        return replace(
            select_sentences(corpus, is_new), reading=corpus.reading._replace(duplicates=duplicates)
        )

    def corpus(self) -> Corpus:
        if self._kinds is None:
            raise InputError("there is no corpus to join")
        text = Text(
            self._sentences.strings(),
            self._sentence_ids.strings(),
            self._span_start.array(),
            self._span_end.array(),
        )
        return Corpus(
            self._kinds.unit,
            self._kinds.label_kind,
            self._vocabulary.strings(),
            self._labels.array(),
            self._heads.array(),
            self._is_content.array(),
            self._sentence_start.array(),
            self._documents.array(),
            self.document_names.strings(),
            text if self._keep_text else None,
            self._reading,
        )


def concatenate(corpora: Iterable[Corpus]) -> Corpus:
    """One corpus of them all, with text if all have it. Unused labels and documents go."""
    joiner = Joiner(keep_text=True)
    for corpus in corpora:
        joiner.add(corpus)
    return joiner.corpus()


def _sum(first: Reading, second: Reading) -> Reading:
    return Reading(
        tuple(dict.fromkeys(first.formats + second.formats)),
        first.skipped + second.skipped,
        (first.problems + second.problems)[:MAX_PROBLEMS],
        first.duplicates + second.duplicates,
        first.stray_lines + second.stray_lines,
    )


def select_sentences(corpus: Corpus, chosen: NDArray[np.bool_]) -> Corpus:
    if chosen.all():
        return corpus
    nodes, sentence_start = _select_ranges(corpus.sentence_start, chosen)
    text = corpus.text and Text(
        _select_strings(corpus.text.sentences, chosen),
        _select_strings(corpus.text.sentence_ids, chosen),
        corpus.text.span_start[nodes],
        corpus.text.span_end[nodes],
    )
    return replace(
        corpus,
        labels=corpus.labels[nodes],
        heads=corpus.heads[nodes],
        is_content=corpus.is_content[nodes],
        sentence_start=sentence_start,
        documents=corpus.documents[chosen],
        text=text,
    )


def _select_strings(strings: Strings, chosen: NDArray[np.bool_]) -> Strings:
    kept, offsets = _select_ranges(strings.offsets, chosen)
    return Strings(strings.data[kept], offsets)


def _select_ranges(
    offsets: NDArray[np.int64], chosen: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """Which items the chosen ranges hold, and the ranges' offsets among those items."""
    sizes = np.diff(offsets)
    return np.repeat(chosen, sizes), np.append(0, np.cumsum(sizes[chosen]))
