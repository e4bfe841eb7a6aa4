from __future__ import annotations

from pathlib import Path

import click

from colloc_fast.cli.dictionary import examples_option, write_entries
from colloc_fast.cli.options import settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.common.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.common.outputs import check_output
from colloc_fast.common.tables import TABLE_ENDINGS, table_format
from colloc_fast.dictionary import DEFAULTS, Dictionary
from colloc_fast.mining.settings import Settings
from colloc_fast.report.terminal import print_entries


@click.command()
@click.argument("word")
@click.option("--also", metavar="WORD", multiple=True, help="Another word to look up; repeatable.")
@output_option
@examples_option
@settings_options(DEFAULTS)
@source_options
def show(
    word: str,
    also: tuple[str, ...],
    source: Source,
    settings: Settings,
    examples: int,
    output: Path | None,
) -> None:
    """Show a word's collocations, with examples.

    WORD may also be a phrase, or a part of a Japanese compound.

    \b
    Examples:
      colloc show 挙げられる papers/
      colloc show 示す --also 述べる papers/ --label lemma -o verbs.xlsx
    """
    first, *others = source.paths
    if others and first.isalpha() and not Path(first).exists():
        raise CollocError(f"{first}: no such file; to look up a second word, write --also {first}")
    check_output(output, source.inputs, TABLE_ENDINGS)
    corpus = source.read(keep_text=True)
    dictionary = Dictionary(corpus, settings, examples=examples, jobs=source.jobs, progress=True)
    entries = dictionary.lookup(word, *also)
    if table_format(output) == "terminal":
        print_entries(entries)
    else:
        write_entries(entries, output)
    result = f"{counted(len(entries), 'collocation')} of {' and '.join([word, *also])}"
    summarise(corpus, result, "" if entries else entries.why_empty)
    if entries and entries.why_empty:
        note(f"But {entries.why_empty}.")
