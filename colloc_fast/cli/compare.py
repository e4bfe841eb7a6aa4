from __future__ import annotations

from pathlib import Path

import click

from colloc_fast.cli.options import COMMON_SETTINGS, settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.collocations import comparison
from colloc_fast.collocations.ranked import Collocation
from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings
from colloc_fast.results.writing import TABLE_ENDINGS, write_table


@click.command()
@output_option
@settings_options(Settings(), [name for name in COMMON_SETTINGS if name != "ordered"])
@source_options
def compare(source: Source, settings: Settings, output: Path | None) -> None:
    """Compare UNOT with the FREQT baseline.

    The rows are the collocations that only UNOT finds, best first. Each miner's time and
    number of collocations go to standard error.

    \b
    Example, with the paper's settings:
      colloc compare papers/ --gapped --min-size 3
    """
    check_output(output, source.inputs, TABLE_ENDINGS)
    corpus = source.read(keep_text=settings.select == "core")
    result = comparison.compare(corpus, settings, jobs=source.jobs, progress=True)
    rows = result.only_unot
    write_table(Collocation._fields, rows, output)
    for name, run in (("UNOT (unordered)", result.unot), ("FREQT (ordered)", result.freqt)):
        note(
            f"{name}: {counted(len(run.collocations), 'collocation')} with "
            f"{counted(len(run.wordings), 'wording')} in {run.seconds:.2f} s"
        )
    note(f"Shared: {counted(len(result.shared), 'wording')}")
    share = len(rows) / max(len(result.unot.collocations), 1)
    summarise(
        corpus,
        f"{counted(len(rows), 'collocation')} ({share:.0%} of UNOT's) that only UNOT finds",
        result.unot.collocations.why_empty,
    )
