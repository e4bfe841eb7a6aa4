from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

import click

from colloc_fast.cli.options import settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.common.console import counted, note
from colloc_fast.corpus.columns import COLUMNS, ENTRY_COLUMNS
from colloc_fast.dictionary.model import DEFAULTS, EXAMPLES, MOST_EXAMPLES, Dictionary
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings
from colloc_fast.results.writing import TABLE_ENDINGS, write_table

examples_option = click.option(
    "--examples",
    type=click.IntRange(0, MOST_EXAMPLES),
    default=EXAMPLES,
    metavar="N",
    help="The most examples for each collocation.",
)


def open_dictionary(
    source: Source, settings: Settings, examples: int, columns: Iterable[str] = COLUMNS
) -> Dictionary:
    corpus = source.read(*columns, keep_text=True)
    if settings.min_count == 1:
        note(
            "At --min-count 1, a longer collocation must beat even its one-off extensions. "
            "--min-count 2 usually selects more of them."
        )
    return Dictionary(
        corpus, settings, label=source.label, examples=examples, jobs=source.jobs, progress=True
    )


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="NAME.html",
    help="The page to write, or a table: .xlsx, .csv, .tsv or .jsonl.",
)
@click.option("--title", metavar="TEXT", help="The page's title.  [default: the file's name]")
@examples_option
@settings_options(DEFAULTS)
@source_options
def dictionary(
    source: Source, settings: Settings, examples: int, title: str | None, output: Path
) -> None:
    """Write a collocation dictionary to search and browse.

    The page is one file, and works offline.

    \b
    Examples:
      colloc dictionary papers/ -o papers.html
      colloc dictionary papers/ -o papers.xlsx
    """
    check_output(output, source.inputs, [".html", *TABLE_ENDINGS])
    compiled = open_dictionary(source, settings, examples, ENTRY_COLUMNS)
    rows = compiled.entries()
    if output.suffix.lower() == ".html":
        compiled.write_page(output, title or output.stem)
    else:
        write_table(rows.columns, rows.records(), output)
    result = f"Wrote {output}: {counted(len(rows), 'collocation')}"
    summarise(compiled.corpus, result, rows.why_empty)
