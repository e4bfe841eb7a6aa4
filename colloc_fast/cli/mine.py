from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from colloc_fast.cli.cluster import cluster_client, cluster_option
from colloc_fast.cli.options import COMMON_SETTINGS, settings_options, source_options, top_option
from colloc_fast.cli.source import Source, read_on, summarise
from colloc_fast.collocations import ranked as collocations
from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note, progress_bar
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings
from colloc_fast.results.writing import TABLE_ENDINGS, write_table

if TYPE_CHECKING:
    from colloc_fast.cluster import ShardedCorpus
    from colloc_fast.corpus import Corpus


@click.command()
@output_option
@top_option
@settings_options(Settings(), [*COMMON_SETTINGS, "shape"])
@source_options
@cluster_option
def mine(
    source: Source,
    settings: Settings,
    top: int | None,
    output: Path | None,
    cluster: str | None,
) -> None:
    """List collocations, best first.

    \b
    Examples:
      colloc mine papers/ --gapped --min-size 3 -o collocations.xlsx
      colloc mine papers/ --select core --label lemma --shape "VERB NOUN"
    """
    check_output(output, source.inputs, TABLE_ENDINGS)
    keep_text = settings.select == "core"
    corpus: Corpus | ShardedCorpus
    with cluster_client(cluster, source.jobs) as client:
        if client is None:
            corpus = source.read(keep_text=keep_text)
            found = collocations.mine(corpus, settings, jobs=source.jobs, progress=True)
        else:
            from colloc_fast.cluster import mine as mine_shards

            corpus = read_on(source, client, keep_text=keep_text)
            found = mine_shards(corpus, settings, jobs=source.jobs, progress=True)
    with progress_bar("Writing", show=output is not None):
        write_table(collocations.Collocation._fields, found[:top], output)
    summarise(corpus, counted(len(found), "collocation"), found.why_empty)
    if settings.min_count == 1:
        note(
            "At --min-count 1, a phrase must beat even its one-off extensions, which nearly always "
            "have a higher Assoc. --min-count 2 usually selects more."
        )
