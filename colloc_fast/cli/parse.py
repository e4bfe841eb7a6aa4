"""`colloc parse`."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from colloc_fast.cli.cluster import cluster_client, cluster_option
from colloc_fast.cli.options import model_option, terms_option
from colloc_fast.command import encoding_option, file_option, jobs_option, text_field_option
from colloc_fast.common.console import counted, note


@click.command()
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@file_option("OUT.conllu", "Write to this file; add .gz, .bz2, .xz or .zst to compress it.")
@model_option
@terms_option
@text_field_option
@encoding_option
@jobs_option
@cluster_option
def parse(
    texts: tuple[str, ...],
    output: Path | None,
    model: str | None,
    terms: str | None,
    text_field: tuple[str, ...],
    encoding: str | None,
    jobs: int | None,
    cluster: str | None,
) -> None:
    """Parse documents into CoNLL-U, ready to mine.

    TEXT is a file, a folder, an archive or -: text, Markdown, HTML, Word, PDF, subtitles or Aozora
    Bunko, or many documents in a table, JSON Lines or WARC. If a run with -o is interrupted, the
    same command resumes it.

    \b
    Examples:
      colloc parse papers/ -o papers.conllu
      colloc parse survey.xlsx --text-field answer -o survey.conllu
      colloc parse essay.txt --model en_core_web_sm -o essay.conllu
    """
    from colloc_fast.corpus.parse.checkpoint import checkpoint_path
    from colloc_fast.corpus.parse.models import BUILT_IN
    from colloc_fast.corpus.parse.run import parse_text

    try:
        with cluster_client(cluster, jobs) as client:
            run = partial(parse_text, jobs=jobs)
            if client is not None:
                from colloc_fast.cluster import parse_text as parse_on

                run = partial(parse_on, client)
            summary = run(
                texts,
                output,
                model=model,
                terms=terms,
                encoding=encoding,
                text_field=text_field,
                progress=True,
            )
    except KeyboardInterrupt:
        if output and checkpoint_path(output).exists():
            note(f"Stopped. The same command resumes, from {checkpoint_path(output)}.")
        raise
    parser = "the built-in parser" if summary.model == BUILT_IN else summary.model
    share = summary.resumed_characters / summary.characters
    note(
        f"Parsed {counted(summary.sentences, 'sentence')} in "
        f"{counted(summary.documents, 'document')} with {parser}"
        + (f"; {share:.0%} was kept from an interrupted run." if share else ".")
    )
