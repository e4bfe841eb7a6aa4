"""What `colloc index` tells the readers, and learns from them, to bring an index up to date."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rereading:
    skipped: Container[str] = ()  # files, which still count in the names of the others
    rewrite: Callable[[list[str]], list[str]] | None = None  # each document's passages
    # Filled in for each file's name: its sentences if it comes parsed, and else its documents.
    sizes: Counter[str] = field(default_factory=Counter)
