from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from colloc_fast.cli.searching import note_compounds, period_option, query_options, write_rows
from colloc_fast.cli.source import summarise
from colloc_fast.common.console import counted
from colloc_fast.corpus.model import Corpus
from colloc_fast.search.counting import tally
from colloc_fast.search.query import Phrase, Query, lone_word


@click.command()
@click.option("--by", metavar="FIELD", help="A row for each value of this metadata, or document.")
@period_option
@query_options
def count(corpus: Corpus, query: Query, output: Path | None, **options: Any) -> None:
    """Count a query's uses, or what fills its ?.

    QUERY is as for find. Fillers are listed by lemma, unless --label says otherwise.

    \b
    Examples:
      colloc count "(示す(を(?)))" papers.colloc
      colloc count "play a ? role" papers/
      colloc count だけでなく papers/ novels/ --by folder
      colloc count "(?)" papers.colloc --top 100
    """
    cells, columns, uses, why_empty = tally(corpus, query, **options)
    write_rows(columns, cells, output)
    summarise(corpus, counted(len(uses), "row"), why_empty)
    is_total = isinstance(query, Phrase) and options["by"] is None and len(uses)
    note_compounds(corpus, lone_word(query), int(uses[0]) if is_total else 0)
