from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from colloc_fast.cli.phrases import phrase_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.collocations import trending
from colloc_fast.collocations.fragments import COLUMNS
from colloc_fast.common.console import counted, note
from colloc_fast.files.outputs import check_output
from colloc_fast.results.writing import TABLE_ENDINGS, table_format, write_table


@click.command()
@click.option("--by", metavar="FIELD", required=True, help="The metadata with numbers or dates.")
@click.option(
    "--sort",
    type=click.Choice(trending.RANKINGS),
    default="p",
    help="The clearest first, of all or of one direction; the steepest; or the commonest.",
)
@phrase_options
def trends(source: Source, by: str, top: int | None, output: Path | None, **options: Any) -> None:
    """List the collocations or words that rise or fall over time.

    \b
    Examples:
      colloc trends papers.colloc --by year
      colloc trends news.colloc --by date --period month --words --sort rising
    """
    check_output(output, source.inputs, TABLE_ENDINGS)
    corpus = source.read(*COLUMNS, keep_text=True)
    rows = trending.trends(corpus, by, jobs=source.jobs, progress=True, **options)
    if table_format(output) == "terminal":
        cells = ((*row[:4], row[5]) for row in rows[:top].records())
        write_table([*rows.columns[:4], "direction"], cells, output)
    else:
        write_table(rows.columns, rows[:top].records(), output)
    noun = "word" if options["words"] else "collocation"
    summarise(corpus, counted(len(rows), noun), rows.why_empty)
    rising, falling = (sum(row.direction == way for row in rows) for way in ("rising", "falling"))
    note(
        f"Over {len(rows.periods)} periods, from {rows.periods[0]} to {rows.periods[-1]}, "
        f"{rising:,} rise and {falling:,} fall with p below {trending.LEVEL}."
    )
    if rows.left_out:
        note(f"Left out, as their {by} is in no one period: {counted(rows.left_out, 'document')}.")
