"""Builds an index from a stream of corpora. Only the vocabularies and documents stay in memory."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import FIELDS, OFFSETS, Coded, Column, Strings
from colloc_fast.corpus.index._records import differences, pack, post
from colloc_fast.corpus.index.arrays import ArrayWriter, OpenFile
from colloc_fast.corpus.index.layout import ROLE, WORD, Packing, is_position, part_of
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.index.stored import stored_corpus
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.lemmas import printed
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Columns
from colloc_fast.corpus.tree_view import TreeView
from colloc_fast.files.inputs import PathName
from colloc_fast.files.outputs import check_output, is_device, naming_full_disk, open_output

NODES_AT_ONCE = 1 << 19
POSTING_BYTES_AT_ONCE = 1 << 27
_NARROW = ("|u1", "|i1", "<i2", "<i4", "<i8")

Extras: TypeAlias = Callable[[Corpus], Mapping[str, NDArray[Any]]]
_NewFile = Callable[[], IO[bytes]]


def write_index(corpus: Corpus, path: PathName, extras: Extras | None = None) -> None:
    """Saves the corpus as `colloc index` does, with its sketches and its dictionary.

    `extras` makes other arrays in their place, for `Columns.extra`.
    """
    check_output(Path(path), ())
    build_index(partial(pour, [corpus]), Path(path), extras)


def build_index(
    read: Callable[[Sink], Corpus],
    path: Path,
    extras: Extras | None = None,
    recipe: Callable[[Corpus], Recipe] = lambda _: Recipe(),
    jobs: int | None = None,
) -> Corpus:
    """`read` hands the sentences to a sink, and returns their documents, which this returns too.

    `extras` gets the indexed corpus, and makes the arrays that `Columns.extra` will give.
    """
    # The usual ones are made by later stages, which stand on this one, so it cannot import them.
    usual = import_module("colloc_fast.dictionary.model").arrays_to_store
    extras = extras or partial(usual, jobs=jobs, folder=scratch_folder(path))
    with ExitStack() as files:
        files.enter_context(naming_full_disk(path))
        builder = _Builder(_file_maker(path, files))
        documents = read(builder.add)  # first, as it may hold the old index open
        output = files.enter_context(open_output(path))
        stream: IO[bytes] = output
        if is_device(path):  # a pipe cannot be read back
            stream = files.enter_context(tempfile.NamedTemporaryFile())
        arrays = ArrayWriter(stream)
        contents = builder.write(arrays, documents) | {"recipe": recipe(documents)._asdict()}
        del builder
        stream.flush()
        with closing(OpenFile(open(stream.name, "rb"), str(path))) as file:
            made = extras(stored_corpus(file, contents | {"arrays": dict(arrays.entries)}))
        for name, array in made.items():
            arrays.write_whole(f"extra.{name}", array)
        arrays.finish(contents)
        if stream is not output:
            stream.seek(0)
            shutil.copyfileobj(stream, output)
    return documents


def scratch_index(read: Callable[[Sink], Corpus], near: Path, files: ExitStack) -> Corpus:
    """What `read` hands over, in a nameless index that lasts until `files` are closed."""
    new_file = _file_maker(near, files)
    arrays, builder = ArrayWriter(stream := new_file()), _Builder(new_file)
    documents = read(builder.add)
    contents = builder.write(arrays, documents) | {"arrays": arrays.entries, "recipe": {}}
    stream.flush()
    corpus = stored_corpus(OpenFile(stream, f"a temporary file beside {near}"), contents)
    return replace(corpus, reading=documents.reading)


def scratch_folder(near: Path) -> Path | None:
    """The usual temporary folder is often small, or in memory."""
    return None if is_device(near) else near.resolve().parent


def _file_maker(near: Path, files: ExitStack) -> _NewFile:
    # On Windows it has a name, which must be hidden from a reading of that folder.
    return lambda: files.enter_context(tempfile.TemporaryFile(prefix=".", dir=scratch_folder(near)))


class _Spool:
    """Arrays that wait in a nameless file."""

    def __init__(self, new_file: _NewFile, dtype: str) -> None:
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


class _Builder:
    """The index has the columns that all its parts have."""

    def __init__(self, new_file: _NewFile) -> None:
        self._new_file, self._names = new_file, list[str]()
        self._levels: dict[str, _Level] = {}
        self._strings: dict[str, tuple[_Spool, _Spool]] = {}

    def add(self, corpus: Corpus) -> None:
        if not self._names:
            self._start(list(corpus.columns))
        self._names = [name for name in self._names if name in corpus.columns]
        for part in corpus.slices(NODES_AT_ONCE):
            for level, records in self._levels.items():
                if OFFSETS[level] in self._names:
                    records.add(part)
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
        _write_coded(arrays, "document", documents.coded("document"))
        _write_strings(arrays, "metadata", documents.strings("metadata"))
        for name, (data, offsets) in self._strings.items():
            if name in self._names:
                arrays.write(f"{name}.data", "|u1", data)
                arrays.write(f"{name}.offsets", "<i8", offsets.as_offsets())
            data.file.close()
        names, packings = set(self._names), {}
        for level in list(self._levels):
            if OFFSETS[level] in self._names:
                packings[level], made = self._levels.pop(level).write(arrays, documents, names)
                names.update(made)
        return {
            "unit": documents.unit,
            "label": documents.label_kind,
            "columns": sorted(names),
            "packings": packings,
            "left_out": sorted(documents.reading.left_out - names),
        }


class _Level:
    """The nodes, or the tokens."""

    def __init__(self, level: str, names: list[str], new_file: _NewFile) -> None:
        self._level = level
        self._names = [[name for name in names if part_of(name) == part] for part in (WORD, ROLE)]
        self._values = {name: StringTable() for name in names if FIELDS[name].kind == "coded"}
        self._rows = [StringTable(), StringTable()]  # of the two tables, as bytes
        self._pairs, self._offsets = _Spool(new_file, "<i4"), _Spool(new_file, "<i8")

    def add(self, corpus: Corpus) -> None:
        offsets = corpus.numbers(OFFSETS[self._level])
        count = int(offsets[-1])
        ids = []
        for names, known in zip(self._names, self._rows, strict=True):
            rows = np.zeros((count, len(names)), np.int32)
            for at, name in enumerate(names):
                if name in corpus.columns:
                    rows[:, at] = self._cells(corpus, name, offsets)
            keys = Strings(rows.reshape(-1).view(np.uint8), np.arange(count + 1) * 4 * len(names))
            ids.append(known.add(keys, np.arange(count, dtype=np.int32)))
        self._pairs.append(np.column_stack(ids))
        self._offsets.append(offsets)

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

    def write(
        self, arrays: ArrayWriter, documents: Corpus, kept: set[str]
    ) -> tuple[Packing, list[str]]:
        """Returns its packing and its columns."""
        uses = [np.zeros(len(rows), np.int64) for rows in self._rows]
        packing = Packing.of(*map(len, uses))

        def records() -> Iterator[NDArray[np.uint8]]:
            for flat in self._pairs:
                for part, counts in enumerate(uses):
                    np.add.at(counts, flat[part::2], 1)
                yield pack(flat.reshape(-1, 2), *packing)

        arrays.write(OFFSETS[self._level], "<i8", self._offsets.as_offsets())
        arrays.write(self._level, "|u1", records())
        tables = _Tables(self._tables(kept), uses)
        self._write_postings(arrays, len(uses[WORD]))
        self._pairs.file.close()
        columns = printed(TreeView(documents.unit, documents.label_kind, tables)).columns
        for name, column in columns.items():
            if isinstance(column, Coded):
                _write_coded(arrays, name, column)
                arrays.write_whole(f"{name}.counts", _narrowed(tables.counted(name, column)))
            elif not isinstance(column, Strings):
                arrays.write_whole(name, _narrowed(column))
        return packing, list(columns)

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

    def _write_postings(self, arrays: ArrayWriter, words: int) -> None:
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
            walk(starts[first:stop] - starts[first], first, starts[stop] - starts[first])
            for first, stop in pairwise([*cuts, words])
        )
        arrays.write_whole(f"{self._level}.starts", _narrowed(starts))
        arrays.write(f"{self._level}.postings", "|u1", pieces)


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
    arrays.write_whole(name, _narrowed(column.ids))
    _write_strings(arrays, name, column.values)


def _write_strings(arrays: ArrayWriter, name: str, strings: Strings) -> None:
    arrays.write_whole(f"{name}.data", strings.data)
    arrays.write_whole(f"{name}.offsets", _narrowed(strings.offsets))


def _narrowed(array: NDArray[Any]) -> NDArray[Any]:
    least, most = array.min(initial=0), array.max(initial=0)
    return array.astype(
        next(t for t in _NARROW if np.iinfo(t).min <= least <= most <= np.iinfo(t).max)
    )
