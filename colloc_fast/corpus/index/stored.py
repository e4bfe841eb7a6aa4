"""The columns of an index. Opening it costs nothing, and a subset reads only its own sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints
from colloc_fast.common.errors import InputError
from colloc_fast.corpus.columns import FIELDS, OFFSETS, Coded, Column, Strings
from colloc_fast.corpus.index._records import look_up, mark_posted, undo_differences
from colloc_fast.corpus.index.arrays import ArrayReader, OpenFile
from colloc_fast.corpus.index.layout import Packing, is_position, part_of
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.index.strings import StoredStrings
from colloc_fast.corpus.model import Corpus, ReadReport
from colloc_fast.corpus.store import Columns, Ids, Pairings, Subset, places_of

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
            offsets = self.arrays.read(f"{name}.offsets").astype(np.int64, copy=False)
            return self.checked(
                name, Strings(self.arrays.read(f"{name}.data").view(np.uint8), offsets)
            )
        if field.level == "sentence":
            return self.finished(name, self.arrays.read(name), self)
        width = self.packings[field.level].width
        cells = np.empty(self.arrays.entry(field.level).length // width, np.int32)
        for at in range(0, len(cells), RECORDS_AT_ONCE):
            records = self.arrays.read(field.level, at * width, (at + RECORDS_AT_ONCE) * width)
            self.look_up(name, records, cells[at : at + RECORDS_AT_ONCE])
        return self.finished(name, cells, self)

    def look_up(
        self, name: str, records: NDArray[np.uint8], cells: Ints, table: Ints | None = None
    ) -> None:
        """Fills in the column's cells, or those of another `table` like its own."""
        packing = self.packings[FIELDS[name].level]
        table = self.table(name) if table is None else table
        with self._fitting(name):
            look_up(records, packing.width, *packing.bits(part_of(name)), table, cells)

    def finished(self, name: str, cells: NDArray[Any], others: Columns) -> Column:
        """The checked column that has these numbers, among the columns of the same sentences."""
        field = FIELDS[name]
        column = Coded(cells, self.vocabulary(name)) if field.kind == "coded" else cells
        if field.level not in OFFSETS:
            return others.checked(name, column)
        offsets = cast("NDArray[np.int64]", others[OFFSETS[field.level]])
        if offsets[-1] != len(cells):
            raise self.error(name, "does not fit its sentences")
        if not is_position(name):  # its table is checked
            return cells.astype(np.uint8) if field.kind == "flag" else column
        if field.after:
            cells += others[field.after]
        else:
            undo_differences(cells, offsets, field.kind == "head")
        return others.checked(name, cells)

    def table(self, name: str) -> NDArray[np.int32]:
        """A column's value for each word or role."""
        if name not in self._tables:
            table = self.arrays.read(name).astype(np.int32, copy=False)
            if name in FIELDS and not is_position(name):
                limit = 2 if FIELDS[name].kind == "flag" else len(self.vocabulary(name))
                if len(table) and table.view(np.uint32).max() >= limit:
                    raise self.error(name, "has an id that is not there")
            self._tables[name] = table
        return self._tables[name]

    def vocabulary(self, name: str) -> Strings:
        if name not in self._vocabularies:
            self._vocabularies.setdefault(name, StoredStrings(self.arrays, name))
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
            words = places_of(Coded(self.table(name), self.vocabulary(name)), ids)
            starts, stops = self.arrays.bounds(f"{level}.starts", words)
            postings = self.arrays.ranges(f"{level}.postings", starts, stops)
            mark_posted(postings.view(np.uint8), stops - starts, found)
        return found.view(bool)

    def pairings(self, name: str, ids: Ids, other: str) -> Pairings:
        level = FIELDS[name].level
        with self._fitting(name):
            words = places_of(Coded(self.table(name), self.vocabulary(name)), ids)
            own, others, uses = (self.table(t)[words] for t in (name, other, f"{level}.uses"))
        return own, others, uses

    def extra(self, name: str, first: int = 0, stop: int | None = None) -> Any:
        name = f"extra.{name}"
        if f"{name}.data" in self.arrays.entries:
            return self.vocabulary(name)
        return self.arrays.read(name, first, stop) if name in self.arrays.entries else None

    def subset(self, sentences: Ids) -> Columns:
        return Sample(self, sentences)

    @contextmanager
    def _fitting(self, name: str) -> Iterator[None]:
        try:
            yield
        except IndexError:
            raise self.error(name, "has an id that is not there") from None


class Sample(Subset):
    """Some sentences, read from the file unless the whole column is in memory."""

    def __init__(self, whole: Stored, sentences: Ids) -> None:
        super().__init__(whole, sentences)
        self.stored = whole
        self._bounds: dict[str, NDArray[np.int64]] = {}
        self._records: dict[str, NDArray[np.uint8]] = {}

    def _make(self, name: str) -> Column:
        field, stored, chosen = FIELDS[name], self.stored, self._sentences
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
        cells = np.empty(self.buffered(OFFSETS[field.level])[-1], np.int32)
        stored.look_up(name, self.records(field.level), cells)
        return stored.finished(name, cells, self)

    def recoded(self, name: str, table: Coded) -> Ints:
        """Recoding the index's table spares a second pass."""
        stored, level = self.stored, FIELDS[name].level
        if name in self._made or name in stored._made or level not in OFFSETS:
            return super().recoded(name, table)
        known = table.values.cached(_recoded_tables)
        if (key := (stored.file, name, id(table.ids))) not in known:
            known[key] = table.ids, table.ids.take(stored.table(name))
        cells = np.empty(self.buffered(OFFSETS[level])[-1], np.int32)
        stored.look_up(name, self.records(level), cells, known[key][1])
        return cells

    def records(self, level: str) -> NDArray[np.uint8]:
        if level not in self._records:
            ranges = self._ranges(OFFSETS[level]) * self.stored.packings[level].width
            self._records[level] = self.stored.arrays.ranges(level, *ranges).view(np.uint8)
        return self._records[level]

    def _ranges(self, name: str) -> NDArray[np.int64]:
        if name not in self._bounds and name in self.stored._made:
            self._bounds[name] = self.stored.buffered(name)[np.add.outer([0, 1], self._sentences)]
        elif name not in self._bounds:
            self._bounds[name] = self.stored.arrays.bounds(name, self._sentences)
        return self._bounds[name]

    def _offsets(self, name: str) -> NDArray[np.int64]:
        starts, stops = self._ranges(name)
        return np.append(0, np.cumsum(stops - starts))


def _recoded_tables(values: Strings) -> dict[object, tuple[Ints, Ints]]:
    """They go when the vocabulary that they lead to does."""
    return {}
