"""The options that several commands take."""

from __future__ import annotations

from pathlib import Path

import click

db_option = click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default="taxonomy.db",
    metavar="FILE",
    help="The SQLite database.",
)
method_option = click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="How to score relations and find senses; paper is the published algorithm.",
)
min_score_option = click.option(
    "--min-score",
    type=click.FloatRange(0),
    metavar="X",
    help="Accept relations from this score up; 0 lists all.  [default: the method's own]",
)
decisions_option = click.option(
    "--decisions",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Your corrections: a table of hyponym, hypernym and decision (keep, drop or same).",
)
spacy_option = click.option(
    "--spacy",
    "spacy_model",
    metavar="MODEL",
    help="Tag with this spaCy pipeline, such as en_core_web_sm.  [default: a fast lexicon]",
)
