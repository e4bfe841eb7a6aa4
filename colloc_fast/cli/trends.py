from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from colloc_fast.cli.mine import shape_option
from colloc_fast.cli.options import ALL_SETTINGS, settings_options, source_options, top_option
from colloc_fast.cli.searching import period_option, spread_option, words_option, write_results
from colloc_fast.cli.source import Source, summarise
from colloc_fast.collocations import trending
from colloc_fast.collocations.fragments import COLUMNS
from colloc_fast.collocations.phrases import DEFAULTS
from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings
from colloc_fast.results.writing import TABLE_ENDINGS


@click.command()
@click.option("--by", metavar="FIELD", required=True, help="The metadata with numbers or dates.")
@period_option
@output_option
@top_option
@click.option(
    "--sort",
    "ranking",
    type=click.Choice(trending.RANKINGS),
    default="p",
    help="The clearest first; only those that rise, or fall, the steepest first; or the commonest.",
)
@spread_option
@words_option
@shape_option
@settings_options(DEFAULTS, [name for name in ALL_SETTINGS if name not in ("sort", "min_docs")])
@source_options
def trends(
    source: Source,
    by: str,
    period: str | None,
    words: bool,
    settings: Settings,
    spread: int | None,
    shape: str,
    ranking: trending.Ranking,
    top: int | None,
    output: Path | None,
) -> None:
    """List the collocations or words that rise or fall over time.

    \b
    Examples:
      colloc trends papers.colloc --by year
      colloc trends news.colloc --by date --period month --words --sort rising
    """
    check_output(output, source.inputs, TABLE_ENDINGS)
    settings = replace(settings, shape=shape)
    if spread is not None:
        settings = replace(settings, min_docs=spread)
    corpus = source.read(*COLUMNS, keep_text=True)
    rows = trending.trends(
        corpus,
        by,
        settings,
        period=period,
        words=words,
        sort=ranking,
        jobs=source.jobs,
        progress=True,
    )
    write_results(rows, output, top)
    noun = "word" if words or settings.max_size == 1 else "collocation"
    summarise(corpus, counted(len(rows), noun), rows.why_empty)
    clear = [row.trend > 0 for row in rows if trending.is_significant(row)]
    note(
        f"Over {len(rows.periods)} periods, from {rows.periods[0]} to {rows.periods[-1]}, "
        f"{sum(clear):,} rise and {clear.count(False):,} fall with p below 0.05."
    )
    if rows.left_out:
        note(f"Left out, as their {by} is in no one period: {counted(rows.left_out, 'document')}.")
