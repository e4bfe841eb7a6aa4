"""`taxonomy sources` and `taxonomy forget`."""

from __future__ import annotations

from pathlib import Path

import click

from colloc_fast.command import expanded, output_option
from colloc_fast.common.console import counted, note
from colloc_fast.files.outputs import check_output
from colloc_fast.results.writing import TABLE_ENDINGS, write_table
from taxonomy.cli.options import db_option


@click.command()
@db_option
@output_option
def sources(db: Path, output: Path | None) -> None:
    """List the files and pages that have been harvested.

    \b
    Example:
      taxonomy sources
    """
    from taxonomy.store import Store
    from taxonomy.store.reader import Harvested

    check_output(output, [db], TABLE_ENDINGS)
    with Store(db) as store:
        rows = store.sources()
    write_table(Harvested._fields, rows, output)
    documents = counted(sum(row.documents for row in rows), "document")
    summary = f"{db} holds {counted(len(rows), 'source')} with {documents}."
    if older := sum(row.extractor == "older" for row in rows):
        summary += f" An older extractor read {older:,}; harvest those again, or forget them."
    note(summary)


@click.command()
@click.argument("names", nargs=-1, required=True, metavar="SOURCE...", callback=expanded)
@db_option
def forget(names: tuple[str, ...], db: Path) -> None:
    """Take the evidence of sources out of the database.

    SOURCE is a file or a folder, which need not exist any more; a page's address; or a document as
    `taxonomy why` names it. No file is touched.

    \b
    Example:
      taxonomy forget drafts/ notes.txt
    """
    from taxonomy.store import Store

    with Store(db) as store:
        gone = store.forget(names)
    note(
        f"Forgot {counted(gone.documents, 'document')}; removed "
        f"{counted(gone.sightings, 'sighting')} of relations from {db}."
    )
