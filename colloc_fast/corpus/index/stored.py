"""The columns of an index. Opening it costs nothing, and a subset reads only its own sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import InputError
from colloc_fast.corpus._check import are_strings
from colloc_fast.corpus.columns import FIELDS, OFFSETS, Coded, Column, Strings
from colloc_fast.corpus.index._records import look_up, mark_posted, undo_differences
from colloc_fast.corpus.index.arrays import ArrayReader, OpenFile
from colloc_fast.corpus.index.layout import Packing, is_position, part_of
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.model import Corpus, ReadReport
from colloc_fast.corpus.store import Columns, Ids, Subset, places_of

RECORDS_AT_ONCE = 1 << 16  # they stay in the processor's cache until they are looked up


def stored_corpus(file: OpenFile, contents: Mapping[str, Any]) -> Corpus:
    packings = {level: Packing(*map(int, p)) for level, p in contents["packings"].items()}
    columns = Stored(ArrayReader(file, contents["arrays"]), contents["columns"], packings)
    columns.recipe = Recipe(**contents["recipe"])
    left_out, options = frozenset(contents["left_out"]), columns.recipe.typed_options()
    reading = ReadReport(("index",), left_out=left_out, built_with=options)
    return Corpus(contents["unit"], contents["label"], columns, reading)


class InFile(Columns):
    """Those of an index of any version."""

    def __init__(self, file: OpenFile, names: Iterable[str]) -> None:
        super().__init__({}, names)
        self.file, self.recipe = file, Recipe()

    def error(self, name: str, fault: str) -> InputError:
        return self.file.damaged(f"{name} {fault}")


class Stored(InFile):
    def __init__(self, arrays: ArrayReader, names: list[str], packings: dict[str, Packing]) -> None:
        super().__init__(arrays.file, names)
        self.arrays, self.packings = arrays, packings
        self._vocabularies: dict[str, Strings] = {}
        self._tables: dict[str, NDArray[np.int32]] = {}

    def size(self, name: str) -> int:
        if name == "head":
            return self.arrays.entry("node").length // self.packings["node"].width
        return self.arrays.entry(name).length if name == "document" else super().size(name)

    def _make(self, name: str) -> Column:
        field = FIELDS[name]
        if field.kind == "strings":
            return self.checked(name, self._strings(name))
        if field.level == "sentence":
            return self.finished(name, self.arrays.read(name), self)
        width = self.packings[field.level].width
        cells = np.empty(self.arrays.entry(field.level).length // width, np.int32)
        for at in range(0, len(cells), RECORDS_AT_ONCE):
            records = self.arrays.read(field.level, at * width, (at + RECORDS_AT_ONCE) * width)
            self.look_up(name, records, cells[at : at + RECORDS_AT_ONCE])
        return self.finished(name, cells, self)

    def look_up(self, name: str, records: NDArray[np.uint8], cells: NDArray[np.int32]) -> None:
        packing = self.packings[FIELDS[name].level]
        with self._fitting(name):
            look_up(records, packing.width, *packing.bits(part_of(name)), self._table(name), cells)

    def finished(self, name: str, cells: NDArray[Any], others: Columns) -> Column:
        """The checked column that has these numbers, among the columns of the same sentences."""
        field = FIELDS[name]
        if field.level in OFFSETS and is_position(name):
            offsets = cast("NDArray[np.int64]", others[OFFSETS[field.level]])
            if offsets[-1] != len(cells):
                raise self.error(name, "does not fit its sentences")
            if field.after:
                cells += others[field.after]
            else:
                undo_differences(cells, offsets, field.kind == "head")
        column = Coded(cells, self.vocabulary(name)) if field.kind == "coded" else cells
        return others.checked(name, column)

    def _table(self, name: str) -> NDArray[np.int32]:
        if name not in self._tables:
            self._tables[name] = self.arrays.read(name).astype(np.int32, copy=False)
        return self._tables[name]

    def _strings(self, name: str) -> Strings:
        offsets = self.arrays.read(f"{name}.offsets").astype(np.int64, copy=False)
        return Strings(self.arrays.read(f"{name}.data").view(np.uint8), offsets)

    def vocabulary(self, name: str) -> Strings:
        if name not in self._vocabularies:
            if not are_strings(values := self._strings(name)):
                raise self.error(name, "holds a broken string")
            self._vocabularies.setdefault(name, values)
        return self._vocabularies[name]

    def frequencies(self, name: str) -> NDArray[np.int64]:
        if FIELDS[name].level not in OFFSETS:
            return super().frequencies(name)
        if len(counts := self.arrays.read(f"{name}.counts")) != len(self.vocabulary(name)):
            raise self.error(name, "has too few or too many counts")
        return counts.astype(np.int64)

    def holders(self, name: str, ids: Ids) -> NDArray[np.bool_] | None:
        if not FIELDS[name].is_lexical:
            return None
        level = FIELDS[name].level
        found = np.zeros(self.size("document"), np.uint8)
        with self._fitting(name):
            words = places_of(Coded(self._table(name), self.vocabulary(name)), ids)
            starts, stops = self.bounds(f"{level}.starts", words)
            postings = self.arrays.ranges(f"{level}.postings", starts, stops)
            mark_posted(postings.view(np.uint8), stops - starts, found)
        return found.view(bool)

    def bounds(self, name: str, chosen: Ids) -> NDArray[np.int64]:
        """The starts of some ranges in an array of offsets, and their stops."""
        return self.arrays.ranges(name, chosen, chosen + 2).astype(np.int64).reshape(-1, 2).T

    def extra(self, name: str, first: int = 0, stop: int | None = None) -> NDArray[Any] | None:
        name = f"extra.{name}"
        return self.arrays.read(name, first, stop) if name in self.arrays.entries else None

    def subset(self, sentences: Ids) -> Columns:
        return _Sample(self, sentences)

    @contextmanager
    def _fitting(self, name: str) -> Iterator[None]:
        try:
            yield
        except IndexError:
            raise self.error(name, "has an id that is not there") from None


class _Sample(Subset):
    """Some sentences, read from the file unless the whole column is in memory."""

    def __init__(self, whole: Stored, sentences: Ids) -> None:
        super().__init__(whole, sentences)
        self._stored = whole
        self._bounds: dict[str, NDArray[np.int64]] = {}
        self._records: dict[str, NDArray[np.uint8]] = {}

    def _make(self, name: str) -> Column:
        field, stored, chosen = FIELDS[name], self._stored, self._sentences
        if name in stored._made or field.level == "document":
            return super()._make(name)
        if field.kind == "offsets":
            return self.checked(name, self._offsets(name))
        if field.kind == "strings":
            offsets = self._offsets(f"{name}.offsets")
            data = stored.arrays.ranges(f"{name}.data", *self._ranges(f"{name}.offsets"))
            return self.checked(name, Strings(data.view(np.uint8), offsets))
        if field.level == "sentence":
            return stored.finished(name, stored.arrays.ranges(name, chosen, chosen + 1), self)
        width = stored.packings[field.level].width
        if field.level not in self._records:
            ranges = self._ranges(OFFSETS[field.level]) * width
            self._records[field.level] = stored.arrays.ranges(field.level, *ranges).view(np.uint8)
        cells = np.empty(len(self._records[field.level]) // width, np.int32)
        stored.look_up(name, self._records[field.level], cells)
        return stored.finished(name, cells, self)

    def _ranges(self, name: str) -> NDArray[np.int64]:
        if name not in self._bounds:
            self._bounds[name] = self._stored.bounds(name, self._sentences)
        return self._bounds[name]

    def _offsets(self, name: str) -> NDArray[np.int64]:
        starts, stops = self._ranges(name)
        return np.append(0, np.cumsum(stops - starts))
