"""`taxonomy search`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.files.outputs import check_output
from colloc_fast.results.writing import TABLE_ENDINGS, write_table
from taxonomy.cli.options import db_option, spacy_option
from taxonomy.cli.query import SENSE_COLUMNS, sense_rows
from taxonomy.web.settings import Settings

if TYPE_CHECKING:
    from taxonomy.web.engines import Engine
    from taxonomy.web.searching import SearchReport


Command = Callable[..., None]


def _count_option(name: str, default: int, least: int, text: str) -> Callable[[Command], Command]:
    return click.option(name, type=click.IntRange(least), default=default, metavar="N", help=text)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option(
    "--engine",
    type=click.Choice(["wikipedia", "searxng", "brave"]),
    default="wikipedia",
    help="wikipedia is any MediaWiki; searxng needs --url; brave needs BRAVE_SEARCH_API_KEY.",
)
@click.option("--url", metavar="URL", help="The engine's address.  [default: the public service]")
@click.option(
    "--contact",
    metavar="ADDRESS",
    envvar="TAXONOMY_CONTACT",
    show_envvar=True,
    help="Your e-mail address or home page, which every site sees in the User-Agent.",
)
@_count_option("--budget", Settings.budget, 1, "Stop after this many requests.")
@_count_option("--hypernym-docs", Settings.hypernym_docs, 0, "Most pages for a hypernym query.")
@_count_option("--hyponym-docs", Settings.hyponym_docs, 0, "Most pages for a hyponym query.")
@_count_option("--depth", Settings.depth, 0, "Levels to grow up and down; 0 has no follow-ups.")
@click.option(
    "--rate",
    type=float,
    metavar="X",
    help="Requests a second to each host.  [default: 1, and 3 to a MediaWiki]",
)
@click.option(
    "--allow-private", is_flag=True, help="Fetch results on private and loopback addresses too."
)
@click.option("--dry-run", is_flag=True, help="List the queries, and send nothing.")
@db_option
@spacy_option
@output_option
def search(
    words: tuple[str, ...],
    engine: str,
    url: str | None,
    contact: str | None,
    dry_run: bool,
    db: Path,
    output: Path | None,
    **options: Any,
) -> None:
    """Add evidence about words from the Web, and list their senses.

    The same command again goes on where this one stopped, and repeats no request.

    \b
    Example:
      taxonomy search crane --contact you@example.org
    """
    from taxonomy.web.engines import ENGINES

    settings = Settings(**options)
    check_output(output, [db], TABLE_ENDINGS)
    if output and output.resolve() == db.resolve():
        raise click.UsageError(f"{output} is the database; give -o another name")
    service = ENGINES[engine](url)
    if dry_run:
        _write_plan(words, service, db, settings, output)
        return
    report = _search(words, service, contact or "", db, settings)
    _write_senses(words, db, output)
    note(_summary(report, db))


def _write_plan(
    words: tuple[str, ...], engine: Engine, db: Path, settings: Settings, output: Path | None
) -> None:
    from taxonomy.web.searching import documents, preview

    rows = [
        (
            f'"{query.phrase}"',
            query.term,
            query.side.value,
            query.purpose,
            documents(query, settings),
        )
        for query in preview(words, db, settings)
    ]
    write_table(("query", "term", "finds", "purpose", "documents"), rows, output)
    note(
        f"Would ask {engine.identity} {counted(len(rows), 'query', 'queries')}, less those that "
        f"are finished, and follow up what they find, in {counted(settings.budget, 'request')} "
        "at most. Nothing was sent."
    )


def _search(
    words: tuple[str, ...], engine: Engine, contact: str, db: Path, settings: Settings
) -> SearchReport:
    from tqdm import tqdm

    from taxonomy.web import searching

    layout = "searching: {bar} {n:,}/{total:,} requests [{elapsed}]{postfix}"
    hidden = not sys.stderr.isatty()
    with tqdm(total=settings.budget, bar_format=layout, leave=False, disable=hidden) as bar:

        def show(report: SearchReport) -> None:
            counts = f"{report.queries} queries, {report.pages} pages, {report.sightings} relations"
            bar.set_postfix_str(counts, refresh=False)
            bar.update(report.requests - bar.n)

        return searching.search(words, engine, contact, db, settings, show)


def _write_senses(words: tuple[str, ...], db: Path, output: Path | None) -> None:
    from taxonomy.queries import Taxonomy, UnknownWordError
    from taxonomy.store import Store

    rows = []
    notes = []
    with Store(db) as store:
        taxonomy = Taxonomy(store)
        for word in dict.fromkeys(words):
            try:
                senses, hyponyms = taxonomy.senses(word), taxonomy.hyponyms(word)
            except UnknownWordError:
                notes.append(f"{word}: no page said anything of it; check the spelling.")
                continue
            notes.append(
                f"{word}: {counted(len(senses), 'sense')} and {counted(len(hyponyms), 'hyponym')}."
            )
            rows += [(*row, word) for row in sense_rows(senses)]
    write_table((*SENSE_COLUMNS, "word"), rows, output)
    note("\n".join(notes))


def _summary(report: SearchReport, db: Path) -> str:
    from taxonomy.web.fetcher import PRIVATE
    from taxonomy.web.searching import by_reason

    summary = (
        f"Made {counted(report.requests, 'request')}: "
        f"{counted(report.queries, 'query', 'queries')} and {counted(report.pages, 'page')}; "
        f"added {counted(report.sightings, 'sighting')} of relations to {db}"
    )
    if report.known_pages:
        summary += f"; passed over {counted(report.known_pages, 'page')} read before"
    if report.skipped:
        summary += f"; skipped {counted(report.skipped.total(), 'page')}"
        summary += f" ({by_reason(report.skipped)})"
    summary += "."
    if report.incomplete_queries:
        queries = counted(report.incomplete_queries, "query", "queries")
        summary += f" The engine answered {queries} only in part; the same command asks again."
    if PRIVATE in report.skipped:
        summary += " To read pages on private addresses, add --allow-private."
    if report.budget_spent:
        summary += " The budget is spent; the same command goes on from here."
    return summary
