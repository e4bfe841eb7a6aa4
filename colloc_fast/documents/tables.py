"""CSV, TSV and spreadsheets: a record for each row that has text."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from colloc_fast.common.errors import InputError
from colloc_fast.documents.fields import SAMPLE_ROWS, choose_text_fields, is_prose
from colloc_fast.documents.model import MAX_RECORD_BYTES, Kind, Record, broken
from colloc_fast.documents.paragraphs import CLOSED
from colloc_fast.documents.text import plain_characters

Row = tuple[int, list[str]]  # its line, and its cells

_TELLING_ROWS = 50
_MAX_NAME = 40  # characters in a header's cell, for a table that only its content tells
_UNSPACED_DELIMITER = re.compile("[,;][^ ]")
_NUMBER = re.compile(r"[\d.,:/ T-]*\d")


def looks_like_table(opening: str) -> bool:
    """Whether rows of one width stand under short names. Commas in prose have a space after."""
    has_rows = opening.count("\n") + opening.count("\r") >= 2
    if not has_rows or ("\t" not in opening and not _UNSPACED_DELIMITER.search(opening)):
        return False  # most prose ends here, which matters for many tiny files
    lines = _first_lines(opening)
    dialect, rows = find_dialect(lines)
    width, agreeing = _commonest_width(rows)
    if width < 2 or agreeing < max(3, 0.9 * len(rows) - 2):
        return False
    header = rows[header_index(rows)]
    # A Japanese clause or a speaker's words are no name, except in a table that has figures.
    has_figures = any(map(_NUMBER.fullmatch, rows[-1]))
    are_names = all(
        len(cell) <= _MAX_NAME and not CLOSED.search(cell) and (has_figures or not is_prose(cell))
        for cell in header
    )
    is_spaced = dialect["delimiter"] != "\t" and any(cell.startswith(" ") for cell in header)
    # A note on a few tab-separated lines is better read as text than refused.
    has_prose = sum(any(map(is_prose, row)) for row in rows) >= len(rows) / 2
    return are_names and _filled(header) > 1 and has_prose and not is_spaced


def delimited_records(
    opening: str, lines: Iterable[bytes], name: str, named: Sequence[str]
) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))
    dialect, sample = find_dialect(_first_lines(opening))
    is_one_column = _commonest_width(sample)[0] < 2

    def rows() -> Iterator[Row]:
        decoded = (line.decode(errors="surrogateescape").lstrip("\ufeff") for line in lines)
        reader, start = csv.reader(decoded, strict=True, **dialect), 1
        try:
            for cells in reader:
                yield start, [dialect["delimiter"].join(cells)] if is_one_column else cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{name}:{start}: a quotation mark in this row is not closed or not doubled "
                f"({error}); mend it, or save the table again"
            ) from None

    return table_records(rows(), name, named)


def _first_lines(opening: str) -> list[str]:
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", opening[: 1 << 16])[: 4 * _TELLING_ROWS]


def find_dialect(lines: list[str]) -> tuple[dict[str, Any], list[list[str]]]:
    """The separator that gives most rows one width, with those rows."""
    found = []
    for delimiter in "\t;,|":
        dialect: dict[str, Any] = {"delimiter": delimiter}
        if delimiter == "\t" and any(re.search(r'(?:^|\t)"[^"\t]*"[^"\t\r\n]', x) for x in lines):
            dialect["quoting"] = csv.QUOTE_NONE  # most programs but spreadsheets quote nothing
        rows = list(filter(_filled, csv.reader(lines, **dialect)))
        width, agreeing = _commonest_width(rows)
        found.append(
            ((agreeing if width > 1 else 0, delimiter == "," and width < 2), dialect, rows)
        )
    _, dialect, rows = max(found, key=lambda candidate: candidate[0])
    return dialect, rows


def _commonest_width(rows: list[list[str]]) -> tuple[int, int]:
    widths = Counter(map(len, rows))
    return max(widths.items(), key=lambda item: (item[1], item[0]), default=(0, 0))


def table_records(
    rows: Iterable[Row], name: str, named: Sequence[str], sheet: str = ""
) -> Iterator[Record]:
    """`sheet` names the table among others in its file."""
    rows = (row for row in rows if _filled(row[1]))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return
    del sample[: header_index([cells for _, cells in sample[:_TELLING_ROWS]])]
    header = sample.pop(0)[1] if _has_header([cells for _, cells in sample], named) else []
    if sample[1:] and sample[1][1][0].startswith('{"ImportId":'):
        del sample[:2]  # Qualtrics has two more rows of headers
    names = _field_names(header or [""] * max(len(cells) for _, cells in sample))
    if not sample:
        return
    label = f":{sheet}" if sheet else ""
    first_rows = [dict(zip(names, cells, strict=False)) for _, cells in sample]
    text_fields, remark = choose_text_fields(first_rows, named, name + label)
    for line, cells in chain(sample, rows):
        fields = dict(zip(names, map(str.strip, cells), strict=False))
        place = f"{label}:{line}"
        if _filled(cells[len(names) :]):
            yield broken(name, place, "the row has more cells than the header; quote its commas")
        elif cells != header and any(map(fields.get, text_fields)):
            row = json.dumps({"sheet": sheet} | fields, ensure_ascii=False)
            content = row.encode(errors="surrogateescape")
            yield Record(
                Kind.JSON,
                name,
                place,
                content,
                is_part=True,
                text_fields=text_fields,
                remark=remark,
            )
            remark = ""


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def header_index(rows: list[list[str]]) -> int:
    """The first row that is as full as most. Titles and notes above it are narrower."""
    usual = sorted(map(_filled, rows))[len(rows) * 2 // 3]
    # The column of row numbers that pandas and R write has no name.
    return next(
        index
        for index, row in enumerate(rows)
        if _filled(row) + (len(row) == usual and not row[0].strip()) >= usual
    )


def _has_header(rows: list[list[str]], named: Sequence[str]) -> bool:
    """A header's cells are unlike those below. They may well be sentences, as in a survey."""
    first = [cell.strip() for cell in rows[0]]
    if any(cell in named and not cell.isdigit() for cell in first):
        return True
    if _filled(first) == 1:
        return not "".join(first).endswith((".", "。", "!", "！"))
    others = [row for row in rows if row != rows[0]]
    recurs = any(a == b != "" for row in others for a, b in zip(first, row, strict=False))
    return not (recurs or _NUMBER.fullmatch(first[0]))


def _field_names(header: list[str]) -> list[str]:
    """A column without a name goes by its number, which also tells two of one name apart."""
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = " ".join(plain_characters(cell.encode(errors="replace").decode()).split())
        names.append(f"{name} {number}".strip() if not name or name in names else name)
    return names
