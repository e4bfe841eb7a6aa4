"""Results as Python users take them: tables in a notebook, and data frames."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import islice
from typing import Any, Self, SupportsIndex, TypeVar, overload

from colloc_fast.results.writing import Cell

NOTEBOOK_ROWS = 30

Row = TypeVar("Row", bound=tuple[Any, ...])


class Tabular(ABC):
    @property
    @abstractmethod
    def columns(self) -> Sequence[str]: ...

    @abstractmethod
    def records(self) -> Iterator[Sequence[Cell]]:
        """The rows, with a cell for each column."""

    @abstractmethod
    def __len__(self) -> int: ...

    def to_pandas(self) -> Any:
        return import_module("pandas").DataFrame(list(self.records()), columns=self.columns)

    def to_polars(self) -> Any:
        rows = list(map(tuple, self.records()))
        return import_module("polars").DataFrame(rows, schema=list(self.columns), orient="row")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} rows: {', '.join(self.columns)}>"

    def _repr_html_(self) -> str:
        from html import escape

        def row(cells: Iterable[Cell], tag: str) -> str:
            texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
            return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"

        body = "".join(row(cells, "td") for cells in islice(self.records(), NOTEBOOK_ROWS))
        # The classes keep MathJax from reading the corpus's dollar signs.
        return (
            '<table class="tex2jax_ignore mathjax_ignore">'
            f"<thead>{row(self.columns, 'th')}</thead><tbody>{body}</tbody></table>"
            f"<p>{min(len(self), NOTEBOOK_ROWS)} of {len(self):,} rows</p>"
        )


class RowList(list[Row], Tabular):
    """A slice of it is a table too."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Row | Self:
        if not isinstance(index, slice):
            return super().__getitem__(index)
        part = list.__new__(type(self))
        vars(part).update(vars(self))
        part.extend(super().__getitem__(index))
        return part


class Table(RowList[Row]):
    """A list of named tuples. If there are none, `why_empty` says what to change."""

    columns: Sequence[str] = ()

    def __init__(self, rows: Iterable[Row], columns: Sequence[str], why_empty: str = "") -> None:
        super().__init__(rows)
        self.columns, self.why_empty = columns, why_empty

    def records(self) -> Iterator[Sequence[Cell]]:
        return (row[: len(self.columns)] for row in self)
