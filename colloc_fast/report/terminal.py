"""Entries as a person reads them in a terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

import click

from colloc_fast.common.console import counted, note, printable
from colloc_fast.lexicon.entry import Entry, listed

IN_FULL = 8
IN_BRIEF = 24
VARIANTS = 3
FILLERS = 5


def print_entries(entries: Sequence[Entry]) -> None:
    """The best entries in full, and the next as a list."""
    lines = [line for entry in entries[:IN_FULL] for line in _in_full(entry)]
    brief = entries[IN_FULL : IN_FULL + IN_BRIEF]
    lines += [f"{e.collocation.count:>7,}  {printable(e.collocation.text)}" for e in brief]
    if lines:
        encoding = sys.stdout.encoding
        click.echo("\n".join(lines).encode(encoding, "replace").decode(encoding))
    if len(entries) > IN_FULL:
        note("These are the top entries. For all, with examples, add -o FILE.xlsx or use a pipe.")


def _in_full(entry: Entry) -> Iterator[str]:
    row = entry.collocation
    figures = (
        f"{counted(row.count, 'time')} in {counted(row.documents, 'document')}, "
        f"Assoc {row.assoc:.1f}, logDice {row.log_dice:.1f}"
    )
    yield f"{click.style(printable(row.text), bold=True)}  {_dim(figures)}"
    if len(entry.variants) > 1:
        yield f"  {_dim('Variants:')} {printable('; '.join(entry.shares(VARIANTS)))}"
    for slot in entry.slots:
        yield f"  {_dim(slot.text + ':')} {printable(listed(slot.fillers[:FILLERS]))}"
    for example in entry.examples:
        parts = list(map(printable, example.parts()))
        parts[1::2] = (click.style(part, bold=True, underline=True) for part in parts[1::2])
        yield f"  - {''.join(parts)}  {_dim(example.source)}"
    yield ""


def _dim(text: str) -> str:
    return click.style(printable(text), dim=True)
