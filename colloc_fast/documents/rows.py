"""Tables as documents: a record for each row that has text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from colloc_fast.common.console import first_few
from colloc_fast.documents.cells import Line, delimited_lines, filled, find_dialect, sheet_lines
from colloc_fast.documents.fields import (
    SAMPLE_ROWS,
    NoTextFieldError,
    choose_text_fields,
    is_prose,
)
from colloc_fast.documents.headers import NUMBER, TELLING_ROWS, header_rows, is_sure_header
from colloc_fast.documents.model import Kind, Record, broken
from colloc_fast.documents.paragraphs import CLOSED
from colloc_fast.documents.tables import TOO_WIDE, as_sheet, opening_lines

_MAX_NAME = 40  # characters in a header's cell, for a table that only its content tells
_NOTE_ROWS = _NAMED_ROWS = 10
_UNSPACED_DELIMITER = re.compile("[,;][^ ]")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def looks_like_table(opening: str) -> bool:
    """Whether rows of one width stand under short names. Commas in prose have a space after."""
    has_rows = opening.count("\n") + opening.count("\r") >= 2
    if not has_rows or ("\t" not in opening and not _UNSPACED_DELIMITER.search(opening)):
        return False  # most prose ends here, which matters for many tiny files
    delimiter, _, width, rows = find_dialect(opening)
    if width < 2 or sum(len(row) == width for row in rows) < max(3, 0.9 * len(rows) - 2):
        return False
    header = rows[header_rows(rows[:TELLING_ROWS]).start]
    # A Japanese clause or a speaker's words are no name, except in a table that has figures.
    has_figures = any(map(NUMBER.fullmatch, rows[-1]))
    are_names = all(
        len(cell) <= _MAX_NAME and not CLOSED.search(cell) and (has_figures or not is_prose(cell))
        for cell in header
    )
    is_spaced = delimiter != "\t" and any(cell.startswith(" ") for cell in header)
    # A note on a few tab-separated lines is better read as text than refused.
    has_prose = sum(any(map(is_prose, row)) for row in rows) >= len(rows) / 2
    return are_names and filled(header) > 1 and has_prose and not is_spaced


def delimited_records(
    opening: str, lines: Iterable[bytes], name: str, named: Sequence[str]
) -> Iterator[Record]:
    decoded = (line.decode(errors="surrogateescape") for line in lines)
    return _records(delimited_lines(opening, decoded, name), name, named)


def spreadsheet_records(content: bytes, name: str, named: Sequence[str]) -> list[Record]:
    """The rows of each visible sheet that has text. A sheet of figures beside them is no error."""
    sheets, hidden = sheet_lines(content, name)
    remarks = [f"the sheet {title} is hidden and left out" for title in hidden]
    tables, errors = {}, []
    for title, lines in sheets.items():
        try:
            tables[title] = list(_records(lines, name, named, title if len(sheets) > 1 else ""))
        except NoTextFieldError as error:
            errors.append(error)
            remarks.append(f"the sheet {title} has no text field and is left out")
    if errors and not tables:
        raise errors[0]
    # A short single column beside a real table is a title page or a note on the data.
    wide = [t for t in tables if tables[t] and any(filled(line.cells) > 1 for line in sheets[t])]
    for title in list(tables) if wide and not named else []:
        if len(tables[title]) <= _NOTE_ROWS and title not in wide:
            remarks.append(f"the sheet {title} is taken for notes and left out")
            del tables[title]
    records = list(chain.from_iterable(tables.values()))
    return [r._replace(remark=_joined(*remarks, r.remark)) for r in records[:1]] + records[1:]


def _records(
    lines: Iterable[Line], name: str, named: Sequence[str], title: str = ""
) -> Iterator[Record]:
    """`title` names the table among others in its file."""
    first, rest = opening_lines(lines)
    if not first:
        return
    sheet = as_sheet(first, rest, header_rows([line.cells for line in first], named))
    if not (sample := list(islice(sheet.body, SAMPLE_ROWS))):
        return
    label, columns = f":{title}" if title else "", sheet.columns
    numbered = {str(number): column for number, column in enumerate(columns, 1)}
    named = [field if field in columns else numbered.get(field, field) for field in named]
    text_fields, remark = choose_text_fields(list(map(sheet.cells, sample)), named, name + label)
    if not sheet.header:
        remark = _joined("the table seems to have no header", remark)
    elif not (named or is_sure_header(sheet.header[0].cells)):
        remark = _joined(f"row {sheet.header[0].number} is taken for the header", remark)
    remark = _joined(*sheet.left_out(), remark)
    places = [columns.index(field) for field in text_fields]
    # A comma that was not quoted moves the rest of a text here.
    unnamed = [
        at + 1 for at in places if sheet.header and columns[at + 1 : at + 2] == [str(at + 2)]
    ]
    last, textless, spilled = None, [], []
    for line in chain(sample, sheet.body):
        place, fields = f"{label}:{line.number}", sheet.cells(line)
        # A text that is merged over several rows was written once.
        if line.merged:
            fields |= {columns[at]: "" for at in places if at in line.merged}
        if sheet.is_too_wide(line) or (unnamed and _is_split(line, unnamed)):
            record = broken(name, place, TOO_WIDE)
        elif any(map(fields.get, text_fields)):
            content = _as_json({"sheet": title} | fields).encode(errors="surrogateescape")
            record = Record(
                Kind.ROW, name, place, content, is_part=True, text_fields=text_fields, remark=remark
            )
            remark = ""
            if unnamed and any(is_prose(fields[columns[at]]) for at in unnamed if at not in places):
                spilled.append(line.number)
        elif not any(map(is_prose, line.cells)):
            continue
        elif len(line.cells) <= min(places):
            record = broken(name, place, "the row has fewer cells than the header; mend it")
        else:
            textless.append(line.number)
            continue
        if last:
            yield last
        last = record
    if last:  # it was held back to carry what is known only now
        yield last._replace(
            remark=_joined(
                last.remark,
                _in_rows(
                    textless,
                    f"{' and '.join(text_fields)} is empty, so nothing is read",
                ),
                _in_rows(spilled, "words in a column without a name, after the text, are not read"),
            )
        )


def _is_split(line: Line, places: list[int]) -> bool:
    """Whether a comma with a space after it, as in prose, stands before one of these cells."""
    pairs = (line.cells[at - 1 : at + 1] for at in places if at < len(line.cells))
    return any(all(pair) and ", ".join(pair) in line.written for pair in pairs) and (
        line.written.count(", ") < line.written.count(",") or len(line.cells) == 2
    )


def _in_rows(numbers: list[int], fact: str) -> str:
    listed = first_few(numbers, _NAMED_ROWS)
    return listed and f"in row{'s' * (len(numbers) > 1)} {listed}, {fact}"


def _joined(*remarks: str) -> str:
    return "; ".join(filter(None, remarks))
