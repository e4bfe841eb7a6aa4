"""The small tables that come with a corpus: its documents' metadata, and classes of words."""

from __future__ import annotations

import csv
import json
import os
import re
import unicodedata
from collections.abc import Iterable
from itertools import dropwhile

from colloc_fast.common.errors import InputError
from colloc_fast.documents.tables import find_dialect
from colloc_fast.files.inputs import PathName, input_name, open_text

_TELLING_ROWS = 50


def read_table(path: PathName) -> list[list[str]]:
    """The rows of TSV, CSV, JSON Lines or an Excel sheet, from the first with two cells."""
    try:
        cells = _sheet(path) if os.fspath(path).lower().endswith(".xlsx") else _lines(path)
        rows = [[_text(cell) for cell in row] for row in cells]
    except (csv.Error, ValueError, AttributeError) as error:
        raise InputError(f"{input_name(path)}: this is not a table ({error})") from None
    if not (rows := [row for row in rows if any(row)]):
        raise InputError(f"{input_name(path)}: the table is empty")
    return list(dropwhile(lambda row: sum(map(bool, row)) < 2, rows)) or rows


def _sheet(path: PathName) -> Iterable[Iterable[object]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with open(path, "rb") as file:  # so that an error names it
            book = CalamineWorkbook.from_filelike(file)
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    except CalamineError as error:
        raise ValueError(error) from None


def _lines(path: PathName) -> Iterable[Iterable[object]]:
    with open_text(path) as file:
        lines = file.readlines()
    first = next(filter(str.strip, lines), "")
    if first.startswith("{"):
        records = [json.loads(line) for line in lines if line.strip()]
        header = list(dict.fromkeys(key for record in records for key in record))
        return [header, *([record.get(key) for key in header] for record in records)]
    dialect = find_dialect(lines[:_TELLING_ROWS])[0]
    rows = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    if dialect["delimiter"] == "\t" and len(set(map(len, rows))) == 1:
        # Plain TSV, in which a sentence may open a quotation that it never closes.
        return ([_unquoted(cell) for cell in row] for row in rows)
    return csv.reader(lines, strict=True, **dialect)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch('"(?:[^"]|"")*"', cell) else cell


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # Excel's 1950 comes as 1950.0
        cell = int(cell)
    return "" if cell is None else unicodedata.normalize("NFC", str(cell)).strip()
