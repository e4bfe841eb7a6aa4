from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from colloc_fast.cli.mine import shape_option
from colloc_fast.cli.options import ALL_SETTINGS, settings_options, source_options, top_option
from colloc_fast.cli.searching import write_results
from colloc_fast.cli.source import Source, summarise
from colloc_fast.collocations import key_phrases
from colloc_fast.collocations.fragments import COLUMNS
from colloc_fast.command import expanded, output_option
from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.columns import RELABELLING, TEXT_COLUMNS
from colloc_fast.corpus.views.relabel import open_tags
from colloc_fast.files.outputs import check_output
from colloc_fast.files.paths import local_path
from colloc_fast.mining.settings import Settings
from colloc_fast.results.writing import TABLE_ENDINGS


@click.command()
@click.option(
    "--against",
    metavar="CORPUS",
    multiple=True,
    type=local_path,
    callback=expanded,
    help="The reference corpus; repeatable.  [default: what --where leaves out]",
)
@output_option
@top_option
@click.option(
    "--sort",
    "ranking",
    type=click.Choice(key_phrases.RANKINGS),
    default="log_likelihood",
    help="The column that ranks the rows.",
)
@click.option(
    "--min-docs",
    "spread",
    type=int,
    metavar="N",
    help="In how many documents a collocation must occur.  [default: a tenth, from 2 to 5]",
)
@shape_option
@settings_options(key_phrases.DEFAULTS, [s for s in ALL_SETTINGS if s not in ("sort", "min_docs")])
@source_options
def keyness(
    source: Source,
    against: tuple[str, ...],
    settings: Settings,
    spread: int | None,
    shape: str,
    ranking: key_phrases.Ranking,
    top: int | None,
    output: Path | None,
) -> None:
    """List the collocations that are typical of a corpus, against another.

    \b
    Examples:
      colloc keyness papers.colloc --against novels.colloc
      colloc keyness novels/ --where author=Austen --label lemma
    """
    if not against and not source.where:
        raise CollocError(
            "name a reference corpus with --against, or choose some documents with --where"
        )
    check_output(output, (*source.inputs, *against), TABLE_ENDINGS)
    settings = replace(settings, shape=shape)
    if spread is not None:
        settings = replace(settings, min_docs=spread)
    if against:
        corpus = source.read(*COLUMNS, keep_text=True)
        other = replace(source, paths=against, where=(), metadata=None, label=corpus.label_kind)
        reference = other.read("rel", *TEXT_COLUMNS, *(RELABELLING if open_tags(corpus) else ()))
    else:
        corpus, reference = source.read_split(*COLUMNS, keep_text=True)
    rows = key_phrases.keyness(
        corpus, reference, settings, sort=ranking, jobs=source.jobs, progress=True
    )
    write_results(rows, output, top)
    summarise(corpus, counted(len(rows), "collocation"), rows.why_empty)
    summarise(reference, "Reference uses")
