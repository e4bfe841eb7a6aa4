from __future__ import annotations

from pathlib import Path

import click

from colloc_fast.cli.options import source_options, top_option
from colloc_fast.cli.searching import (
    note_compounds,
    ordered_option,
    period_option,
    read_searched,
    write_results,
)
from colloc_fast.cli.source import Source, summarise
from colloc_fast.command import output_option
from colloc_fast.common.console import counted
from colloc_fast.search import counting
from colloc_fast.search.query import Phrase, lone_word, parse_query


@click.command()
@click.argument("query")
@output_option
@top_option
@click.option("--by", metavar="FIELD", help="A row for each value of this metadata, or document.")
@period_option
@ordered_option
@source_options
def count(
    query: str,
    source: Source,
    by: str | None,
    period: str | None,
    ordered: bool,
    top: int | None,
    output: Path | None,
) -> None:
    """Count a query's uses, or what fills its ?.

    QUERY is as for find. Fillers are listed by lemma, unless --label says otherwise.

    \b
    Examples:
      colloc count "(示す(を(?)))" papers.colloc
      colloc count "play a ? role" papers/
      colloc count だけでなく papers/ novels/ --by folder
      colloc count "(?)" papers.colloc --top 100
    """
    parsed = parse_query(query)
    corpus = read_searched(source, output)
    rows = counting.count(
        corpus, parsed, by=by, period=period, label=source.label, ordered=ordered, top=top
    )
    write_results(rows, output, top)
    summarise(corpus, counted(len(rows), "row"), rows.why_empty)
    is_total = isinstance(parsed, Phrase) and by is None and rows
    note_compounds(corpus, lone_word(parsed), rows[0].uses if is_total else 0)
