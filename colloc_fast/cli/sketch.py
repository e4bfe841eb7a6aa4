from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from colloc_fast.cli.options import source_options
from colloc_fast.cli.searching import echo, note_compounds, read_searched
from colloc_fast.cli.source import Source, summarise
from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.results.writing import table_format, terminal_width, write_table
from colloc_fast.search.words import two_words
from colloc_fast.sketching import sketches

TERMINAL_ROWS = 8  # of each relation


@click.command()
@click.argument("word")
@click.option("--versus", metavar="WORD", help="Set this word beside it.")
@output_option
@click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="List only N rows of each relation."
)
@click.option(
    "--min-count",
    type=click.IntRange(min=1),
    default=sketches.MIN_COUNT,
    metavar="N",
    help="How many uses a pair must have.",
)
@click.option(
    "--compounds", is_flag=True, help="Count a compound under its head noun: 精度向上 as 向上."
)
@source_options
def sketch(
    word: str,
    source: Source,
    versus: str | None,
    top: int | None,
    output: Path | None,
    **options: Any,
) -> None:
    """List a word's collocates, by grammatical relation.

    \b
    Examples:
      colloc sketch 影響 papers.colloc
      colloc sketch 述べる --versus 示す papers.colloc
      colloc sketch play novels/ -o play.xlsx
    """
    if source.label not in (None, "lemma"):
        raise CollocError("a sketch is by lemma; drop --label, or list forms with colloc count")
    corpus = read_searched(source, output)
    if versus is None and (both := two_words(word)):
        word, versus = both
    on_terminal = table_format(output) == "terminal"
    shown = top or (TERMINAL_ROWS if on_terminal else None)
    options |= {"top": shown, "jobs": source.jobs}
    if versus is None:
        found: sketches.Sketch[Any] = sketches.sketch(corpus, word, **options)
    else:
        from colloc_fast.sketching.contrast import contrast

        found = contrast(corpus, word, versus, **options)
    if not on_terminal:
        write_table(found.columns, found, output)
    elif found:
        from colloc_fast.report.sketches import contrast_lines, sketch_lines

        lay_out: Callable[..., Iterable[str]]
        lay_out = sketch_lines if versus is None else contrast_lines
        echo(lay_out(found, terminal_width(), in_full=top is not None))
    result = f"{counted(len(found), 'collocate')} of {_named(found.headwords)}"
    summarise(corpus, result, found.why_empty)
    if on_terminal and versus is None and not options["compounds"]:
        note_compounds(corpus, word)
    if others := [
        other for one in (word, versus) if one for other in sketches.see_also(corpus, one)
    ]:
        note(f"See also {_named(others)}.")
    if on_terminal and found and not top:
        note(
            f"Up to {TERMINAL_ROWS} rows a relation. For more, add --top N, -o FILE.xlsx or a pipe."
        )


def _named(headwords: Iterable[sketches.Headword]) -> str:
    return " and ".join(f"{one.lemma} ({counted(one.uses, 'use')})" for one in headwords)
