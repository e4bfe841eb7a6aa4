"""Office files: which kind one is, and the rows of a spreadsheet."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from io import BytesIO
from itertools import chain
from typing import Any

from colloc_fast.common.errors import InputError
from colloc_fast.documents.fields import NoTextFieldError
from colloc_fast.documents.model import Record
from colloc_fast.documents.tables import table_records
from colloc_fast.files.archives import MAX_EXPANDED_BYTES

_NOTE_ROWS = 10
_SAVE_AS = "save it as .docx, .xlsx or PDF"


def is_spreadsheet(content: bytes, name: str) -> bool:
    """Whether a zip or OLE file is a spreadsheet and not a .docx. Any other kind is an error."""
    if not content.startswith(b"PK"):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(f"{name}: this Office file is encrypted; save it without a password")
        is_word = "WordDocument".encode("utf-16-le") in content
        if not is_word and "Workbook".encode("utf-16-le") in content:
            return True
        kind = "an old Word file (.doc)" if is_word else "an old Office file"
        raise InputError(f"{name}: this is {kind}; {_SAVE_AS}")
    with explained(f"{name}: "), zipfile.ZipFile(BytesIO(content)) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_EXPANDED_BYTES:
            raise InputError(f"{name}: it expands past the limit of {MAX_EXPANDED_BYTES >> 30} GB")
        parts = package.namelist()
        media_type = package.read("mimetype").decode() if "mimetype" in parts else ""
    folders = {part.partition("/")[0] for part in parts}
    if "word" in folders or "xl" in folders or "spreadsheet" in media_type:
        return "word" not in folders
    if kind := "PowerPoint" if "ppt" in folders else media_type[:80]:
        raise InputError(f"{name}: this kind of document ({kind}) is not read; {_SAVE_AS}")
    raise InputError(f"{name}: a zip archive is read only as a file on disk; save it first")


def spreadsheet_records(content: bytes, name: str, named: Sequence[str]) -> Iterator[Record]:
    """The rows of each visible sheet that has text. A sheet of figures beside them is no error."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    def rows_of(title: str) -> list[list[Any]]:
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        return sheet.to_python(skip_empty_area=False)  # so that rows keep their numbers

    with explained(f"{name}: "):
        book = CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = {
            sheet.name: rows
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and (rows := rows_of(sheet.name))
        }
    tables, errors = {}, []
    for title, rows in sheets.items():
        cells = enumerate(([_cell_text(cell) for cell in row] for row in rows), 1)
        try:
            tables[title] = list(
                table_records(cells, name, named, title if len(sheets) > 1 else "")
            )
        except NoTextFieldError as error:
            errors.append(error)
    if errors and not tables:
        raise errors[0]
    # A short single column beside a real table is a title page or a note on the data.
    wide = [title for title in tables if tables[title] and _width(sheets[title]) > 1]
    notes = [
        title for title in tables if 0 < len(tables[title]) <= _NOTE_ROWS and title not in wide
    ]
    if wide and notes and not named:
        first = tables[wide[0]][0]
        remark = f"the sheet {', '.join(notes)} is taken for notes and left out"
        tables[wide[0]][0] = first._replace(remark="; ".join(filter(None, (remark, first.remark))))
        tables = {title: tables[title] for title in tables if title not in notes}
    return chain.from_iterable(tables.values())


def _width(rows: list[list[Any]]) -> int:
    return max(sum(cell != "" for cell in row) for row in rows)


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)


@contextmanager
def explained(prefix: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, InputError):
        raise
    except Exception as error:  # zip, XML and each library have error classes of their own
        is_locked = "password" in str(error).lower()
        cause = "encrypted" if is_locked else f"truncated or damaged ({error})"
        raise InputError(f"{prefix}this Office file is {cause}; save it again") from None
