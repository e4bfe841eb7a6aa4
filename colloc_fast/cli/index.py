from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from colloc_fast.cli.cluster import cluster_client, cluster_option
from colloc_fast.cli.options import source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.common.console import note
from colloc_fast.common.threads import job_count, meanwhile
from colloc_fast.corpus import COLUMNS, concatenate, write_index
from colloc_fast.dictionary.model import arrays_to_store
from colloc_fast.files.outputs import check_output, copied_fields


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    required=True,
    metavar="NAME.colloc",
    help="The index to write.",
)
@source_options
@cluster_option
def index(source: Source, output: Path, cluster: str | None) -> None:
    """Encode a corpus once, so that it opens at once.

    \b
    Example:
      colloc index papers/ -o papers.colloc
      colloc mine papers.colloc --min-count 20
    """
    check_output(output, source.inputs, [".colloc"])
    extras = partial(arrays_to_store, jobs=source.jobs)
    with cluster_client(cluster, source.jobs) as client:
        if client is None:
            corpus = source.read(*COLUMNS, keep_text=True)
            # Joining drops the words and names of the documents that are left out.
            kept = concatenate([corpus]) if source.where else corpus
            # The extras come last in the file, so they are mined while the columns are written.
            await_extras = meanwhile(partial(extras, kept), job_count(source.jobs))
            write_index(kept, output, lambda _: await_extras())
            for remark in copied_fields(kept.field_names()):
                note(remark)
            summarise(corpus, f"Wrote {output}")
        else:
            from colloc_fast.cluster import write_index as write_shards

            shards = source.read_on(client, *COLUMNS, keep_text=True)
            write_shards(shards, output, extras, progress=True)
            summarise(shards, f"Wrote {output}")
