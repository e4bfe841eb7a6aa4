from __future__ import annotations

from dataclasses import replace
from pathlib import Path, PurePath

import click

from colloc_fast.cli.dictionary import decisions_option
from colloc_fast.cli.options import settings_options, source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.common.console import note
from colloc_fast.corpus.columns import COLUMNS
from colloc_fast.dictionary.compilation import DEFAULTS
from colloc_fast.dictionary.editing.edition import Edition
from colloc_fast.dictionary.editing.table import NEW_ENDINGS, DecisionTable
from colloc_fast.dictionary.model import Dictionary
from colloc_fast.files.outputs import check_output
from colloc_fast.mining.settings import Settings


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on.  [default: a free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@decisions_option("A table to edit the dictionary in; repeatable, and changes go to the last.")
@settings_options(DEFAULTS)
@source_options
def serve(
    source: Source,
    settings: Settings,
    decisions: tuple[Path, ...],
    port: int | None,
    no_browser: bool,
) -> None:
    """Explore a corpus in the browser. Only this machine can connect, and only with the key.

    --min-count and the other options of mining are those of the dictionary's entries.

    \b
    Examples:
      colloc serve papers.colloc
      colloc serve papers.colloc --decisions decisions.csv
    """
    from colloc_fast import server

    tables = list(map(DecisionTable, decisions[:-1]))
    for path in decisions[-1:]:
        check_output(path, source.named_files, () if path.exists() else NEW_ENDINGS)
        tables.append(DecisionTable(path, may_be_new=True))
    # A taken port should be told before a long read, not after it.
    with server.listen(port or 0) as listener:
        corpus = replace(source, besides=decisions).read(*COLUMNS, keep_text=True)
        edition = Edition(Dictionary(corpus, settings, jobs=source.jobs), *tables)
        summarise(corpus, "Serving pages")
        for table in tables[-1:]:
            saved = f"Decisions made under Edit are saved in {table.path}"
            note(f"{edition.decisions.why_unsaved() or saved}.")
        title = ", ".join(PurePath(path).name.partition(".")[0] or path for path in source.paths)
        server.run(listener, server.Explorer(corpus, title, source.jobs, edition), not no_browser)
