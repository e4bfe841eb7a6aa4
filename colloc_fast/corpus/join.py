"""Joins corpora end to end, with one vocabulary for each column and one list of documents."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from struct import calcsize
from typing import Any, Literal

from colloc_fast.common.errors import InputError
from colloc_fast.common.lazy import np
from colloc_fast.common.memory import zeroed
from colloc_fast.corpus._ranges import copy_bytes, copy_shifted, run_starts
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import FIELDS, Coded, Column, Field, Strings
from colloc_fast.corpus.lemmas import as_read, printed
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus, LabelKind, ReadReport, Unit
from colloc_fast.corpus.store import Columns, Overlay
from colloc_fast.corpus.strings import Buffer

Sink = Callable[[Corpus], None]
_Format = Literal["B", "i", "q"]


class _Column:
    """A growing array. Room not yet written takes no memory, so it grows in few, long steps."""

    def __init__(self, format: _Format) -> None:
        self._format, self._width = format, calcsize(format)
        self._room = memoryview(b"").cast(format)
        self._size = 0

    def grow(self, count: int) -> Buffer:
        """The new items, to be filled in."""
        written = self.whole()
        self._size += count
        if self._size >= len(self._room):
            room = min(self._size**2, 2 * self._size + (1 << 24))
            self._room = zeroed(room * self._width).cast(self._format)
            copy_bytes(written, self._room[: len(written)])
        return self._room[len(written) : self._size]

    def extend(self, values: Buffer) -> None:
        copy_bytes(values, self.grow(len(values)))

    def whole(self) -> Buffer:
        return self._room[: self._size]


class _Offsets:
    def __init__(self) -> None:
        self._column = _Column("q")
        self._column.grow(1)[0] = self._end = 0

    def extend(self, values: Buffer) -> None:
        copy_shifted(values[1:], self._column.grow(len(values) - 1), self._end)
        self._end += int(values[-1])

    def whole(self) -> Buffer:
        return self._column.whole()


class _Flags:
    """Ones are only counted until a zero comes: in S-expressions, every node is content."""

    def __init__(self) -> None:
        self._column = _Column("B")
        self._ones: int | None = 0

    def extend(self, values: Buffer) -> None:
        if self._ones is not None:
            if 0 not in bytes(values):
                self._ones += len(values)
                return
            self._column.extend(self.whole())
            self._ones = None
        self._column.extend(values)

    def whole(self) -> Buffer:
        return self._column.whole() if self._ones is None else memoryview(b"\1" * self._ones)


class _Strings:
    def __init__(self) -> None:
        self._data, self._offsets = _Column("B"), _Offsets()

    def extend(self, strings: Strings) -> None:
        data, offsets = strings.buffers
        self._data.extend(data)
        self._offsets.extend(offsets)

    def whole(self) -> Strings:
        return Strings(self._data.whole(), self._offsets.whole())


class _Coded:
    def __init__(self, values: StringTable) -> None:
        self._ids, self._values = _Column("i"), values

    def extend(self, column: Coded) -> Buffer:
        return self._values.add(column.values, column.ids, self._ids.grow(len(column.ids)))

    def whole(self) -> Coded:
        return Coded(self._ids.whole(), self._values.strings())


def _growing(field: Field) -> Any:
    if field.kind == "coded":
        return _Coded(StringTable())
    if field.kind in ("strings", "offsets"):
        return _Strings() if field.kind == "strings" else _Offsets()
    return _Flags() if field.kind == "flag" else _Column(field.format)


class Joiner:
    """Takes corpora one at a time, so that each can be freed. Equal names are one document.

    The result has the columns that they all have, except those to `omit`. With a `sink`, the
    sentences go there, and the result has only their documents.
    """

    def __init__(
        self, *, omit: Container[str] = (), dedupe: bool = False, sink: Sink | None = None
    ) -> None:
        self._omit, self._sink = omit, sink
        self._seen = StringTable() if dedupe else None
        self._kinds: tuple[Unit, LabelKind] | None = None
        self._columns: dict[str, Any] = {}
        self.document_names = StringTable()
        self._documents = _Coded(self.document_names)
        self._records: dict[int, str] = {}
        self._reading = ReadReport()

    def add(self, corpus: Corpus) -> None:
        corpus, kinds = as_read(corpus), (corpus.unit, corpus.label_kind)
        if self._kinds is None:
            self._kinds = kinds
            self._columns = {
                name: _growing(FIELDS[name])
                for name in corpus.columns
                if not (self._sink or name in self._omit or name in ("document", "metadata"))
            }
        if kinds != self._kinds:
            both = (" labelled by ".join(pair) for pair in (self._kinds, kinds))
            raise InputError("cannot join " + " with ".join(both))
        self._reading = _sum(self._reading, corpus.reading)
        if self._seen is not None:
            corpus = self._without_duplicates(corpus, self._seen)
        if self._sink:
            self._sink(corpus)
        for name in list(self._columns):
            if name in corpus.columns:
                self._columns[name].extend(corpus.columns.buffered(name))
            else:
                del self._columns[name]
        self._add_documents(corpus.columns.buffered("document"), corpus.strings("metadata"))

    def _add_documents(self, documents: Coded, records: Strings) -> None:
        ids = self._documents.extend(documents)
        for at in run_starts(ids):
            self._records[ids[at]] = records[documents.ids[at]] or self._records.get(ids[at], "")

    def _without_duplicates(self, corpus: Corpus, seen: StringTable) -> Corpus:
        keys, latest = sentence_keys(corpus), len(seen) - 1
        ids = seen.add(keys, np.arange(len(keys), dtype=np.int32))
        # Ids are given in order, so a new sentence is one whose id tops all before it.
        is_new = np.diff(np.maximum.accumulate(np.append([latest], ids))) > 0
        self._reading = _sum(self._reading, ReadReport(duplicates=len(ids) - int(is_new.sum())))
        return corpus.select(is_new)

    def corpus(self) -> Corpus:
        if self._kinds is None:
            raise InputError("there is no corpus to join")
        growing = dict(self._columns)
        on_first_use = {name: growing.pop(name).whole for name in growing.keys() & {"is_content"}}
        columns: dict[str, Column] = {name: grown.whole() for name, grown in growing.items()}
        columns["document"] = self._documents.whole()
        columns["metadata"] = Strings.of(self._records.values())
        return printed(Corpus(*self._kinds, Overlay(Columns(columns), on_first_use), self._reading))


def concatenate(corpora: Iterable[Corpus], *, dedupe: bool = False) -> Corpus:
    """One corpus of them all, with the columns that all have. Unused values and documents go."""
    return pour(corpora, None, dedupe)


def pour(corpora: Iterable[Corpus], sink: Sink | None, dedupe: bool = False) -> Corpus:
    joiner = Joiner(dedupe=dedupe, sink=sink)
    for corpus in corpora:
        joiner.add(corpus)
    return joiner.corpus()


def sentence_keys(corpus: Corpus) -> Strings:
    """Bytes that are equal for duplicates, in any corpus: the text, or else the tree."""
    if corpus.unit != "nodes" and "text" in corpus.columns:
        return corpus.strings("text")
    # Each node's label and then its head, between bytes that UTF-8 lacks.
    heads = [b"\xff%d\xff" % head for head in range(-1, corpus.heads.max(initial=0) + 1)]
    parts = Strings.joined([corpus.vocabulary, Strings.of(heads)])
    ids = np.column_stack((corpus.labels, corpus.heads + 1 + len(corpus.vocabulary)))
    nodes = parts.take(ids.ravel())
    return Strings(nodes.data, nodes.offsets[2 * corpus.sentence_start])


def _sum(first: ReadReport, second: ReadReport) -> ReadReport:
    return ReadReport(
        tuple(dict.fromkeys(first.formats + second.formats)),
        first.skipped + second.skipped,
        (first.problems + second.problems)[:MAX_PROBLEMS],
        first.duplicates + second.duplicates,
        first.stray_lines + second.stray_lines,
        first.passed_over + second.passed_over,
        first.left_out | second.left_out,
        tuple(dict.fromkeys(first.built_with + second.built_with)),
    )
