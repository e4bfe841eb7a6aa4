"""Word sketches in a terminal: a block for each relation, side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, zip_longest

import click
from wcwidth import wcswidth

from colloc_fast.common.console import counted, printable
from colloc_fast.report.lines import padded, start_of
from colloc_fast.results.frames import Row
from colloc_fast.sketching.contrast import Contrast
from colloc_fast.sketching.sketches import Collocate, Headword, Sketch

TEXT_WIDTH = 26
GUTTER = " " * 4

Block = list[str]


def sketch_lines(sketch: Sketch[Collocate], width: int, in_full: bool) -> Iterator[str]:
    yield _title(sketch.headwords, "Each row has its uses and logDice.")
    relations, others = _main(sketch.relations(), lambda row: row.uses, in_full, 12)
    blocks = [
        [_heading(name), *(_row(row.text, f"{row.uses:6,} {row.log_dice:4.1f}") for row in rows)]
        for name, rows in relations.items()
    ]
    yield from _side_by_side(blocks, width)
    yield from others


def contrast_lines(sketch: Sketch[Contrast], width: int, in_full: bool) -> Iterator[str]:
    first, second = (headword.lemma for headword in sketch.headwords)
    yield _title(sketch.headwords, f"Each row has its uses with {first}, then with {second}.")
    relations, others = _main(sketch.relations(), lambda r: r.uses + r.versus_uses, in_full, 6)
    for name, rows in relations.items():
        blocks = [
            [
                _heading(f"{name}  {prefers}"),
                *(_row(row.collocate, f"{row.uses:6,} {row.versus_uses:6,}", 18) for row in group),
            ]
            for prefers, group in groupby(rows, lambda row: row.prefers)
        ]
        yield from _side_by_side(blocks, width)
    yield from others


def _main(
    relations: dict[str, list[Row]], uses: Callable[[Row], int], in_full: bool, count: int
) -> tuple[dict[str, list[Row]], list[str]]:
    """So many relations with the most uses, and the lines that name the others."""
    by_size = sorted(relations, key=lambda name: -sum(map(uses, relations[name])))
    others = [] if in_full else by_size[count:]
    named = ", ".join(others[:count]) + ", …" * (len(others) > count)
    lines = ["", click.style(printable(f"Also: {named}"), dim=True)] if others else []
    return {name: rows for name, rows in relations.items() if name not in others}, lines


def _title(headwords: Sequence[Headword], legend: str) -> str:
    titles = (
        f"{click.style(printable(word.lemma), bold=True)}  "
        f"{counted(word.uses, 'use')}, {word.per_million:,.1f} per million"
        for word in headwords
    )
    return "\n".join([*titles, click.style(printable(legend), dim=True)])


def _heading(text: str) -> str:
    return click.style(printable(text), bold=True, underline=True)


def _row(text: str, figures: str, width: int = TEXT_WIDTH) -> str:
    return padded(start_of(printable(text), width), width) + figures


def _side_by_side(blocks: list[Block], width: int) -> Iterator[str]:
    def length(line: str) -> int:
        return wcswidth(click.unstyle(line))

    each = max((length(line) for block in blocks for line in block), default=0)
    across = max((width + len(GUTTER)) // (each + len(GUTTER)), 1)
    for first in range(0, len(blocks), across):
        yield ""
        for lines in zip_longest(*blocks[first : first + across], fillvalue=""):
            yield GUTTER.join(line + " " * (each - length(line)) for line in lines).rstrip(" ")
