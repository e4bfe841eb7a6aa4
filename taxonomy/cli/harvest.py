"""`taxonomy harvest`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from colloc_fast.cli.cluster import cluster_client, cluster_option
from colloc_fast.command import encoding_option, jobs_option, text_field_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import InputError
from taxonomy.cli.options import db_option, spacy_option

if TYPE_CHECKING:
    from taxonomy.harvesting import HarvestReport
    from taxonomy.store.writer import Replacement

NAMED_FILES = 5


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@db_option
@text_field_option
@encoding_option
@spacy_option
@jobs_option
@cluster_option
def harvest(
    files: tuple[str, ...],
    db: Path,
    text_field: tuple[str, ...],
    encoding: str | None,
    spacy_model: str | None,
    jobs: int | None,
    cluster: str | None,
) -> None:
    """Add the is-a evidence in files to the database.

    FILE is text, Markdown, HTML, Word, PDF, subtitles, a table, JSON Lines, WARC or WET, compressed
    or not; a folder or an archive; or - for standard input. If a run is stopped, the same command
    resumes it. A file that has changed replaces its earlier version.

    \b
    Example:
      taxonomy harvest articles.jsonl.xz saved-pages/
    """
    from taxonomy import harvesting

    with cluster_client(cluster, jobs) as client:
        report = harvesting.harvest(
            files,
            db,
            encoding=encoding,
            text_field=text_field,
            spacy_model=spacy_model,
            jobs=jobs,
            progress=True,
            client=client,
        )
    for remark, file in report.remarks.items():
        note(f"{file}: {remark}.")
    for problem in report.problems:
        note(f"Skipped {problem}")
    if unnamed := report.skipped - len(report.problems):
        note(f"Skipped {unnamed:,} more")
    if report.own_outputs:
        note(f"Skipped {_names(report.own_outputs)}: taxonomy's own output is no evidence.")
    _note_replacements(report.replaced)
    if report.gone:
        note(
            f"Warning: evidence still counts from what is no longer there: {_names(report.gone)}. "
            "`taxonomy forget` takes it out."
        )
    found_cue = any(report.has_cue.values())
    if (found_cue or report.replaced) and not all(report.has_cue.values()):
        note(f"Warning: {_no_cue(report)}")
    if report.documents or report.known_documents or report.replaced:
        note(_summary(report, db))
    if report.failures:
        raise InputError("\n".join(report.failures))
    if not report.has_cue:
        raise InputError("nothing else was given; name the texts themselves")
    if not found_cue and not report.replaced:
        advice = "mend what is named above" if report.damaged else "the input must be English prose"
        raise InputError(f"{_no_cue(report)}, so nothing was added; {advice}")


def _note_replacements(replaced: list[Replacement]) -> None:
    if edited := [file for file in replaced if file.kept >= file.removed]:
        note(f"Replaced the earlier version of {_names([file.file for file in edited])}.")
    if others := [file for file in replaced if file.kept < file.removed]:
        lost = counted(sum(file.removed for file in others), "sentence")
        note(
            f"Warning: replaced the earlier version of {_names([file.file for file in others])}, "
            f"most of whose evidence ({lost}) is not in the new one. If that was another "
            "document, harvest it again under a name of its own."
        )


def _no_cue(report: HarvestReport) -> str:
    files = [file for file, found in report.has_cue.items() if not found]
    causes = []
    if damaged := [file for file in files if file in report.damaged]:
        causes.append(f"nothing usable is left of {_names(damaged)} after skipping broken records")
    if whole := [file for file in files if file not in report.damaged]:
        causes.append(
            f'no English cue ("such as", "including", "and other", ...) in {_names(whole)}'
        )
    return ", and ".join(causes)


def _names(files: list[str]) -> str:
    names = ", ".join(files[:NAMED_FILES])
    if len(files) > NAMED_FILES:
        names += f" and {len(files) - NAMED_FILES:,} more"
    return names


def _summary(report: HarvestReport, db: Path) -> str:
    if not report.documents and not report.replaced:
        return f"{db} already has all that: {counted(report.known_documents, 'document')}."
    summary = (
        f"Read {counted(report.documents, 'document')} with "
        f"{counted(report.cue_sentences, 'cue sentence')}; added "
        f"{counted(report.new_sightings, 'sighting')} of relations to {db}"
    )
    if known := report.sightings - report.new_sightings:
        summary += f" ({known:,} {'was' if known == 1 else 'were'} there already)"
    if report.replaced:
        removed = counted(sum(file.removed for file in report.replaced), "old sentence")
        summary += f"; replaced {counted(len(report.replaced), 'changed file')}, removing {removed}"
    if report.known_documents:
        summary += f"; passed over {counted(report.known_documents, 'document')} harvested before"
    if report.skipped:
        summary += f"; skipped {counted(report.skipped, 'broken record')}"
    return summary + "."
