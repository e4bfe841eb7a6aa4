"""What a view gives: a page of data, and the table that holds all its rows in the same order."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import itemgetter
from typing import Any, NamedTuple

from colloc_fast.results.frames import Table, Tabular


class Answer(NamedTuple):
    data: dict[str, Any]
    table: Callable[[], Tabular] | None = None  # for a spreadsheet


def records(rows: Iterable[Any]) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows]


def listing(rows: Table[Any], page: slice) -> dict[str, Any]:
    return {"rows": records(rows[page]), "total": len(rows), "why_empty": rows.why_empty}


def like(table: Table[Any], rows: Iterable[Any]) -> Table[Any]:
    """A table of the same kind, with these rows."""
    other = table[:0]
    other.extend(rows)
    return other


def led_by(table: Tabular, *names: str) -> Table[Any]:
    """With these columns first."""
    columns = [*names, *(name for name in table.columns if name not in names)]
    return Table(map(itemgetter(*map(table.columns.index, columns)), table.records()), columns)
