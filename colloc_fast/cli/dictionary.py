from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path

import click

from colloc_fast.cli.options import grouped, settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.command import Command, Decorator, file_option
from colloc_fast.common.console import counted, note, printable
from colloc_fast.common.errors import CollocError
from colloc_fast.common.memory import uncollected
from colloc_fast.corpus.columns import COLUMNS, ENTRY_COLUMNS
from colloc_fast.dictionary.compilation import DEFAULTS, EXAMPLES
from colloc_fast.dictionary.editing.edition import ENDINGS, SPREADSHEETS, Edition, Only
from colloc_fast.dictionary.editing.sheet import Sheet
from colloc_fast.dictionary.editing.table import DecisionTable
from colloc_fast.dictionary.entry import Rows
from colloc_fast.dictionary.model import MOST_EXAMPLES, Dictionary
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings
from colloc_fast.results.writing import TABLE_ENDINGS, table_format, write_table

MOST_GONE = 10  # that are named


@dataclass(frozen=True)
class Listing:
    """Which rows `show` and `dictionary` give, and with what."""

    examples: int | None
    decisions: tuple[Path, ...]
    kept: bool
    undecided: bool
    all_columns: bool

    @property
    def only(self) -> Only | None:
        if self.kept and self.undecided:
            raise CollocError("no row is both kept and undecided; give --kept or --undecided")
        if self.kept and not self.decisions:
            raise CollocError("--kept needs --decisions FILE, to say which rows are kept")
        return "kept" if self.kept else "undecided" if self.undecided else None

    def open(self, source: Source, settings: Settings, columns: Iterable[str] = COLUMNS) -> Edition:
        """A fault in a table is told before the corpus is read."""
        only, tables = self.only, list(map(DecisionTable, self.decisions))
        examples = EXAMPLES if self.examples is None else self.examples
        source = replace(source, besides=self.decisions)
        corpus = source.read(*columns, keep_text=True)
        if settings.min_count == 1:
            note(
                "At --min-count 1, a longer collocation must beat even its one-off extensions. "
                "--min-count 2 usually selects more of them."
            )
        opened = Dictionary(
            corpus, settings, label=source.label, examples=examples, jobs=source.jobs, progress=True
        )
        if opened.remark:
            note(opened.remark)
        return Edition(opened, *tables, only=only)

    def write(self, rows: Rows, output: Path | None) -> None:
        is_sheet = table_format(output) in SPREADSHEETS and not self.all_columns
        table = Sheet(rows, self.examples or 1) if is_sheet else rows
        write_table(table.columns, table.records(), output)


def decisions_option(help: str) -> Decorator:
    path = click.Path(path_type=Path)
    return click.option("--decisions", type=path, multiple=True, metavar="FILE", help=help)


def listing_options(command: Command) -> Command:
    """Gives the command a `listing`."""
    options = [
        click.option(
            "--examples",
            type=click.IntRange(0, MOST_EXAMPLES),
            metavar="N",
            help=f"The most examples for each row.  [default: {EXAMPLES}; in a spreadsheet, 1]",
        ),
        decisions_option("An editor's table of rows to keep, drop or reword; repeatable."),
        click.option("--kept", is_flag=True, help="Only the rows that the editor has kept."),
        click.option("--undecided", is_flag=True, help="Only those neither kept nor dropped."),
        click.option(
            "--all-columns", is_flag=True, help="Give a spreadsheet the columns that .tsv has."
        ),
    ]
    return grouped(command, options, [field.name for field in fields(Listing)], "listing", Listing)


@click.command()
@file_option(
    "NAME.html",
    "The page to write; or TEI Lex-0 (.xml), a Yomitan dictionary (.zip), "
    "or a table (.xlsx, .csv, .tsv or .jsonl).",
    required=True,
)
@click.option("--title", metavar="TEXT", help="The dictionary's title.  [default: the file's name]")
@click.option(
    "--language",
    metavar="CODE",
    help="For .xml and .zip, such as fr.  [default: ja, en or de, if the corpus shows it]",
)
@listing_options
@settings_options(DEFAULTS)
@source_options
@uncollected()
def dictionary(
    source: Source,
    settings: Settings,
    listing: Listing,
    title: str | None,
    language: str | None,
    output: Path,
) -> None:
    """Write a collocation dictionary to browse, correct or publish.

    The page is one file, and works offline. A spreadsheet, once its column `decision` is filled
    in, is a table for --decisions.

    \b
    Examples:
      colloc dictionary papers/ -o papers.html
      colloc dictionary papers/ -o review.xlsx
      colloc dictionary papers/ --decisions review.xlsx --kept -o papers.zip
    """
    check_output(output, [*source.inputs, *listing.decisions], ENDINGS)
    edition = listing.open(source, settings, ENTRY_COLUMNS)
    rows = edition.entries()
    if output.suffix.lower() in TABLE_ENDINGS:
        edition.check_output(output)
        listing.write(rows, output)
    else:
        edition.write(output, title or output.stem, language=language)
    result = f"Wrote {output}: {counted(len(rows), 'collocation')}"
    summarise(edition.dictionary.corpus, result, rows.why_empty)
    if listing.decisions:
        _report(edition)


def _report(edition: Edition) -> None:
    note("The editor has kept {:,} and dropped {:,}; undecided: {:,}.".format(*edition.tally()))
    if gone := edition.gone():
        note(f"No row now matches {counted(len(gone), 'decision')}, which will hold if it returns:")
    for record in gone[:MOST_GONE]:
        note(f"  {record.place}: {printable(record.text or record.query)}")
    if len(gone) > MOST_GONE:
        note(f"  and {len(gone) - MOST_GONE:,} more, which `colloc serve` lists")
