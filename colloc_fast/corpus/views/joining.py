"""Joins a table of metadata to the documents that its rows name."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Protocol, cast

from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import InputError
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.views.metadata import listed_values, make_record, parse_record
from colloc_fast.files.inputs import PathName

if TYPE_CHECKING:
    from colloc_fast.documents.tables import Row, Table

_KEYS = ("document", "file", "id")
_ENDING = re.compile(r"\.[a-z][a-z\d]{0,7}$", re.IGNORECASE)  # not the .1 of a section 1.1


class Frame(Protocol):
    """Of pandas or Polars."""

    @property
    def columns(self) -> Any: ...


def _of_frame(frame: Any) -> Table:
    from colloc_fast.documents.tables import Row, Table

    def text(cell: object) -> str:
        if isinstance(cell, float) and cell.is_integer():  # pandas makes floats of years with a gap
            cell = int(cell)
        return "" if cell is None else unicodedata.normalize("NFC", str(cell)).strip()

    if hasattr(frame, "index"):  # pandas, whose index may hold the names
        if any(frame.index.names) or frame.index.dtype.kind not in "iu":
            frame = frame.reset_index()
        lines = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    else:
        lines = frame.iter_rows()
    columns = [name.lower() if name.lower() in _KEYS else name for name in map(text, frame.columns)]
    cells = (dict(zip(columns, map(text, line), strict=True)) for line in lines)
    rows = [Row(f"row {number}", number, own) for number, own in enumerate(cells)]
    return Table("the data frame", columns, rows)


def with_table(names: Strings, records: Strings, source: PathName | Frame) -> Strings:
    """The records with a table's fields. A document's own row overrules that of its file."""
    from colloc_fast.documents.tables import read_table

    is_path = isinstance(source, str | os.PathLike)
    table = read_table(cast(PathName, source), optional=_KEYS) if is_path else _of_frame(source)
    key = next((column for column in _KEYS if column in table.columns), table.columns[0])
    fields = [{k.lower(): v for k, v in parse_record(record).items()} for record in records]
    rows = _rows_by_name(table, key)
    found = _matches(names, fields, key, rows)
    if not any(found):
        raise InputError(
            f"{table.name}: its column {key!r} names no document or file; "
            f"the documents are: {listed_values(names)}"
        )
    used = {name for matched in found for name in matched}
    if unused := [f"{name!r} (row {row.number})" for name, row in rows.items() if name not in used]:
        count = counted(len(unused), "row names", "rows name")
        note(f"{table.name}: {count} no document or file: {listed_values(unused)}")
    if bare := [name for name, matched in zip(names, found, strict=True) if not matched]:
        count = counted(len(bare), "document has", "documents have")
        note(f"{table.name}: {count} no row: {listed_values(bare)}")
    added = {
        name: make_record((column, row.cells[column]) for column in table.columns if column != key)
        for name, row in rows.items()
    }
    return Strings.of(
        record + "".join(added[name] for name in matched)
        for record, matched in zip(records, found, strict=True)
    )


def _rows_by_name(table: Table, key: str) -> dict[str, Row]:
    """Rows of one name may add to each other, but not disagree."""
    rows: dict[str, Row] = {}
    for row in table.rows:
        name = " ".join(row.cells[key].split())
        first = rows.setdefault(name, row)
        for column, value in row.cells.items():
            if name and column != key and value and first.cells[column] not in ("", value):
                raise InputError(
                    f"{row.place}: {name} has the {column} {value!r} here, but "
                    f"{first.cells[column]!r} in row {first.number}; keep one"
                )
            first.cells[column] = first.cells[column] or value
    return rows


def _matches(
    names: Strings, fields: list[dict[str, str]], key: str, rows: Iterable[str]
) -> list[list[str]]:
    """For each document, the names of its rows, from the loosest."""
    listed = {name: [name] for name in rows if name}
    # If the documents have the key as a field, as a survey's rows have their ids, that decides.
    if key not in ("document", "file"):
        found = [listed.get(own.get(key.lower(), ""), []) for own in fields]
        if any(found):
            return found
    spellings = defaultdict(list)
    for name in listed:
        # A file is known by its own folder alone, so that is all that counts of a longer path.
        path = name.replace("\\", "/")
        for spelling in {path, "/".join(path.split("/")[-2:])}:
            spellings[spelling].append(name)
    exact = {name.replace("\\", "/") for name in names}
    found = []
    for name, own in zip(names, fields, strict=True):
        name, file = name.replace("\\", "/"), f"{own.get('folder', '')}/{own.get('file', '')}"
        ways = [*_short_names(file), *_short_names(name), own.get("id", "")]
        # A row that names one document exactly names no other loosely.
        found.append(
            [
                row
                for way in dict.fromkeys(ways)
                for row in spellings.get(way, ())
                if way in (name, own.get("file"), file) or row.replace("\\", "/") not in exact
            ]
        )
    return found


def _short_names(name: str) -> Iterator[str]:
    """The ways to name a document or a file, from the loosest."""
    folder, base = os.path.split(name)
    bases = [base]
    while (shorter := _ENDING.sub("", bases[0])) != bases[0]:
        bases.insert(0, shorter)
    yield from (*bases, *(f"{folder}/{base}" for base in bases if folder), name)
