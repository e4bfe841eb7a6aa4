from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from colloc_fast.cli.cluster import cluster_client, cluster_option
from colloc_fast.cli.options import source_options
from colloc_fast.cli.source import Source, read_on, summarise
from colloc_fast.command import file_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus import COLUMNS
from colloc_fast.corpus.index.writing import build_index
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus
from colloc_fast.files.outputs import copied_fields
from colloc_fast.indexing.building import for_output, index_source
from colloc_fast.indexing.recipes import recipe_of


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
    if cluster:  # before it starts; `index_source` does this itself
        source = for_output(source, output)
    with cluster_client(cluster, source.jobs) as client:
        if client is None:
            documents, reused, dropped = index_source(source, output, add)
        else:
            from colloc_fast.cluster.index import fetched_shards

            shards = read_on(source, client, *COLUMNS, keep_text=True)

            def read(sink: Sink) -> Corpus:
                return replace(pour(fetched_shards(shards, True), sink), reading=shards.reading)

            recipe = partial(recipe_of, source, output)
            documents = build_index(read, output, recipe=recipe, jobs=source.jobs)
            reused, dropped = 0, ()
    for remark in copied_fields(documents.field_names()):
        note(remark)
    if dropped:
        names = ", ".join(dropped[:MAX_PROBLEMS]) + ", …" * (len(dropped) > MAX_PROBLEMS)
        note(f"Took out {counted(len(dropped), 'document')} that the inputs now lack: {names}")
    if reused:
        note(f"Kept the parses of {counted(reused, 'unchanged document')}.")
    summarise(documents, f"Wrote {output}")
