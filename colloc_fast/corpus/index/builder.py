"""Turns a stream of corpora into the arrays of `layout.py`. Only vocabularies stay in memory."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import pairwise
from operator import call
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints
from colloc_fast.common.threads import meanwhile, ordered_map
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import FIELDS, OFFSETS, Coded, Column, Strings
from colloc_fast.corpus.index._records import differences, pack, post
from colloc_fast.corpus.index.arrays import ArrayWriter, OpenFile
from colloc_fast.corpus.index.layout import ROLE, WORD, Packing, is_position, part_of
from colloc_fast.corpus.index.stored import Sample
from colloc_fast.corpus.index.strings import write_strings
from colloc_fast.corpus.lemmas import printed
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Columns
from colloc_fast.corpus.tree_view import TreeView

NODES_AT_ONCE = 1 << 19
FEW_NODES = 1 << 16  # too few for threads to pay
POSTING_BYTES_AT_ONCE = 1 << 27

NewFile = Callable[[], IO[bytes]]


class _Spool:
    """Arrays that wait in a nameless file."""

    def __init__(self, new_file: NewFile, dtype: str) -> None:
        self.file, self._dtype, self._lengths = new_file(), dtype, list[int]()

    def append(self, array: NDArray[Any]) -> None:
        self.file.write(np.ascontiguousarray(array, self._dtype).data)
        self._lengths.append(array.size)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        self.file.seek(0)
        for length in self._lengths:
            yield np.frombuffer(
                self.file.read(length * np.dtype(self._dtype).itemsize), self._dtype
            )

    def as_offsets(self) -> Iterator[NDArray[np.int64]]:
        """Arrays of offsets from 0, as one."""
        yield (end := np.zeros(1, np.int64))
        for offsets in self:
            yield offsets[1:] + end
            end = end + offsets[-1]


class Builder:
    """The index has the columns that all its parts have."""

    def __init__(self, new_file: NewFile, jobs: int) -> None:
        self._new_file, self._jobs, self._names = new_file, jobs, list[str]()
        self._levels: dict[str, _Level] = {}
        self._strings: dict[str, tuple[_Spool, _Spool]] = {}

    def add(self, corpus: Corpus) -> None:
        if not self._names:
            self._start(list(corpus.columns))
        self._names = [name for name in self._names if name in corpus.columns]
        for part in corpus.slices(NODES_AT_ONCE):
            levels = (own for level, own in self._levels.items() if OFFSETS[level] in self._names)
            steps = [partial(own.add, part) for own in levels] + [partial(self._add_strings, part)]
            list(ordered_map(call, steps, self._jobs if part.node_count > FEW_NODES else 1))

    def _add_strings(self, part: Corpus) -> None:
        for name in self._strings.keys() & self._names:
            data, offsets = self._strings[name]
            data.append(part.strings(name).data)
            offsets.append(part.strings(name).offsets)

    def _start(self, names: list[str]) -> None:
        self._names = names
        for level, offsets in OFFSETS.items():
            if offsets in names:
                own = [name for name in names if FIELDS[name].level == level]
                self._levels[level] = _Level(level, own, self._new_file)
        for name in names:
            if FIELDS[name][:2] == ("sentence", "strings"):
                self._strings[name] = _Spool(self._new_file, "|u1"), _Spool(self._new_file, "<i8")

    def write(self, arrays: ArrayWriter, documents: Corpus) -> dict[str, Any]:
        """Returns what the table of contents should say."""
        names, packings, tables = set(self._names), {}, []
        for level in list(self._levels):
            if OFFSETS[level] in self._names:
                records = self._levels.pop(level)
                packings[level], uses = records.write(arrays)
                tables.append(
                    meanwhile(partial(records.tables, uses, documents, names), self._jobs)
                )
                records.write_postings(arrays, len(uses[WORD]))
        _write_coded(arrays, "document", documents.coded("document"))
        write_strings(arrays, "metadata", documents.strings("metadata"), False)
        for name, (data, offsets) in self._strings.items():
            if name in self._names:
                arrays.write(f"{name}.data", "|u1", data)
                arrays.write(f"{name}.offsets", "<i8", offsets.as_offsets())
            data.file.close()
        for name, column, counts in [own for made in tables for own in made()]:
            names.add(name)
            if isinstance(column, Coded):
                _write_coded(arrays, name, column)
                arrays.write_narrow(f"{name}.counts", counts)
            else:
                arrays.write_narrow(name, column)
        return {
            "unit": documents.unit,
            "label": documents.label_kind,
            "columns": sorted(names),
            "packings": packings,
            "left_out": sorted(documents.reading.left_out - names),
        }


class _Level:
    """The nodes, or the tokens."""

    def __init__(self, level: str, names: list[str], new_file: NewFile) -> None:
        self._level = level
        self._names = [[name for name in names if part_of(name) == part] for part in (WORD, ROLE)]
        self._values = {name: StringTable() for name in names if FIELDS[name].kind == "coded"}
        self._rows = [StringTable(), StringTable()]  # of the two tables, as bytes
        self._pairs, self._offsets = _Spool(new_file, "<i4"), _Spool(new_file, "<i8")
        self._copied: dict[tuple[OpenFile, int], Ints] = {}  # by its ids: ours, or ~ its own

    def add(self, corpus: Corpus) -> None:
        offsets = corpus.numbers(OFFSETS[self._level])
        ids = []
        for part, names in enumerate(self._names):
            origins = {
                name: corpus.columns.origin(name) for name in names if name in corpus.columns
            }
            sample = next(iter(origins.values()), [None])[0]
            if isinstance(sample, Sample) and all(own is sample for own, _ in origins.values()):
                ids.append(
                    self._copy(part, sample, {name: own[1] for name, own in origins.items()})
                )
            else:
                cells = {name: self._cells(corpus, name, offsets) for name in origins}
                ids.append(self._numbered(part, cells, int(offsets[-1])))
        self._pairs.append(np.column_stack(ids))
        self._offsets.append(offsets)

    def _numbered(self, part: int, cells: Mapping[str, Integers], count: int) -> Ints:
        """The words or the roles that have these values."""
        rows = np.zeros((count, len(names := self._names[part])), np.int32)
        for name, column in cells.items():
            rows[:, names.index(name)] = column
        keys = Strings(rows.reshape(-1).view(np.uint8), np.arange(count + 1) * 4 * len(names))
        return self._rows[part].add(keys, np.arange(count, dtype=np.int32))

    def _copy(self, part: int, sample: Sample, names: Mapping[str, str]) -> Ints:
        """Another index's records need only our ids, so each word or role is read just once."""
        stored, tables = sample.stored, {n: sample.stored.table(own) for n, own in names.items()}
        if (known := self._copied.get((stored.file, part))) is None:
            size = min(map(len, tables.values()))
            known = self._copied[stored.file, part] = ~np.arange(size, dtype=np.int32)
        ids = np.empty(sample.buffered(OFFSETS[self._level])[-1], np.int32)
        stored.look_up(next(iter(names.values())), sample.records(self._level), ids, known)
        if len(new := ~ids[places := np.flatnonzero(ids < 0)]):
            cells = {name: table[new] for name, table in tables.items()}
            for name in cells.keys() & self._values.keys():
                cells[name] = self._values[name].add(stored.vocabulary(names[name]), cells[name])
            ids[places] = known[new] = self._numbered(part, cells, len(new))
        return ids

    def _cells(self, corpus: Corpus, name: str, offsets: NDArray[np.int64]) -> NDArray[Any]:
        if name in self._values:
            ids, values = corpus.coded(name)
            return self._values[name].add(values, ids)
        numbers = corpus.numbers(name)
        if after := FIELDS[name].after:
            numbers = numbers - corpus.numbers(after)
        elif is_position(name):
            return differences(numbers, offsets, FIELDS[name].kind == "head")
        return numbers

    def write(self, arrays: ArrayWriter) -> tuple[Packing, list[NDArray[np.int64]]]:
        """Returns its packing, and the uses of each word and each role."""
        uses = [np.zeros(len(rows), np.int64) for rows in self._rows]
        packing = Packing.of(*map(len, uses))

        def records() -> Iterator[NDArray[np.uint8]]:
            for flat in self._pairs:
                for part, counts in enumerate(uses):
                    np.add.at(counts, flat[part::2], 1)
                yield pack(flat.reshape(-1, 2), *packing)

        arrays.write(OFFSETS[self._level], "<i8", self._offsets.as_offsets())
        arrays.write(self._level, "|u1", records())
        arrays.write_narrow(f"{self._level}.uses", uses[WORD])
        return packing, uses

    def tables(
        self, uses: list[NDArray[np.int64]], documents: Corpus, kept: set[str]
    ) -> list[tuple[str, Any, Any]]:
        """Each column's name and table and, if it is coded, its values' counts."""
        tables, found = _Tables(self._tables(kept), uses), []
        view = printed(TreeView(documents.unit, documents.label_kind, tables))
        for name, column in view.columns.items():
            if isinstance(column, Coded):
                _ = FIELDS[name].is_lexical and column.values.buckets
            found.append((name, column, isinstance(column, Coded) and tables.counted(name, column)))
        return found

    def _tables(self, kept: set[str]) -> dict[str, Column]:
        tables: dict[str, Column] = {}
        for names in self._names:
            known = self._rows.pop(0)
            rows = known.strings().data.view(np.int32).reshape(len(known), len(names))
            for name, cells in zip(names, rows.T, strict=True):
                values = self._values.pop(name, None)
                if name in kept:
                    tables[name] = cells if values is None else Coded(cells, values.strings())
        return tables

    def write_postings(self, arrays: ArrayWriter, words: int) -> None:
        def walk(ends: NDArray[np.int64], first: int, size: int) -> NDArray[Any]:
            lists, out = np.column_stack([np.zeros_like(ends), ends]), np.empty(size, np.uint8)
            sentences = 0
            for pairs, offsets in zip(self._pairs, self._offsets, strict=True):
                post(pairs.reshape(-1, 2), offsets, sentences, lists, first, out)
                sentences += len(offsets) - 1
            return out if size else lists[:, 1]

        starts = np.append(0, np.cumsum(walk(np.zeros(words, np.int64), 0, 0)))
        cuts = np.searchsorted(starts, np.arange(0, starts[-1], POSTING_BYTES_AT_ONCE)).tolist()
        pieces = (
            walk(starts[first:stop] - starts[first], first, size)
            for first, stop in pairwise([*cuts, words])
            if (size := starts[stop] - starts[first])  # one long list may span several cuts
        )
        arrays.write_narrow(f"{self._level}.starts", starts)
        arrays.write(f"{self._level}.postings", "|u1", pieces)
        self._pairs.file.close()


class _Tables(Columns):
    """Columns with an item for each word or role, which counts as often as that is used."""

    def __init__(self, tables: Mapping[str, Column], uses: list[NDArray[np.int64]]) -> None:
        super().__init__(tables)
        self._uses = uses

    def counted(self, name: str, table: Coded) -> NDArray[np.int64]:
        return np.bincount(table.ids, self._uses[part_of(name)], len(table.values)).astype(np.int64)

    def frequencies(self, name: str) -> NDArray[np.int64]:
        return self.counted(name, self.buffered(name))


def _write_coded(arrays: ArrayWriter, name: str, column: Coded) -> None:
    arrays.write_narrow(name, column.ids)
    write_strings(arrays, name, column.values, FIELDS[name].is_lexical)
