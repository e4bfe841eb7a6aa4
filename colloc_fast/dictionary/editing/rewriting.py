"""A table's bytes, with a few rows changed, at little cost for the others."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from colloc_fast.common.errors import CollocError
from colloc_fast.results.writing import XLSX_CHARACTERS, inert

if TYPE_CHECKING:
    from colloc_fast.documents.tables import Table

Cells = Mapping[str, str]  # by column

_NEEDS_QUOTES = {".csv": re.compile('[",\r\n]'), ".tsv": re.compile('^"|[\t\r\n]')}
_NEGATIVE = re.compile(r"-[0-9.]+")
_ROW = re.compile(rb'<row\b[^>]*?\br="(\d+)"[^>]*?(?:/>|>.*?</row>)', re.DOTALL)
_UNPLACED = re.compile(rb'<(?:row|c)\b(?![^>]*\br=")')
_VALUE = re.compile(b"<v>|<is>")
# What XML cannot hold, and what Excel would take for its own way to write that.
_UNWRITABLE = re.compile("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Lines(NamedTuple):
    """CSV, TSV or JSON Lines."""

    ending: str
    columns: Sequence[str]
    lines: list[bytes]  # the header, and then each row

    @classmethod
    def of(cls, ending: str, columns: Sequence[str], rows: Sequence[Cells]) -> Lines:
        line = cls(ending, columns, [])._line
        header = line(dict(zip(columns, columns, strict=True)))
        # Excel reads UTF-8 only after a byte order mark.
        opening = {".csv": "\ufeff".encode() + header, ".tsv": header}.get(ending, b"")
        return cls(ending, columns, [opening, *map(line, rows)])

    def changed(self, at: int, old: Cells, new: Cells) -> Lines:
        """With these cells in a row, which may be one past the last."""
        lines = self.lines.copy()
        lines[at + 1 : at + 2] = [self._line({**old, **new})]
        return self._replace(lines=lines)

    def number(self, at: int) -> int:
        return at + 1 + bool(self.lines[0])

    def content(self) -> bytes:
        return b"".join(self.lines)

    def _line(self, cells: Cells) -> bytes:
        texts = [cells.get(column, "") for column in self.columns]
        if self.ending == ".jsonl":
            fields = dict(zip(self.columns, texts, strict=True))
            return (json.dumps(fields, ensure_ascii=False) + "\n").encode()
        is_csv, needs_quotes = self.ending == ".csv", _NEEDS_QUOTES[self.ending].search
        if is_csv:
            texts = [text if _NEGATIVE.fullmatch(text) else inert(text) for text in texts]
        quoted = ('"' + own.replace('"', '""') + '"' if needs_quotes(own) else own for own in texts)
        return (",".join(quoted) + "\r\n" if is_csv else "\t".join(quoted) + "\n").encode()


class Workbook(NamedTuple):
    """An .xlsx. A library would rewrite it slowly, and lose its charts and formulas' values."""

    rest: bytes  # an archive of every other part
    part: str  # the sheet's name in the archive
    ends: tuple[bytes, bytes]  # its XML before and after the rows
    rows: dict[int, bytes]  # by number
    numbers: list[int]  # of the header, and then of the table's rows
    columns: Sequence[str]

    @classmethod
    def of(cls, content: bytes, table: Table, columns: Sequence[str]) -> Workbook | None:
        """`columns` are the table's, and then those to add. None if it is laid out unusually."""
        try:
            with ZipFile(BytesIO(content)) as archive, ZipFile(rest := BytesIO(), "w") as others:
                sheet = archive.read(part := _sheet_part(archive, table.name))
                for member in archive.infolist():
                    if member.filename != part:
                        others.writestr(member, archive.read(member))
        except (BadZipFile, KeyError):
            return None
        found = list(_ROW.finditer(sheet))
        rows = {int(row[1]): row[0] for row in found}
        if not rows or _UNPLACED.search(sheet):
            return None
        # The sheet's extent is only a hint, and would be wrong once it grows.
        ends = (
            re.sub(rb"<dimension [^>]*/>", b"", sheet[: found[0].start()]),
            sheet[found[-1].end() :],
        )
        numbers = [row.number for row in table.rows]
        first = numbers[0] if numbers else math.inf
        header = max(number for number in rows if number < first and _VALUE.search(rows[number]))
        book = cls(rest.getvalue(), part, ends, rows, [header, *numbers], columns)
        if added := columns[len(table.columns) :]:
            rows[header] = book._row(header, dict(zip(added, added, strict=True)))
        return book

    def changed(self, at: int, old: Cells, new: Cells) -> Workbook:
        numbers = self.numbers + [self.numbers[-1] + 1] * (at + 1 == len(self.numbers))
        cells = {name: text for name, text in new.items() if text != old.get(name, "")}
        rows = self.rows | {numbers[at + 1]: self._row(numbers[at + 1], cells)}
        return self._replace(rows=rows, numbers=numbers)

    def number(self, at: int) -> int:
        return self.numbers[at + 1]

    def content(self) -> bytes:
        sheet = b"".join(
            [self.ends[0], *map(self.rows.__getitem__, sorted(self.rows)), self.ends[1]]
        )
        with ZipFile(stream := BytesIO(self.rest), "a") as archive:
            archive.writestr(self.part, sheet, ZIP_DEFLATED, 1)
        return stream.getvalue()

    def _is_merged(self, place: str) -> bool:
        from xlsxwriter.utility import xl_cell_to_rowcol

        row, column = xl_cell_to_rowcol(place)
        ranges = re.findall(r'<mergeCell ref="(\w+):(\w+)"', self.ends[1].decode())
        corners = (map(xl_cell_to_rowcol, own) for own in ranges)
        return any(a[0] <= row <= b[0] and a[1] <= column <= b[1] for a, b in corners)

    def _row(self, number: int, cells: Cells) -> bytes:
        from lxml import etree
        from xlsxwriter.utility import xl_col_to_name

        # A row's attributes may have prefixes, which the sheet declares.
        prefixes = b" ".join(dict.fromkeys(re.findall(rb'xmlns:\w+="[^"]*"', self.ends[0])))
        xml = self.rows.get(number, b'<row r="%d"/>' % number)
        row = etree.fromstring(b"<sheet %b>%b</sheet>" % (prefixes, xml))[0]
        row.attrib.pop("spans", "")
        for name, text in cells.items():
            place = f"{xl_col_to_name(self.columns.index(name))}{number}"
            if (cell := row.find(f"c[@r='{place}']")) is None:
                cell = etree.SubElement(row, "c", r=place)
            if cell.find("f") is not None or self._is_merged(place):
                raise CollocError(f"{place} is a formula or a merged cell; make it a plain one")
            if len(text) > XLSX_CHARACTERS:
                raise CollocError(f"a cell holds up to {XLSX_CHARACTERS:,} characters")
            cell[:] = []
            cell.set("t", "inlineStr")
            escaped = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            etree.SubElement(etree.SubElement(cell, "is"), "t").text = escaped
        row[:] = sorted(row, key=lambda cell: (len(cell.get("r", "")), cell.get("r", "")))
        return bytes(etree.tostring(row, encoding="utf-8"))


def _sheet_part(archive: ZipFile, label: str) -> str:
    """Of the sheet that ends the table's label or, if none does, the one that holds anything."""
    from lxml import etree

    links = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target").removeprefix("/xl/") for link in links}
    parts: dict[str, str] = {
        sheet.get("name"): "xl/" + targets[sheet.xpath("@*[local-name()='id']")[0]]
        for sheet in etree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        if sheet.get("state", "visible") == "visible"
    }
    named = [part for name, part in parts.items() if label.endswith(f":{name}")]
    return max(named or parts.values(), key=lambda part: len(_VALUE.findall(archive.read(part))))
