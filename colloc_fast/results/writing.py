"""Rows of results as TSV, JSON Lines, CSV, xlsx or an aligned table on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from colloc_fast.common.console import note, printable
from colloc_fast.common.errors import LimitError
from colloc_fast.files.outputs import is_device, open_output
from colloc_fast.results._tsv import tsv_lines

if TYPE_CHECKING:
    from xlsxwriter import Workbook

Cell = str | int | float
Rows = Iterable[Sequence[Cell]]

TERMINAL_ROWS = 30
TSV_BATCH = 256  # rows
XLSX_ROWS = 1_048_575  # below the header
XLSX_CHARACTERS = 32_767
# Japanese spreadsheets also take the full-width signs as the start of a formula.
FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Probability(float):
    """A cell that keeps significant digits where others keep decimals, as it may be tiny."""

    def __format__(self, spec: str) -> str:
        return super().__format__(spec.replace("f", "g"))


def table_format(output: Path | None) -> str:
    """The ending that names the output's format, or "terminal"."""
    if output is None:
        return "terminal" if sys.stdout.isatty() else ".tsv"
    return ".tsv" if is_device(output) else output.suffix.lower()


def write_table(columns: Sequence[str], rows: Rows, output: Path | None) -> None:
    """Write to the file, in the format that its ending names, or else to standard output."""
    form = table_format(output)
    with open_output(output) as stream:
        (_write_aligned if form == "terminal" else _WRITERS[form])(stream, columns, rows)


def table_bytes(columns: Sequence[str], rows: Rows, ending: str) -> bytes:
    """A file of that format, made without touching the disk."""
    stream = BytesIO()
    if ending == ".xlsx":
        from xlsxwriter import Workbook

        with Workbook(stream, {"in_memory": True}) as workbook:
            _fill_sheet(workbook, columns, rows)
    else:
        _WRITERS[ending](stream, columns, rows)
    return stream.getvalue()


def _rounded(row: Sequence[Cell]) -> list[Cell | None]:
    """NaN, a score that a row lacks, becomes an empty cell."""
    cells = (float(f"{cell:z.6f}") if isinstance(cell, float) else cell for cell in row)
    return [cell if cell == cell else None for cell in cells]


def _write_tsv(stream: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    stream.write(tsv_lines([columns]))
    rows = iter(rows)
    while lines := tsv_lines(islice(rows, TSV_BATCH)):
        stream.write(lines)


def _write_jsonl(stream: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    import json

    encode = json.JSONEncoder(ensure_ascii=False).encode
    for row in rows:
        stream.write((encode(dict(zip(columns, _rounded(row), strict=True))) + "\n").encode())


def _write_csv(stream: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    import codecs
    import csv

    # Excel reads UTF-8 only after a byte order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    writer.writerow(columns)
    writer.writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in _rounded(row)] for row in rows
    )


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) else text


def _write_xlsx(stream: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    from tempfile import TemporaryDirectory

    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    # A zip file whose disk filled up would complain again when collected, so it is made in memory.
    zipped = BytesIO()
    # The sheet waits beside the output, so that the disk which can fill up is the one we name.
    with TemporaryDirectory(".partial", ".", Path(stream.name).parent) as folder:
        workbook = Workbook(zipped, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        try:
            _fill_sheet(workbook, columns, rows)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in workbook.worksheets():
                sheet.row_data_fh.close()  # Windows cannot delete it while it is open
    stream.write(zipped.getbuffer())


def _fill_sheet(workbook: Workbook, columns: Sequence[str], rows: Rows) -> None:
    sheet = workbook.add_worksheet()
    sheet.write_row(0, 0, columns, workbook.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    number = 0
    for number, row in enumerate(rows, 1):
        if number > XLSX_ROWS:
            raise LimitError(f"a sheet holds {XLSX_ROWS:,} rows; write .tsv or .csv instead")
        for place, cell in enumerate(_rounded(row)):
            if cell is None:
                continue
            if not isinstance(cell, str):
                sheet.write_number(number, place, cell)
                continue
            if len(cell) > XLSX_CHARACTERS:
                raise LimitError(
                    f"row {number:,} has more text than a cell holds; write .tsv instead"
                )
            if number == 1:
                sheet.set_column(place, place, 36)
            sheet.write_string(number, place, cell)
    sheet.autofilter(0, 0, number, len(columns) - 1)


def _write_aligned(stream: BinaryIO, columns: Sequence[str], rows: Rows) -> None:
    from wcwidth import wcswidth

    top = list(islice(rows, TERMINAL_ROWS + 1))
    if not top:
        return
    lines = [
        [f"{cell:z.2f}" if isinstance(cell, float) else printable(str(cell)) for cell in row]
        for row in (columns, *top[:TERMINAL_ROWS])
    ]
    widths = [max(map(wcswidth, column)) for column in zip(*lines, strict=True)]
    shown = len(columns)
    # So as not to wrap, a table of phrases gives up its last columns, which matter least.
    while columns[0] == "text" and shown > 2 and sum(widths[:shown]) + 2 * shown > terminal_width():
        shown -= 1
    for line in lines:
        cells = []
        for text, width, sample in zip(line[:shown], widths, top[0], strict=False):
            padding = " " * (width - wcswidth(text))
            cells.append(text + padding if isinstance(sample, str) else padding + text)
        stream.write(("  ".join(cells).rstrip(" ") + "\n").encode(sys.stdout.encoding, "replace"))
    stream.flush()
    if len(top) > TERMINAL_ROWS:
        note(f"These are the top {TERMINAL_ROWS} rows. For all, add -o FILE.tsv or use a pipe.")
    if shown < len(columns):
        note(f"A file or a wider window also has: {', '.join(columns[shown:])}.")


def terminal_width() -> int:
    import shutil

    return shutil.get_terminal_size().columns


_WRITERS = {".tsv": _write_tsv, ".jsonl": _write_jsonl, ".csv": _write_csv, ".xlsx": _write_xlsx}
TABLE_ENDINGS = tuple(_WRITERS)
