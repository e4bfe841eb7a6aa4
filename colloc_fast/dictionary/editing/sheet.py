"""Rows as a table that an editor fills in, and that is then a table of decisions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from colloc_fast.dictionary.editing.table import COLUMNS
from colloc_fast.dictionary.entry import Example, Row
from colloc_fast.results.frames import RowList
from colloc_fast.results.writing import Cell


def marked(example: Example) -> str:
    """With the collocation in 【 】, and a backslash before the sentence's own brackets."""
    parts = [re.sub("[【】]", r"\\\g<0>", part) for part in example.parts]
    parts[1::2] = (f"【{part}】" for part in parts[1::2])
    return "".join(parts)


def unmarked(text: str, source: str) -> Example:
    parts = re.split(r"(?<!\\)【(.*?)(?<!\\)】", text)
    return Example(tuple(re.sub(r"\\(?=[【】])", "", part) for part in parts), source, "")


class Sheet(RowList[Row]):
    """`examples` is the number in each row, of which an editor corrects the first."""

    def __init__(self, rows: Sequence[Row], examples: int = 1) -> None:
        super().__init__(rows)
        self._examples = max(examples, 1)

    @property
    def columns(self) -> list[str]:
        numbers = range(2, self._examples + 1)
        quotes = [f"{name}_{number}" for number in numbers for name in ("example", "source")]
        return [*COLUMNS[:-1], "uses", "headword", "relation", *quotes, "query"]

    def records(self) -> Iterator[Sequence[Cell]]:
        for row in self:
            quotes = [cell for own in row.examples for cell in (marked(own), own.source)]
            quotes = (quotes + [""] * 2 * self._examples)[: 2 * self._examples]
            headings = (row.mined_text, row.text) if row.mined_text else (row.text, "")
            about = row.uses, row.headword, row.relation
            yield [row.decision, *headings, *quotes[:2], row.note, *about, *quotes[2:], row.query]
