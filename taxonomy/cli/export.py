"""`taxonomy export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from colloc_fast.command import output_option
from colloc_fast.common.console import counted, note
from colloc_fast.files.outputs import check_output
from taxonomy.cli.options import db_option, decisions_option, method_option, min_score_option

if TYPE_CHECKING:
    from taxonomy.queries import MethodName

SHOWN_TERMS = 10


@click.command()
@output_option
@click.option("--root", metavar="WORD", help="Export only what is under this word.")
@click.option(
    "--terms",
    "terms_file",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Build the hierarchy over these terms alone, one a line.",
)
@click.option(
    "--seed",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Grow this hierarchy: WordNet's folder, WN-LMF, SKOS, or a table of term, id and parent.",
)
@click.option("--new", is_flag=True, help="Write only what the text adds to the seed, best first.")
@decisions_option
@click.option("--title", metavar="TEXT", help="For a page or SKOS.  [default: the file's name]")
@click.option(
    "--base-iri", metavar="IRI", help="What SKOS identifiers start with.  [default: a URN]"
)
@db_option
@method_option
@min_score_option
def export(
    output: Path | None,
    root: str | None,
    terms_file: Path | None,
    seed: Path | None,
    new: bool,
    decisions: Path | None,
    title: str | None,
    base_iri: str | None,
    db: Path,
    method: MethodName,
    min_score: float | None,
) -> None:
    """Write the hierarchy of senses: a page, SKOS, GraphML or a table.

    The output's ending picks the format: .html, .ttl, .graphml, .tsv, .jsonl, .csv or .xlsx.

    \b
    Examples:
      taxonomy export -o taxonomy.html
      taxonomy export --root animal -o animals.ttl
      taxonomy export --terms glossary.txt -o glossary.graphml
      taxonomy export --seed thesaurus.ttl --new -o review.xlsx
    """
    from colloc_fast.documents.terms import read_term_list
    from taxonomy.export import ENDINGS, export
    from taxonomy.queries import Taxonomy
    from taxonomy.store import Store

    check_output(output, [db, *filter(None, [terms_file, seed, decisions])], ENDINGS)
    terms = read_term_list(terms_file) if terms_file else None
    with Store(db) as store:
        hierarchy = export(
            Taxonomy(store, method, min_score, decisions=decisions),
            output,
            root=root,
            terms=terms,
            seed=seed,
            new=new,
            title=title,
            base_iri=base_iri,
            progress=True,
        )
    if hierarchy.seed:
        added = sum(map(hierarchy.is_new, hierarchy.nodes))
        size = counted(len(hierarchy.seed.concepts), "concept")
        note(f"The text adds {counted(added, 'sense')} to the seed's {size}.")
        if not added:
            note("Harvest more text on the seed's subject, or lower --min-score.")
        return
    note(
        f"{counted(len(hierarchy.nodes), 'sense')} and {counted(len(hierarchy.edges), 'edge')}; "
        f"left out {len(hierarchy.implied):,} implied, {len(hierarchy.circular):,} circular and "
        f"{len(hierarchy.loose):,} that do not hold of a whole class or of any one sense."
    )
    if unplaced := [node.term for node in hierarchy.unplaced]:
        shown = ", ".join(unplaced[:SHOWN_TERMS]) + (", …" if unplaced[SHOWN_TERMS:] else "")
        note(f"Nothing links {counted(len(unplaced), 'term')} to the others: {shown}")
    if not hierarchy.edges:
        note("No relation has enough evidence. Harvest more text, or lower --min-score.")
