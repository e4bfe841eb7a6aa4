from __future__ import annotations

from dataclasses import replace
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import click

from colloc_fast.cli.phrases import phrase_options
from colloc_fast.cli.searching import write_results
from colloc_fast.cli.source import Source, summarise
from colloc_fast.collocations import key_phrases
from colloc_fast.collocations.fragments import COLUMNS
from colloc_fast.collocations.key_phrases import GroupPhrase
from colloc_fast.command import expanded
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.columns import RELABELLING, TEXT_COLUMNS
from colloc_fast.corpus.join import concatenate
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.views.relabel import open_tags
from colloc_fast.files.outputs import check_output
from colloc_fast.files.paths import local_path
from colloc_fast.results.frames import Table
from colloc_fast.results.writing import TABLE_ENDINGS, TERMINAL_ROWS, table_format, write_table


@click.command()
@click.option(
    "--against",
    metavar="CORPUS",
    multiple=True,
    type=local_path,
    callback=expanded,
    help="The reference corpus; repeatable.  [default: what --where leaves out]",
)
@click.option("--by", metavar="FIELD", help="Set each value of this metadata against the rest.")
@click.option(
    "--sort",
    type=click.Choice(key_phrases.RANKINGS),
    default="log_likelihood",
    help="The column that ranks the rows.",
)
@phrase_options
def keyness(
    source: Source,
    against: tuple[str, ...],
    by: str | None,
    period: str | None,
    top: int | None,
    output: Path | None,
    **options: Any,
) -> None:
    """List the collocations or words that are typical of a corpus, against another.

    \b
    Examples:
      colloc keyness papers.colloc --against novels.colloc
      colloc keyness novels/ --where author=Austen --label lemma
      colloc keyness novels/ --by author --words --top 20
    """
    if not (against or source.where or by):
        raise CollocError(
            "name a reference corpus with --against, choose some documents with --where, "
            "or name a field with --by"
        )
    if by and against:
        raise CollocError("--by sets each value against the rest; leave out --against")
    if period and not by:
        raise CollocError("--period groups the values of a field; add --by")
    check_output(output, (*source.inputs, *against), TABLE_ENDINGS)
    options |= {"jobs": source.jobs, "progress": True}
    noun = "word" if options["words"] else "collocation"
    if by:
        found: Table[GroupPhrase]
        if source.dedupe or source.dedupe_near:
            corpus, found = _each_deduped(source, by, period, options)
        else:
            corpus = source.read(*COLUMNS, keep_text=True)
            found = key_phrases.keyness_by(corpus, by, period=period, **options)
        groups = _write_groups(found, output, top)
        result = f"{counted(len(found), noun)} for {counted(groups, 'value')}"
        return summarise(corpus, result, found.why_empty)
    if against:
        corpus = source.read(*COLUMNS, keep_text=True)
        other = replace(source, paths=against, where=(), metadata=None, label=corpus.label_kind)
        reference = other.read("rel", *TEXT_COLUMNS, *(RELABELLING if open_tags(corpus) else ()))
    else:
        corpus, reference = source.read_split(*COLUMNS, keep_text=True)
    rows = key_phrases.keyness(corpus, reference, **options)
    write_results(rows, output, top)
    summarise(corpus, counted(len(rows), noun), rows.why_empty)
    summarise(reference, "Reference uses")


def _each_deduped(
    source: Source, by: str, period: str | None, options: dict[str, Any]
) -> tuple[Corpus, Table[GroupPhrase]]:
    """One run for each value, as no side may lose a sentence for a copy that the other has."""
    as_read = replace(source, dedupe=False, dedupe_near=False, open=(), classes=None)
    corpus = as_read.read(*COLUMNS, *RELABELLING, keep_text=True)
    groups = key_phrases.compared_groups(corpus, by, period)
    view = replace(source, where=(), metadata=None).view
    rows, why_empty = list[GroupPhrase](), ""
    for value in filter(None, groups.names):
        is_own = groups.having(value)[corpus.documents]
        own, rest = (view(concatenate([corpus.select(s)], dedupe=True)) for s in (is_own, ~is_own))
        found = key_phrases.keyness(own, rest, **options)
        rows += [GroupPhrase(*row, value) for row in found]
        why_empty = why_empty or found.why_empty
    return corpus, Table(rows, GroupPhrase._fields, "" if rows else why_empty)


def _write_groups(found: Table[GroupPhrase], output: Path | None, top: int | None) -> int:
    """`top` is for each value, and a terminal's rows are shared out. Gives the number of values."""
    count, on_terminal = len({row.value for row in found}), table_format(output) == "terminal"
    each = top or (max(TERMINAL_ROWS // max(count, 1), 1) if on_terminal else None)
    rows = [row for _, own in groupby(found, lambda row: row.value) for row in islice(own, each)]
    if on_terminal:
        write_table(["value", *found.columns[:5]], ((row.value, *row[:5]) for row in rows), output)
        if len(rows) < len(found) and not top:
            note("These are each value's top rows. For all, add -o FILE.tsv or use a pipe.")
    else:
        write_table(found.columns, rows, output)
    return count
