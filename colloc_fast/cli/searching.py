"""What find, count, sketch, keyness and trends share."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from functools import wraps
from operator import itemgetter
from pathlib import Path

import click

from colloc_fast.cli.options import source_options, top_option
from colloc_fast.cli.source import Source
from colloc_fast.command import Command, output_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.columns import COLUMNS
from colloc_fast.corpus.model import Corpus
from colloc_fast.files.outputs import check_output
from colloc_fast.results.frames import Row, Table
from colloc_fast.results.writing import TABLE_ENDINGS, Rows, table_format, write_table
from colloc_fast.search.counting import alone_and_in_compounds
from colloc_fast.search.groups import PERIODS
from colloc_fast.search.query import parse_query
from colloc_fast.search.words import EXACT

period_option = click.option(
    "--period",
    metavar="LENGTH",
    help=f"Group the field's values by {', '.join(PERIODS)}, or a number of years or units.",
)


def query_options(command: Command) -> Command:
    """Gives the command a parsed `query`, its `corpus`, `label`, `ordered`, `top` and `output`."""

    @click.argument("query")
    @output_option
    @top_option
    @click.option(
        "--ordered",
        is_flag=True,
        help="Keep siblings in the query's order, as mine --ordered does.",
    )
    @source_options
    @wraps(command)
    def call(query: str, source: Source, output: Path | None, **values: object) -> None:
        parsed = parse_query(query)
        command(read_searched(source, output), parsed, output, label=source.label, **values)

    return call


def read_searched(source: Source, output: Path | None) -> Corpus:
    """The corpus with all its columns, once the command line has been checked."""
    first, *others = source.paths
    if others and first.isalpha() and not Path(first).exists():
        raise CollocError(f"{first}: no such file; if it is part of the query, put that in quotes")
    check_output(output, source.inputs, TABLE_ENDINGS)
    return source.read(*COLUMNS, keep_text=True)


def note_compounds(corpus: Corpus, word: str, known: int = 0) -> None:
    """`known` is the word's uses in all, if they have been counted."""
    if word and (uses := alone_and_in_compounds(corpus, word, known)):
        alone, in_all = counted(uses[0], "use"), f"{uses[1]:,}"
        note(f"{word.removeprefix(EXACT)} has {alone} by itself, and {in_all} including compounds.")


def echo(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))


def write_results(table: Table[Row], output: Path | None, top: int | None) -> None:
    write_rows(table.columns, table[:top], output)


def write_rows(columns: Sequence[str], rows: Rows, output: Path | None) -> None:
    """A terminal has no room for the queries."""
    on_terminal = table_format(output) == "terminal"
    shown = [at for at, name in enumerate(columns) if name != "query" or not on_terminal]
    write_table([columns[at] for at in shown], map(itemgetter(*shown), rows), output)
