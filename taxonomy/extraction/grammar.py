"""Regular expressions over word classes, written with the classes' names.

The notation is that of `re`, with a name for each character: `[NOUN PLURAL]` is either class, and
spaces mean nothing.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

Expression = re.Pattern[str]
Found = re.Match[str]

_NAME_OR_SPACE = re.compile(r"\(\?P<\w+>|[^\W\d]\w*|\s+")


class Grammar:
    """`classes` gives each name's tag. A named part may use those before it."""

    def __init__(self, classes: Mapping[str, str], **parts: str) -> None:
        self._parts = {name: re.escape(tag) for name, tag in classes.items()}
        for name, part in parts.items():
            self._parts[name] = f"(?:{self._spelt_out(part)})"

    def __call__(self, expression: str) -> Expression:
        return re.compile(self._spelt_out(expression), re.DOTALL)

    def _spelt_out(self, expression: str) -> str:
        def spelling(symbol: Found) -> str:
            return self._parts[symbol[0]] if symbol[0][0].isalpha() else symbol[0].strip()

        return _NAME_OR_SPACE.sub(spelling, expression)
