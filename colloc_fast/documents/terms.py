"""A user's list of terms: one on each line, or a spreadsheet's column."""

from __future__ import annotations

import os
from collections.abc import Iterable

from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import PathName, input_name, open_text

MAX_TERM = 200  # characters
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


def read_term_list(path: PathName) -> list[str]:
    """Of a spreadsheet with several columns, the one headed `term`."""
    if os.fspath(path).lower().endswith(_SPREADSHEETS):
        from colloc_fast.documents.tables import read_table

        name, columns, rows = read_table(path, needs_header=False)
        headed = (own for own in columns for row in rows[:1] if row.cells[own].lower() == "term")
        if not (column := next(headed, "")) and len(columns) > 1:
            raise InputError(f"{name} has several columns; give that of the terms the header term")
        cells = [(row.place, row.cells[column or columns[0]]) for row in rows[bool(column) :]]
    else:
        with open_text(path) as lines:
            cells = [(f"{input_name(path)}:{at}", line) for at, line in enumerate(lines, 1)]
    if not (terms := checked_terms(cells)):
        raise InputError(f"{input_name(path)} holds no terms; write one on each line")
    return terms


def checked_terms(cells: Iterable[tuple[str, str]]) -> list[str]:
    """The terms that are not blank. Each comes after its place."""
    terms = []
    for place, cell in cells:
        if len(term := cell.strip()) > MAX_TERM or "\t" in term:
            raise InputError(
                f"{place}: put one term on each line, of at most {MAX_TERM} characters "
                "and with no other columns"
            )
        terms.append(" ".join(term.split()))
    return list(filter(None, terms))
