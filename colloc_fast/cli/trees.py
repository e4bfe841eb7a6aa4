from __future__ import annotations

from pathlib import Path

import click

from colloc_fast.cli.options import source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.command import file_option
from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus import write_trees
from colloc_fast.files.outputs import check_output, open_output

_NOT_PLAIN_TEXT = (".gz", ".bz2", ".xz", ".zst", ".jsonl", ".csv", ".xlsx", ".colloc")


@click.command()
@file_option("FILE", "Write to this file.")
@source_options
def trees(source: Source, output: Path | None) -> None:
    """Show the trees that are mined, one S-expression a line.

    \b
    Example:
      colloc trees papers.conllu --label lemma | head
    """
    check_output(output, source.inputs)
    if output and output.suffix.lower() in _NOT_PLAIN_TEXT:
        raise CollocError(
            f"{output}: trees are plain text; use a name like corpus.trees, or a pipe"
        )
    corpus = source.read()
    with open_output(output) as stream:
        write_trees(corpus, stream)
    summarise(corpus, counted(corpus.node_count - corpus.edge_count, "tree"))
