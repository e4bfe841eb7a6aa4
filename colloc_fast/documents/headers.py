"""Which of a table's first rows are titles, which are headers, and what the columns are called.

A header is unlike what stands below it: a word over numbers, a name or a question over sentences.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from colloc_fast.documents.cells import Line, filled
from colloc_fast.documents.fields import USUAL_NAMES, is_prose
from colloc_fast.documents.text import plain_characters

TELLING_ROWS = 50
NUMBER = re.compile(r"[\d.,:/ T-]*\d")
_MOST_TITLES = 20
_COMMON_NAMES = {*USUAL_NAMES, "id", "document", "file", "name", "answer", "comment", "回答"}
_ASKS = re.compile(
    r"[?？:：]\W*$|(?:か|ください|下さい)[。．]?(?:\s*[(（].*[)）])?$"
    r"|^(?:Q\d|[問Ｑ]\d|(?:Please )?(?:describe|explain|tell us|specify|list)\b)",
    re.IGNORECASE,
)
# What people write who have nothing to say. Over sentences it would pass for a column's name.
_STOCK_ANSWER = re.compile(
    r"(?:yes|no(?:ne|thing| comments?)?|n/?a|ok(?:ay)?|(?:very )?(?:good|bad)|great|fine|thanks"
    r"|(?:特に)?(?:な[しい]|無[しい]?)|はい|いいえ|普通|[良よ]い|満足|不満|[-―－])[.!。！]?",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?:[.!。！．]|です|ます|[たいるだうんねよ])\W*$")

Rows = Sequence[Sequence[str]]


class _Evidence(NamedTuple):
    """For a row's being the header."""

    weight: int  # below 0 if it is like the rows under it
    names: int  # the cells that could name a column
    common: int  # those that often do


def header_rows(rows: Rows, expected: Collection[str] = ()) -> range:
    """Where the header stands. Titles come before, and an empty range says that there is none."""
    for at, row in enumerate(rows):
        if at >= 2 and any(cell.startswith('{"ImportId":') for cell in row):
            return range(at - 2, at + 1)  # Qualtrics: names, questions and codes
    wanted = {name.lower() for name in expected if not name.isdigit()}
    matches = [len(wanted & {cell.lower() for cell in row}) for row in rows]
    at = matches.index(max(matches)) if any(matches) else _likeliest(rows)
    if not any(matches) and _evidence(rows, at).weight < 0:
        return range(at, at)
    return range(at, at + 1 + _continues(rows[at], rows[at + 1 :]))


def is_sure_header(row: Sequence[str]) -> bool:
    """Nothing tells a lone "Buses" over sentences from a short first answer."""
    return filled(row) > 1 or any(c.lower() in _COMMON_NAMES or _ASKS.search(c) for c in row)


def _likeliest(rows: Rows) -> int:
    """The first row, unless one before the data has more names and is more like a header."""
    chosen, best = 0, _evidence(rows, 0)
    usual = sorted(map(filled, rows))[len(rows) // 2]
    for at in range(min(len(rows) - 1, _MOST_TITLES)):
        found, is_lone = _evidence(rows, at), filled(rows[chosen]) == 1
        if found.weight < 0 and 2 * filled(rows[at]) > usual:
            break
        is_fuller = found.names > best.names and found.weight + is_lone > max(best.weight, 0)
        if is_fuller or (found.common and not best.common and found.names >= best.names):
            chosen, best = at, found
    return chosen


def _evidence(rows: Rows, at: int) -> _Evidence:
    is_sure = is_sure_header(rows[at])
    below = [row for row in rows[at + 1 :] if row != rows[at] or not is_sure]
    cells = [(cell, _column(below, place)) for place, cell in enumerate(rows[at]) if cell]
    votes = [_vote(cell, list(filter(None, column))) for cell, column in cells]
    names = [
        cell
        for (cell, _), vote in zip(cells, votes, strict=True)
        if vote >= 0 and not NUMBER.fullmatch(cell)
    ]
    common = sum(name.lower() in _COMMON_NAMES for name in names)
    return _Evidence(sum(votes) + 2 * common, len(names), common)


def _column(rows: Rows, place: int) -> list[str]:
    return [row[place] if place < len(row) else "" for row in rows]


def _vote(cell: str, column: list[str]) -> int:
    """Above 0 if the cell is unlike those under it, and below if it is like them."""
    if 2 * sum(bool(NUMBER.fullmatch(value)) for value in column) > len(column):
        return -2 if NUMBER.fullmatch(cell) else 3
    if cell in column[1:]:  # the next row may be a second header
        return -1
    sentences = list(filter(is_prose, column))
    if NUMBER.fullmatch(cell) or 3 * len(sentences) < len(column):
        return 0
    if not column:
        return -_is_statement(cell)
    if _is_statement(cell) or (sentences and _STOCK_ANSWER.fullmatch(cell)):
        return -1
    if not is_prose(cell):
        return 1
    if _ASKS.search(cell):
        return -1 if _share(_ASKS, sentences) > 0.2 else 1
    # Without a full stop it is an answer only among others that have none.
    is_short = 2 * len(cell) < min(map(len, sentences))
    return 1 if is_short or _share(_SENTENCE_END, sentences) > 0.8 else -1


def _share(sign: re.Pattern[str], cells: list[str]) -> float:
    return sum(bool(sign.search(cell)) for cell in cells) / len(cells)


def _is_statement(cell: str) -> bool:
    return is_prose(cell) and bool(_SENTENCE_END.search(cell)) and not _ASKS.search(cell)


def _continues(header: Sequence[str], below: Rows) -> bool:
    """Whether the next row is a second header, with a survey's questions or their choices."""
    if len(below) < 2 or below[0] == header:
        return False
    row, body = below[0], below[1:]
    columns = [_column(body, place) for place in range(len(row))]
    figures = [at for at, column in enumerate(columns) if all(map(NUMBER.fullmatch, column))]
    if any(NUMBER.fullmatch(row[at]) for at in figures) or any(map(_is_statement, row)):
        return False
    # Every row of data opens with its number, date or name, and not with the column's own.
    is_respelt = row[0].replace(" ", "").lower() == header[0].replace(" ", "").lower()
    if not (0 in figures or ((not row[0] or is_respelt) and all(columns[0]))):
        return False
    pairs = [(top, cell) for top, cell in zip(header, row, strict=False) if cell]
    return len(figures) > 1 or any(
        not top or _ASKS.search(cell) or cell.replace(" ", "") in (top, "Open-EndedResponse")
        for top, cell in pairs
    )


def column_names(header: Sequence[Line], width: int) -> list[str]:
    """A column without a name goes by its number, which also tells two of one name apart."""
    tops, choices = ([*line, *[""] * width] for line in [*(h.cells for h in header), [], []][:2])
    names: dict[str, None] = {}
    question = ""
    for at in range(width):
        name = tops[at]
        question = name or question
        # A question may stand over several columns, which the second header tells apart.
        if choices[at] and not (name and (at + 1 == width or tops[at + 1] or not choices[at + 1])):
            name = f"{question} {choices[at]}"
        name = " ".join(plain_characters(name.encode(errors="replace").decode()).split())
        while not name or name in names:
            name = f"{name} {at + 1}".strip()
        names[name] = None
    return list(names)
