"""Tables that later stages keep in an index: named columns of numbers or strings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.tree_view import TreeView

Kept: TypeAlias = Mapping[str, Any]  # each is an array or Strings
SOUGHT = "keys"  # a column of this name gets buckets, so that its strings are found at once


def flattened(table: str, columns: Kept) -> Kept:
    """As extras for `write_index`."""
    return {table: Strings.of(columns), **{f"{table}.{n}": c for n, c in columns.items()}}


def restored(corpus: TreeView, table: str) -> Kept | None:
    """What `flattened` was given, if the corpus is an index that has it."""
    if (names := corpus.columns.extra(table)) is None:
        return None
    return {name: corpus.columns.extra(f"{table}.{name}") for name in names}
