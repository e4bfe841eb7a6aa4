"""`taxonomy hypernyms`, `hyponyms`, `senses` and `why`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

import click

from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.files.outputs import check_output
from colloc_fast.results.writing import TABLE_ENDINGS, Cell, write_table
from taxonomy.cli.options import db_option, decisions_option, method_option, min_score_option

if TYPE_CHECKING:
    from taxonomy.queries import MethodName, Sense, Taxonomy

SENSE_COLUMNS = ("sense", "hypernym", "score", "plain_score", "documents")


class _Options(TypedDict):
    db: Path
    method: MethodName
    decisions: Path | None
    min_score: float | None


def _word_query(function: Callable[..., None]) -> click.Command:
    for decorate in (output_option, decisions_option, min_score_option, method_option, db_option):
        function = decorate(function)
    return click.command()(click.argument("word")(function))


@contextmanager
def _opened(
    output: Path | None,
    db: Path,
    method: MethodName,
    decisions: Path | None,
    min_score: float | None = None,
) -> Iterator[Taxonomy]:
    from taxonomy.queries import Taxonomy
    from taxonomy.store import Store

    check_output(output, [db, *filter(None, [decisions])], TABLE_ENDINGS)
    with Store(db) as store:
        yield Taxonomy(store, method, min_score, decisions=decisions)


def _sum_up(number: int, noun: str, word: str, taxonomy: Taxonomy) -> None:
    if number or not taxonomy.min_score:
        note(f"{word}: {counted(number, noun)} with a score of {taxonomy.min_score:g} or more.")
    else:
        note(
            f"{word}: no {noun} has enough evidence. Harvest more text, or list what there is "
            f"with `taxonomy {'hyponyms' if noun == 'hyponym' else 'hypernyms'} --min-score 0`."
        )


@_word_query
def hypernyms(word: str, output: Path | None, **options: Unpack[_Options]) -> None:
    """List what WORD is, best first.

    \b
    Example:
      taxonomy hypernyms copper
    """
    with _opened(output, **options) as taxonomy:
        rows = [(r.hypernym, r.score, r.documents, r.sense) for r in taxonomy.hypernyms(word)]
    write_table(("term", "score", "documents", "sense"), rows, output)
    _sum_up(len(rows), "hypernym", word, taxonomy)


@_word_query
def hyponyms(word: str, output: Path | None, **options: Unpack[_Options]) -> None:
    """List the kinds and instances of WORD, best first.

    Those of its compounds count too: France is a European country, and so a country.

    \b
    Example:
      taxonomy hyponyms countries -o countries.csv
    """
    with _opened(output, **options) as taxonomy:
        rows = [(r.hyponym, r.score, r.documents) for r in taxonomy.hyponyms(word)]
    write_table(("term", "score", "documents"), rows, output)
    _sum_up(len(rows), "hyponym", word, taxonomy)


@_word_query
def senses(word: str, output: Path | None, **options: Unpack[_Options]) -> None:
    """List the senses of WORD, with the hypernyms of each.

    \b
    Example:
      taxonomy senses crane
    """
    from taxonomy.hierarchy.building import Linker

    with _opened(output, **options) as taxonomy:
        found = taxonomy.senses(word)
        relations = taxonomy.relations()
        with relations.store.transaction():
            linker, key = Linker(relations), taxonomy.key(word) or ""
            node = linker.named_by_member(key)
            sense = node and linker.classes.usual_sense(key)
    write_table(SENSE_COLUMNS, sense_rows(found), output)
    _sum_up(len(found), "sense", word, taxonomy)
    if node and sense:
        note(f"The sense {sense!r} is a class, which the export calls {node.term} ({node.sense}).")
    elif node:
        note(f"It is also a class with no accepted hypernym: {node.term} ({node.sense}).")


def sense_rows(found: Sequence[Sense]) -> list[tuple[Cell, ...]]:
    return [
        (sense.name, relation.hypernym, relation.score, relation.plain_score, relation.documents)
        for sense in found
        for relation in sense.relations
    ]


@click.command()
@click.argument("word")
@click.argument("hypernym")
@db_option
@method_option
@decisions_option
@output_option
def why(
    word: str,
    hypernym: str,
    db: Path,
    method: MethodName,
    decisions: Path | None,
    output: Path | None,
) -> None:
    """Show the sentences that say that WORD is a HYPERNYM.

    If there is none but the export infers the edge, it says from what.

    \b
    Example:
      taxonomy why crane bird
    """
    with _opened(output, db, method, decisions) as taxonomy:
        citations = taxonomy.why(word, hypernym)
        inference = None if citations else taxonomy.inference(word, hypernym)
    if not citations and not inference:
        raise CollocError(
            f"no sentence puts {word!r} under {hypernym!r}; "
            "`taxonomy hypernyms --min-score 0` lists a word's hypernyms"
        )
    rows = [(c.hypernym, c.pattern.label, c.source, c.sentence) for c in citations]
    write_table(("hypernym", "pattern", "source", "sentence"), rows, output)
    if inference:
        note(
            f"No sentence says so. The export infers that {inference.hyponym!r} is under "
            f"{inference.hypernym!r}, since {inference.reason}."
        )
    else:
        note(f"{counted(len({citation.sentence for citation in citations}), 'sentence')}.")
