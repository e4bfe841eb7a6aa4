"""A file of decisions. A save changes only its own cells, and replaces the file whole."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.dictionary.editing.keys import is_balanced
from colloc_fast.files.outputs import open_output
from colloc_fast.results.writing import FORMULA_STARTS

if TYPE_CHECKING:
    from colloc_fast.dictionary.editing.rewriting import Lines, Workbook

KEEP, DROP = "keep", "drop"
NEW_ENDINGS = (".csv", ".tsv", ".jsonl")  # of a table that a save can make
COLUMNS = ("decision", "text", "heading", "example", "source", "note", "query")

_CONTROLS = re.compile(r"[\0-\x1f]+")


class Decision(NamedTuple):
    """What an editor has said of a row. Any part may be empty."""

    decision: str = ""
    heading: str = ""
    example: str = ""  # with the collocation in 【 】
    source: str = ""
    note: str = ""

    @property
    def is_made(self) -> bool:
        """An example alone is no sign of an editor, since the spreadsheet comes with those."""
        return bool(self.decision or self.heading or self.note)


class Record(NamedTuple):
    query: str
    text: str  # the row's heading, as it was mined
    decision: Decision
    place: str  # to open a message about it


class Changed(CollocError):
    """Another tab or program came first."""


def tidy(text: str) -> str:
    """On one line, and without the apostrophe that keeps it from being a formula."""
    if text[:1] == "'" and text[1:].lstrip().startswith(FORMULA_STARTS):
        text = text[1:]
    return _CONTROLS.sub(" ", text).strip()


class DecisionTable:
    def __init__(self, path: str | os.PathLike[str], may_be_new: bool = False) -> None:
        self.path, self._ending = Path(path), Path(path).suffix.lower()
        self._content: bytes | None = None  # as it was last read or written
        self._file: Lines | Workbook | None = None
        self._may_be_new = may_be_new
        self.refresh()

    def refresh(self) -> bool:
        """Read the file again if it has changed, and say whether it had."""
        from colloc_fast.documents.tables import Table, read_table

        if (content := self._read()) == self._content:
            return False
        if self._content and not content:  # as it is for a moment, while some programs save it
            raise InputError(
                f"{self.path} has been emptied or removed; put it back, or start the server again"
            )
        table = Table(str(self.path), [], [])
        if content or not self._may_be_new:
            table = read_table(self.path, ("query", "decision"), COLUMNS[1:-1])
        self.records = _checked(_record(row.cells, row.place) for row in table.rows)
        self._table, self._cells = table, [row.cells for row in table.rows]
        self._content, self._file = content, None
        return True

    def prepare(self) -> Lines | Workbook:
        """Do once the slow part of a save. Raises an error if the file is one to read only."""
        from colloc_fast.dictionary.editing.rewriting import Lines, Workbook  # slow to import

        if self._file is None:
            columns = list(dict.fromkeys([*self._table.columns, *COLUMNS]))
            if self._ending == ".xlsx":
                self._file = Workbook.of(self._content or b"", self._table, columns)
            elif self._ending in NEW_ENDINGS:
                self._file = Lines.of(self._ending, columns, self._cells)
        if self._file is None:
            raise CollocError(
                f"{self.path} is only read; to edit, start the server with a second table after "
                "it, such as --decisions edits.csv"
            )
        return self._file

    def save(self, numbers: Collection[int], query: str, text: str, decision: Decision) -> None:
        """Give these records the decision, or else a new one. A failure changes nothing."""
        file, changed = self.prepare(), {}
        for at in numbers or [len(self._cells)]:
            old = self._cells[at] if numbers else {}
            new = ({} if numbers else {"query": query, "text": text}) | decision._asdict()
            file, changed[at] = file.changed(at, old, new), old | new
        content = file.content()
        with open_output(self.path) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
            if self._read() != self._content:
                raise Changed(f"{self.path} was being changed by another program; try again")
        self._content, self._file = content, file
        for at, cells in changed.items():
            self._cells[at : at + 1] = [cells]
            self.records[at : at + 1] = [_record(cells, f"{self._table.name}:{file.number(at)}")]

    def _read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except OSError as error:
            if self._may_be_new and isinstance(error, FileNotFoundError):
                return b""
            raise InputError(f"{self.path}: {error.strerror}") from None


def _record(cells: dict[str, str], place: str) -> Record:
    query, text = cells["query"], tidy(cells["text"])
    verdict, heading, example, source, note = (tidy(cells[name]) for name in Decision._fields)
    if (verdict := unicodedata.normalize("NFKC", verdict).lower()) not in (KEEP, DROP, ""):
        raise InputError(f"{place}: {verdict!r} is no decision; write keep or drop, or nothing")
    if verdict == KEEP and not example:  # in a table with all the columns
        example, source = (tidy(cells.get(name, "")) for name in ("example_1", "source_1"))
    decision = Decision(verdict, heading, example, source, note)
    if decision.is_made and not (query and is_balanced(query)):
        raise InputError(
            f"{place}: the row's query is {'not whole' if query else 'missing'}; "
            "copy it from a table that `colloc dictionary` wrote"
        )
    return Record(query, text if text != heading else "", decision, place)


def _checked(records: Iterable[Record]) -> list[Record]:
    found, first = list(records), dict[str, Record]()
    for record in found:
        if verdict := record.decision.decision:
            earlier = first.setdefault(record.query, record)
            if earlier.decision.decision != verdict:
                raise InputError(
                    f"{record.place}: this row says {verdict}, but {earlier.place} says "
                    f"{earlier.decision.decision} of the same query; delete one of them"
                )
    return found
