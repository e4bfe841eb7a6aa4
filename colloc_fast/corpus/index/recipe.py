"""What an index records of how it was built. Paths are from the index's own folder."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple


class Recipe(NamedTuple):
    inputs: list[str] | None = None  # None if some cannot be read again, as a pipe cannot
    options: Mapping[str, Any] = {}
    parser: str = ""  # a digest of the model and the terms
    lone: int = 0  # the first so many documents are from inputs that it no longer knows

    @property
    def relabels(self) -> bool:
        return "open" in self.options or "classes" in self.options

    def typed_options(self) -> tuple[str, ...]:
        """Those that change what is counted."""
        return tuple(
            f"--{name.replace('_', '-')}" + (f" {value}" if isinstance(value, str) else "")
            for name in ("model", "terms", "where", "open", "classes", "dedupe", "dedupe_near")
            if (given := self.options.get(name))
            for value in (given if isinstance(given, list | tuple) else [given])
        )
