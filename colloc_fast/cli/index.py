from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from colloc_fast.cli.cluster import cluster_client, cluster_option
from colloc_fast.cli.options import source_options
from colloc_fast.cli.source import Source, read_on, summarise
from colloc_fast.command import file_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.common.system import share_one_heap
from colloc_fast.corpus import COLUMNS
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus
from colloc_fast.files.outputs import copied_fields
from colloc_fast.files.rereading import Rereading
from colloc_fast.indexing.building import for_output, index_source

if TYPE_CHECKING:
    from distributed import Client


@click.command()
@file_option("NAME.colloc", "The index to write.", required=True)
@click.option("--add", is_flag=True, help="Bring the index up to date with these inputs.")
@source_options
@cluster_option
def index(source: Source, output: Path, add: bool, cluster: str | None) -> None:
    """Encode a corpus once, so that it opens at once.

    With --add, only new and changed documents are parsed, and the index keeps its options.

    \b
    Example:
      colloc index papers/ -o papers.colloc
      colloc index papers/ -o papers.colloc --add
    """
    if add and cluster:
        raise CollocError("--add works on one machine; leave it out, or leave out --cluster")
    share_one_heap()
    if cluster:  # before it starts; `index_source` does this itself
        for_output(source, output)
    with cluster_client(cluster, source.jobs) as client:
        reader = partial(_pour_shards, client) if client else Source.pour
        documents, reused, dropped, is_unfinished = index_source(source, output, add, reader)
    for remark in copied_fields(documents.field_names()):
        note(remark)
    if dropped:
        names = ", ".join(dropped[:MAX_PROBLEMS]) + ", …" * (len(dropped) > MAX_PROBLEMS)
        note(f"Took out {counted(len(dropped), 'document')} that the inputs now lack: {names}")
    if reused:
        note(f"Kept the parses of {counted(reused, 'unchanged document')}.")
    if is_unfinished:
        note(
            "Sketches and entries will be made when you look them up. To keep them ready, run "
            "this command once more when you have finished adding."
        )
    summarise(documents, f"Wrote {output}")


def _pour_shards(client: Client, source: Source, sink: Sink, rereading: Rereading) -> Corpus:
    from colloc_fast.cluster.index import fetched_shards

    shards = read_on(source, client, *COLUMNS, keep_text=True)
    rereading.sizes.update(shards.sizes)
    return replace(pour(fetched_shards(shards, True), sink), reading=shards.reading)
