from __future__ import annotations

from pathlib import Path

import click

from colloc_fast.cli.dictionary import Listing, listing_options
from colloc_fast.cli.options import settings_options, source_options
from colloc_fast.cli.searching import note_compounds
from colloc_fast.cli.source import Source, summarise
from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.dictionary.compilation import DEFAULTS
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings
from colloc_fast.report.terminal import print_matches
from colloc_fast.results.writing import TABLE_ENDINGS, table_format


@click.command()
@click.argument("word")
@click.option("--also", metavar="WORD", multiple=True, help="Another word to look up; repeatable.")
@output_option
@listing_options
@settings_options(DEFAULTS)
@source_options
def show(
    word: str,
    also: tuple[str, ...],
    source: Source,
    settings: Settings,
    listing: Listing,
    output: Path | None,
) -> None:
    """Show a word's entry: its collocations by relation, with examples.

    WORD may also be a phrase, or a part of a Japanese compound.

    \b
    Examples:
      colloc show 挙げられる papers/
      colloc show 示す --also 述べる papers/ -o verbs.xlsx
    """
    first, *others = source.paths
    if others and first.isalpha() and not Path(first).exists():
        raise CollocError(f"{first}: no such file; to look up a second word, write --also {first}")
    check_output(output, [*source.inputs, *listing.decisions], TABLE_ENDINGS)
    edition = listing.open(source, settings)
    edition.check_output(output)
    found = [edition.find(text) for text in (word, *also)]
    rows, corpus = edition.table(found), edition.dictionary.corpus
    if table_format(output) == "terminal":
        print_matches(found)
    else:
        listing.write(rows, output)
    result = f"{counted(len(rows), 'collocation')} of {' and '.join([word, *also])}"
    summarise(corpus, result, "" if rows else rows.why_empty)
    if table_format(output) == "terminal" or not rows:
        note_compounds(corpus, word)
    if rows and rows.why_empty:
        note(f"But {rows.why_empty}.")
