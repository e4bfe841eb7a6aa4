from __future__ import annotations

import heapq
from collections.abc import Iterator
from pathlib import Path

import click

from colloc_fast.cli.options import settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.collocations.frequent import (
    FROM_ONE_NODE,
    FrequentPattern,
    parse_blocks,
    pattern_blocks,
)
from colloc_fast.command import output_option
from colloc_fast.common.console import counted
from colloc_fast.files.outputs import check_output, open_output
from colloc_fast.mining.settings import Settings
from colloc_fast.results._tsv import tsv_lines
from colloc_fast.results.writing import TABLE_ENDINGS, TERMINAL_ROWS, table_format, write_table


@click.command()
@output_option
@settings_options(FROM_ONE_NODE, ("min_count", "min_size", "max_size", "ordered"))
@click.option("--wildcard", is_flag=True, help="Add each way of hanging a * on a pattern.")
@source_options
def patterns(source: Source, settings: Settings, wildcard: bool, output: Path | None) -> None:
    """List every frequent pattern.

    \b
    Example:
      colloc patterns papers.conllu --min-count 50 -o patterns.tsv
    """
    check_output(output, source.inputs, TABLE_ENDINGS)
    corpus = source.read()
    total = 0

    def blocks() -> Iterator[bytes]:
        nonlocal total
        for block, rows in pattern_blocks(
            corpus, settings, wildcard=wildcard, jobs=source.jobs, progress=True
        ):
            total += rows
            yield block

    _write(blocks(), output)
    lower = "--min-count or --min-size" if settings.min_size > 1 else "--min-count"
    why_empty = "" if total else f"none occurs {settings.min_count} times; lower {lower}"
    summarise(corpus, counted(total, "pattern"), why_empty)


def _write(blocks: Iterator[bytes], output: Path | None) -> None:
    columns, form = FrequentPattern._fields, table_format(output)
    if form == ".tsv":
        with open_output(output) as stream:
            stream.write(tsv_lines([columns]))
            stream.writelines(blocks)
    elif form == "terminal":
        write_table(columns, heapq.nlargest(TERMINAL_ROWS + 1, parse_blocks(blocks)), output)
    else:
        write_table(columns, parse_blocks(blocks), output)
