"""The options that choose the rows of keyness and trends."""

from __future__ import annotations

from dataclasses import replace
from functools import wraps

import click

from colloc_fast.cli.options import COMMON_SETTINGS, settings_options, source_options, top_option
from colloc_fast.cli.searching import period_option
from colloc_fast.collocations.phrases import DEFAULTS
from colloc_fast.command import Command, output_option
from colloc_fast.mining.settings import Settings

_SETTINGS = [name for name in (*COMMON_SETTINGS, "shape") if name not in ("sort", "min_docs")]


def phrase_options(command: Command) -> Command:
    """Gives the command `period`, `output`, `top`, `words`, `settings` and `source`."""

    @period_option
    @output_option
    @top_option
    @click.option("--words", is_flag=True, help="Single words in place of collocations.")
    @click.option(
        "--min-docs",
        "spread",
        type=int,
        metavar="N",
        help="In how many documents a row must occur.  [default: a tenth, from 2 to 5]",
    )
    @settings_options(DEFAULTS, _SETTINGS)
    @source_options
    @wraps(command)
    def call(settings: Settings, words: bool, spread: int | None, **values: object) -> None:
        if spread is not None:
            settings = replace(settings, min_docs=spread)
        command(settings=settings, words=words or settings.max_size == 1, **values)

    return call
