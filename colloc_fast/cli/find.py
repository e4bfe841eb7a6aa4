from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from colloc_fast.cli.searching import echo, query_options
from colloc_fast.cli.source import summarise
from colloc_fast.common.console import counted, note
from colloc_fast.corpus.model import Corpus
from colloc_fast.files.outputs import copied_fields
from colloc_fast.results.writing import TERMINAL_ROWS, table_format, terminal_width, write_table
from colloc_fast.search import concordance
from colloc_fast.search.query import Query


@click.command()
@click.option(
    "--sort",
    type=click.Choice(concordance.SIDES),
    help="Sort by the words on this side, nearest first.  [default: corpus order]",
)
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Take N uses at random.")
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Which sample to take."
)
@click.option(
    "--context",
    type=click.IntRange(0, concordance.MOST_CONTEXT),
    default=0,
    metavar="N",
    help="Add N sentences on each side.",
)
@query_options
def find(
    corpus: Corpus,
    query: Query,
    output: Path | None,
    sort: concordance.Side | None,
    sample: int | None,
    seed: int,
    top: int | None,
    **options: Any,
) -> None:
    """List every use of a phrase or subtree, in its sentence.

    QUERY is a phrase, with ... for a gap, or a subtree as in the pattern column of mine. In
    either, * is any word.

    \b
    Examples:
      colloc find 必要がある papers.colloc --sort left
      colloc find "give ... up" novels/ --sample 50
      colloc find "(take(*&rel=obj)(up))" novels/ -o lines.xlsx
      colloc find "[form=/un.+able/] to" novels/ --context 1
    """
    found = lines = concordance.find(corpus, query, **options)
    on_terminal = table_format(output) == "terminal"
    if sample:
        lines = lines.sample(sample, seed)
    if sort:
        lines = lines.sorted(sort)
    if top and not (on_terminal or sample or sort):
        found = lines = lines.first(top)  # which spares the search for the rest
    elif on_terminal or top:
        lines = lines[: top or sample or TERMINAL_ROWS]
    if on_terminal:
        from colloc_fast.report.lines import aligned, passages

        echo(passages(lines) if options["context"] else aligned(list(lines), terminal_width()))
    else:
        write_table(lines.columns, lines.records(), output)
        for remark in copied_fields(corpus.field_names() if output else ()):
            note(remark)
    result = f"{counted(len(found), 'use')} in {counted(found.sentence_count, 'sentence')},"
    if found is lines and len(lines) == top:
        result = f"The first {counted(top, 'use')}"
    elif len(lines) < len(found):
        result = f"{len(lines):,} of {result}"
    summarise(corpus, result, found.why_empty)
    if on_terminal and len(lines) < len(found) and not (top or sample):
        note("For more, add --top N; for all, add -o FILE.tsv or use a pipe.")
