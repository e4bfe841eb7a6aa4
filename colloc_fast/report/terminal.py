"""Entries as a person reads them in a terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence

import click

from colloc_fast.common.console import counted, note, printable
from colloc_fast.dictionary.entry import Entry, Row, listed
from colloc_fast.languages.relations import BLANK

RELATIONS, PAIRS, LONGER = 10, 8, 2  # of an entry
IN_FULL, IN_BRIEF = 4, 24  # of a phrase's rows
FORMS, VARIANTS, FILLERS = 6, 3, 5


def print_matches(found: Iterable[tuple[Sequence[Entry], Sequence[Row]]]) -> None:
    """For each thing that was looked up, the top of its first entry, or the rows of a phrase."""
    lines = []
    for entries, rows in found:
        lines += [line for row in rows[:IN_FULL] for line in _in_full(row)]
        lines += [_in_brief(row) for row in rows[IN_FULL : IN_FULL + IN_BRIEF]]
        if entries:
            lines += _entry(entries[0], [entry.word for entry in entries[1:]])
    if lines:
        encoding = sys.stdout.encoding
        click.echo("\n".join(lines).encode(encoding, "replace").decode(encoding))
        note("For every row, with its examples, add -o FILE.xlsx or use a pipe.")


def _entry(entry: Entry, others: Sequence[str]) -> Iterator[str]:
    figures = f"{counted(entry.uses, 'use')}, {entry.per_million:,.1f} per million"
    yield f"{_bold(entry.word)}  {_dim(figures)}"
    if len(entry.forms) > 1:
        yield f"{_dim('Forms:')} {printable(listed(entry.forms[:FORMS]))}"
    sizes = {name: sum(row.uses for row in rows) for name, rows in entry.relations.items()}
    minor = sorted(sizes, key=lambda name: -sizes[name])[RELATIONS:]
    for name, rows in entry.relations.items():
        if name not in minor:
            yield ""
            yield click.style(printable(name), bold=True, underline=True)
            for row in rows[:PAIRS]:
                yield _in_brief(row)
                limit = 0 if row.text.startswith(BLANK) else LONGER  # a frame's are mostly loose
                yield from (_in_brief(longer, "  └ ") for longer in row.longer[:limit])
                if row is rows[0]:
                    yield from (" " * 11 + line for line in _examples(row, 1))
    yield ""
    for title, names in (("Also:", minor), ("See also:", others)):
        if names:
            yield f"{_dim(title)} {printable(', '.join(names[:IN_BRIEF]))}"


def _in_brief(row: Row, indent: str = "") -> str:
    return f"{row.uses:>7,}  {_dim(indent)}{printable(row.text)}"


def _in_full(row: Row) -> Iterator[str]:
    figures = f"{counted(row.uses, 'use')} in {counted(row.documents, 'document')}"
    yield f"{_bold(row.text)}  {_dim(figures)}"
    if len(row.variants) > 1:
        yield f"  {_dim('Variants:')} {printable('; '.join(row.shares(VARIANTS)))}"
    for slot in row.slots:
        yield f"  {_dim(slot.text + ':')} {printable(listed(slot.fillers[:FILLERS]))}"
    yield from (f"  - {line}" for line in _examples(row))
    yield ""


def _examples(row: Row, limit: int | None = None) -> Iterator[str]:
    for example in row.examples[:limit]:
        parts = list(map(printable, example.parts))
        parts[1::2] = (click.style(part, bold=True, underline=True) for part in parts[1::2])
        yield f"{''.join(parts)}  {_dim(example.source)}"


def _bold(text: str) -> str:
    return click.style(printable(text), bold=True)


def _dim(text: str) -> str:
    return click.style(printable(text), dim=True)
