from __future__ import annotations

from pathlib import Path

import click

from colloc_fast import collocations
from colloc_fast.cli.options import settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.common.command import output_option
from colloc_fast.common.console import counted
from colloc_fast.common.outputs import check_output
from colloc_fast.common.tables import TABLE_ENDINGS, write_table
from colloc_fast.mining.settings import Settings


@click.command()
@output_option
@settings_options(Settings())
@source_options
def mine(source: Source, settings: Settings, output: Path | None) -> None:
    """List collocations, best first.

    \b
    Example:
      colloc mine papers/ --gapped --min-size 3 -o collocations.xlsx
    """
    check_output(output, source.paths, TABLE_ENDINGS)
    corpus = source.read(keep_text=settings.select == "core")
    found = collocations.mine(corpus, settings, jobs=source.jobs, progress=True)
    write_table(collocations.Collocation._fields, found, output)
    summarise(corpus, counted(len(found), "collocation"), found.why_empty)
