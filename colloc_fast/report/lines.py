"""A concordance in a terminal, aligned on the match."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence

import click
from wcwidth import wcswidth, wcwidth

from colloc_fast.common.console import printable
from colloc_fast.search.concordance import Line

SOURCE_WIDTH = 24


def aligned(lines: Sequence[Line], width: int) -> Iterator[str]:
    """Each line in `width` columns: its source, then the sentence with the match in the middle."""
    sources = [_source(line) for line in lines]
    source_width = min(max(map(wcswidth, sources), default=0), SOURCE_WIDTH, width // 4)
    room = max(width - source_width - 3, 10)
    left_width = room * 2 // 5
    for line, source in zip(lines, sources, strict=True):
        source, left = _end(source, source_width), _end(printable(line.left), left_width)
        yield (
            click.style(padded(source, source_width), dim=True)
            + " " * (2 + left_width - wcswidth(left))
            + left
            + _from_match(line, room - left_width)
        )


def passages(lines: Iterable[Line]) -> Iterator[str]:
    """Each line in full, under its source."""
    for line in lines:
        whole = _from_match(line, sys.maxsize)
        yield f"{click.style(_source(line), dim=True)}\n{printable(line.left)}{whole}\n"


def _source(line: Line) -> str:
    is_named = line.sentence.startswith(line.document)
    return printable(line.sentence if is_named else f"{line.document}:{line.sentence}")


def _from_match(line: Line, width: int) -> str:
    """The match and what follows. Long gaps are shortened first, so that the marks stay in view."""
    bounds = [bound for mark in line.marks for bound in mark]
    pieces = [
        printable(line.match[start:stop])
        for start, stop in zip(bounds, [*bounds[1:], len(line.match)], strict=True)
    ]
    if wcswidth("".join(pieces)) > width:
        spare = (width - wcswidth("".join(pieces[::2]))) // len(line.marks)
        pieces[1::2] = (_both_ends(gap, max(spare, 2)) for gap in pieces[1::2])
    pieces[-1] += printable(line.right)
    text = ""
    for at, piece in enumerate(pieces):
        piece = start_of(piece, width)
        text += piece if at % 2 else click.style(piece, bold=True, fg="red")
        width -= wcswidth(piece)
    return text


def padded(text: str, width: int) -> str:
    return text + " " * (width - wcswidth(text))


def start_of(text: str, width: int) -> str:
    """As much as fits, with … if that is not all."""
    used, fitting = 0, 0
    for character in text:
        used += max(wcwidth(character), 0)
        if used > width:
            return text[:fitting] + "…" * (width > 0)
        fitting += used < width
    return text


def _both_ends(text: str, width: int) -> str:
    if wcswidth(text) <= width:
        return text
    return start_of(text, width // 2) + _end(text, width - width // 2).removeprefix("…")


def _end(text: str, width: int) -> str:
    return start_of(text[::-1], width)[::-1]
