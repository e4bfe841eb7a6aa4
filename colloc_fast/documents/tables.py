"""The one reader of tables: CSV, TSV, JSON Lines and spreadsheets, as rows under named columns."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from colloc_fast.common.console import note
from colloc_fast.common.errors import InputError
from colloc_fast.documents.cells import Line, delimited_lines, filled, sheet_lines
from colloc_fast.documents.fields import json_fields
from colloc_fast.documents.headers import TELLING_ROWS, column_names, header_rows, is_sure_header
from colloc_fast.files.inputs import PathName, decoded_text, input_name, read_chunks
from colloc_fast.files.streams import prefixed

OFFICE = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
TOO_WIDE = "the row has more cells than the header; quote its commas"


class Row(NamedTuple):
    place: str  # "words.csv:7", to open a message about it
    number: int  # its line in the file, or its row in the sheet
    cells: dict[str, str]  # by column


class Table(NamedTuple):
    name: str
    columns: list[str]
    rows: list[Row]


class Sheet(NamedTuple):
    """A table whose header has been found, and whose other lines may be still to come."""

    titles: list[Line]
    header: list[Line]
    columns: list[str]
    body: Iterator[Line]

    def cells(self, line: Line) -> dict[str, str]:
        cells = dict(zip_longest(self.columns, line.cells[: len(self.columns)], fillvalue=""))
        for at, text in line.merged.items():
            cells[self.columns[at]] = text.strip()
        return cells

    def is_too_wide(self, line: Line) -> bool:
        return any(line.cells[len(self.columns) :])

    def left_out(self) -> list[str]:
        """What the user should hear of the rows that are neither data nor the columns' names."""
        kinds = ("a title", self.titles), ("part of the header", self.header[1:])
        return [
            f"row {line.number} ({_opening(line)}) is taken for {kind}"
            for kind, lines in kinds
            for line in lines
        ]


def read_table(
    path: PathName,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    *,
    needs_header: bool = True,
) -> Table:
    """A whole table. Cells are exact, but for being trimmed and in NFC.

    The columns asked for are found in any order and case, and every row has a cell for each.
    With `needs_header=False`, only a row with two of their names is a header, and without one the
    columns are "1", "2" and so on. Of a workbook, the visible sheet that fits best is read.
    """
    name, asked = input_name(path), {column.lower(): column for column in (*required, *optional)}
    sheets = {
        label: sheet
        for label, lines in _sheets(path, name).items()
        if (sheet := _headed(lines, asked, needs_header))
    }
    if not sheets:
        raise InputError(f"{name}: the table is empty")

    def fit(label: str) -> tuple[int, bool]:
        columns = sheets[label].columns
        return sum(column.lower() in asked for column in columns), len(columns) > 1

    sheet = sheets[label := max(sheets, key=fit)]
    sheet = sheet._replace(columns=[asked.pop(each.lower(), each) for each in sheet.columns])
    if missing := [column for column in required if column not in sheet.columns]:
        raise InputError(
            f"{label}: the table has no column {' or '.join(missing)}; "
            f"its columns are: {', '.join(sheet.columns)}"
        )
    for remark in sheet.left_out() + ["only this sheet is read"] * (len(sheets) > 1):
        note(f"{label}: {remark}.")
    rows, absent = [], dict.fromkeys(asked.values(), "")
    for line in sheet.body:
        if sheet.is_too_wide(line):
            raise InputError(f"{label}:{line.number}: {TOO_WIDE}")
        cells = {key: unicodedata.normalize("NFC", text) for key, text in sheet.cells(line).items()}
        rows.append(Row(f"{label}:{line.number}", line.number, cells | absent))
    return Table(label, sheet.columns, rows)


def _sheets(path: PathName, name: str) -> dict[str, Iterable[Line]]:
    """The tables in a file, by what messages call them."""
    with closing(read_chunks(path)) as chunks:
        first = next(chunks, b"")
        if first.startswith(OFFICE):
            from colloc_fast.documents.office import is_spreadsheet

            if not is_spreadsheet(content := first + b"".join(chunks), name):
                raise InputError(f"{name}: this is not a table; save it as CSV or .xlsx")
            sheets = sheet_lines(content, name)[0]
            return {name + f":{title}" * (len(sheets) > 1): sheets[title] for title in sheets}
        with decoded_text(prefixed(first, chunks), name) as file:
            lines = file.readlines()
    opening = "".join(lines[: 4 * TELLING_ROWS])
    is_json = opening.lstrip().startswith("{")
    return {name: _json_lines(lines, name) if is_json else delimited_lines(opening, lines, name)}


def _json_lines(lines: list[str], name: str) -> list[Line]:
    objects = {}
    for number, line in enumerate(lines, 1):
        try:
            objects[number] = json_fields(line) if line.strip() else {}
        except InputError as error:
            raise InputError(f"{name}:{number}: {error}") from None
    header = list(dict.fromkeys(key for fields in objects.values() for key in fields))
    rows = (Line(at, [fields.get(key, "") for key in header]) for at, fields in objects.items())
    return [Line(0, header), *rows]


def _headed(lines: Iterable[Line], asked: Collection[str], needs_header: bool) -> Sheet | None:
    first, rest = opening_lines(lines)
    if not first:
        return None
    rows = [line.cells for line in first]
    # One name alone may be a value.
    is_named = any(sum(cell.lower() in asked for cell in row) > 1 for row in rows)
    if is_named or needs_header:
        found = header_rows(rows, asked if is_named else ())
        return as_sheet(first, rest, found or range(found.start, found.start + 1))
    start = next((at for at, row in enumerate(rows) if filled(row) > 1), 0)
    return as_sheet(first, rest, range(start, start))


def opening_lines(lines: Iterable[Line]) -> tuple[list[Line], Iterator[Line]]:
    """The first lines that hold anything, and the rest, with their cells trimmed."""
    rest = filter(_trimmed, lines)
    return list(islice(rest, TELLING_ROWS)), rest


def _trimmed(line: Line) -> bool:
    """Trims the cells in place, and says whether anything is left."""
    line.cells[:] = map(str.strip, line.cells)
    return any(line.cells)


def as_sheet(first: list[Line], rest: Iterator[Line], place: range) -> Sheet:
    """`place` is the header's among the first lines."""
    titles, header, body = (
        first[: place.start],
        first[place.start : place.stop],
        first[place.stop :],
    )
    columns = column_names(header, max(len(line.cells) for line in header or body))
    # Exports that were joined repeat it. A lone word that recurs may be an answer.
    repeats = [line.cells for line in header if is_sure_header(line.cells)]
    lines = (line for line in chain(body, rest) if line.cells not in repeats)
    return Sheet([line for line in titles if line.cells[0] != "sep="], header, columns, lines)


def _opening(line: Line) -> str:
    text = " ".join(", ".join(filter(None, line.cells)).encode(errors="replace").decode().split())
    return text if len(text) <= 40 else f"{text[:39]}…"
