"""Delimited text and workbooks to lines of cells. What the lines mean is told in `headers.py`."""

from __future__ import annotations

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time
from functools import cache
from io import BytesIO
from itertools import chain, pairwise, product
from types import MappingProxyType
from typing import Any, NamedTuple

from colloc_fast.common.errors import InputError
from colloc_fast.documents.model import MAX_RECORD_BYTES

_TELLING_LINES = 200
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_QUOTED = re.compile('"(?:[^"]|""|(?!))*+"')
_BARE_QUOTATION = re.compile(r'(?:^|\t)"[^"\t]*"[^"\t\r\n]')


class Line(NamedTuple):
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]
    merged: Mapping[int, str] = MappingProxyType({})  # what its empty cells share with a neighbour
    written: str = ""  # in delimited text


class Dialect(NamedTuple):
    delimiter: str
    has_quoting: bool
    width: int  # of most rows
    rows: list[list[str]]  # the first ones


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def find_dialect(opening: str) -> Dialect:
    """The separator that gives most rows one width."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    lines = re.split(r"(?<=\n)|(?<=\r)(?!\n)", opening[: 1 << 16])[:_TELLING_LINES]
    found = []
    for delimiter in "\t;,|":
        # Most programs but spreadsheets quote nothing in TSV.
        has_quoting = delimiter != "\t" or not any(map(_BARE_QUOTATION.search, lines))
        reader = csv.reader(
            lines, delimiter=delimiter, quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
        )
        rows = [row for row in reader if filled(row)]
        widths = Counter(map(len, rows))
        agreeing, width = max(zip(widths.values(), widths, strict=True), default=(0, 0))
        # One column of sentences has commas too, but unevenly and with a space after.
        is_spaced = all(cell.startswith(" ") for row in rows for cell in row[1:])
        if delimiter != "\t" and is_spaced and len(widths) > 1:
            width = 1
        share = agreeing / len(rows) if width > 1 else 0
        rank = share, delimiter == ("\t" if share else ","), width
        found.append((rank, Dialect(delimiter, has_quoting, width, rows)))
    return max(found, key=lambda candidate: candidate[0])[1]


def delimited_lines(opening: str, lines: Iterable[str], name: str) -> Iterator[Line]:
    delimiter, has_quoting, width, _ = find_dialect(opening)
    # Files that were joined have a byte order mark each.
    lines = chain((line.lstrip("\ufeff") for line in lines), [""])
    numbered = enumerate(pairwise(lines), 1)
    for number, (line, following) in numbered:
        cells = line.rstrip("\r\n").split(delimiter)
        if not has_quoting or '"' not in line:
            pass
        elif delimiter == "\t" and len(cells) == width and _opens_row(following, width):
            # Plain TSV, in which a sentence may open a quotation that it never closes.
            cells = list(map(_unquoted, cells))
        else:
            onward = chain([line], (later for _, (later, _) in numbered))
            try:
                cells = next(csv.reader(onward, delimiter=delimiter, strict=True))
            except csv.Error as error:
                raise InputError(
                    f"{name}:{number}: a quotation mark in this row is not closed or not doubled "
                    f"({error}); mend it, or save the table again"
                ) from None
        yield Line(number, cells if width > 1 else [delimiter.join(cells)], written=line)


def _opens_row(line: str, width: int) -> bool:
    return not line or line.count("\t") == width - 1


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def sheet_lines(content: bytes, name: str) -> tuple[dict[str, list[Line]], list[str]]:
    """The visible sheets that hold anything, and the titles of the hidden ones."""
    from python_calamine import CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

    from colloc_fast.documents.office import explained

    spanned = cache(lambda: _spanned_cells(content))

    def lines_of(title: str) -> list[Line]:
        try:
            sheet = book.get_sheet_by_name(title, load_merged_cells=True)
            ranges = sheet.merged_cell_ranges
        except MergedCellsNotSupported:  # in ODS
            sheet, ranges = (
                book.get_sheet_by_name(title, load_merged_cells=False),
                spanned().get(title, []),
            )
        return _merged(sheet.to_python(skip_empty_area=False), ranges)

    with explained(f"{name}: "):
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        shown = {one.name: one.visible == SheetVisibleEnum.Visible for one in book.sheets_metadata}
        sheets = {title: lines for title in shown if shown[title] and (lines := lines_of(title))}
    return sheets, [title for title in shown if not shown[title]]


def _spanned_cells(content: bytes) -> dict[str, list[tuple[tuple[int, int], tuple[int, int]]]]:
    """The first and last of each range of merged cells in an ODS file, by sheet."""
    from zipfile import ZipFile

    from lxml import etree

    def count(element: Any, what: str) -> int:
        return int(element.get(f"{_ODS}number-{what}", 1))

    if not content.startswith(b"PK"):
        return {}
    with ZipFile(BytesIO(content)) as package:
        markup = package.read("content.xml") if "content.xml" in package.namelist() else b""
    if b"-spanned=" not in markup:
        return {}
    ranges = defaultdict(list)
    for sheet in etree.fromstring(markup, etree.XMLParser(resolve_entities=False)).iter(
        f"{_ODS}table"
    ):
        top = 0
        for row in sheet.iter(f"{_ODS}table-row"):
            left = 0
            for cell in row.iterchildren("*"):
                last = (
                    top + count(cell, "rows-spanned") - 1,
                    left + count(cell, "columns-spanned") - 1,
                )
                if last != (top, left):
                    ranges[sheet.get(f"{_ODS}name")].append(((top, left), last))
                left += count(cell, "columns-repeated")
            top += count(row, "rows-repeated")
    return ranges


def _merged(values: list[list[Any]], ranges: Iterable[Sequence[tuple[int, int]]]) -> list[Line]:
    rows = [list(map(_cell_text, row)) for row in values]
    merged: dict[int, dict[int, str]] = defaultdict(dict)
    for (top, left), (bottom, right) in ranges:
        down = range(top, min(bottom + 1, len(rows)))
        across = range(left, min(right + 1, len(rows[0]) if rows else 0))
        for row, column in list(product(down, across))[1:]:
            rows[row][column], merged[row][column] = "", rows[top][left]
    return [Line(at + 1, cells, merged[at]) for at, cells in enumerate(rows) if filled(cells)]


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # Excel's 1950 comes as 1950.0
        value = int(value)
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)
