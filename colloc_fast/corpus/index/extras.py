"""Tables that later stages keep in an index: named columns of numbers or strings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from numpy.typing import NDArray

from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.tree_view import TreeView

Kept: TypeAlias = Mapping[str, Any]  # each is an array or Strings


def flattened(table: str, columns: Kept) -> dict[str, NDArray[Any]]:
    """As arrays for `write_index`."""
    names = Strings.of(columns)
    arrays = {}
    for name, column in {table: names, **{f"{table}.{n}": c for n, c in columns.items()}}.items():
        if isinstance(column, Strings):
            arrays[f"{name}.offsets"], column = column.offsets, column.data
        arrays[name] = column
    return arrays


def restored(corpus: TreeView, table: str) -> Kept | None:
    """What `flattened` was given, if the corpus is an index that has it."""

    def column(name: str) -> Any:
        data, offsets = corpus.columns.extra(name), corpus.columns.extra(f"{name}.offsets")
        return data if offsets is None else Strings(data, offsets)

    names = column(table)
    return None if names is None else {name: column(f"{table}.{name}") for name in names}
