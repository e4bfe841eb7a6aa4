"""The groups of options that subcommands share. Each group arrives as one object."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial, wraps
from typing import Any

import click
from click.core import ParameterSource

from colloc_fast.cli.source import Source
from colloc_fast.command import (
    Command,
    Decorator,
    encoding_option,
    expanded,
    jobs_option,
    text_field_option,
)
from colloc_fast.files.paths import local_path
from colloc_fast.mining.settings import SELECTIONS, SORT_KEYS, Settings

model_option = click.option(
    "--model",
    metavar="NAME",
    help="Parse documents with this spaCy pipeline.  [default: builtin, for Japanese]",
)
terms_option = click.option(
    "--terms", type=local_path, metavar="FILE", help="Parse each line of this file as one word."
)

_SOURCE_OPTIONS: list[Decorator] = [
    click.argument(
        "paths", metavar="CORPUS...", nargs=-1, required=True, type=local_path, callback=expanded
    ),
    click.option(
        "--label",
        type=click.Choice(["form", "lemma", "pos"]),
        help="Count words by form, lemma or part of speech.  [default: form, or the index's]",
    ),
    click.option(
        "--where",
        metavar="FIELD=VALUE",
        multiple=True,
        help="Only the documents with this metadata; also !=, < and >. Repeatable.",
    ),
    click.option(
        "--metadata", type=local_path, metavar="FILE", help="A table of documents and their fields."
    ),
    click.option(
        "--open",
        metavar="POS",
        multiple=True,
        help="Make words of this part of speech one slot, such as ⟨NUM⟩. Repeatable.",
    ),
    click.option(
        "--classes",
        type=local_path,
        metavar="FILE",
        help="Label words with their class, from a table of the two or from `taxonomy export`.",
    ),
    click.option("--dedupe", is_flag=True, help="Count identical sentences once."),
    click.option(
        "--dedupe-near", is_flag=True, help="Drop nearly identical ones too, such as templates."
    ),
    click.option("--strict", is_flag=True, help="Stop at a bad sentence instead of skipping it."),
    model_option,
    terms_option,
    text_field_option,
    encoding_option,
    jobs_option,
]

_NUMBER = {"type": int, "metavar": "N"}
_SETTINGS: dict[str, dict[str, Any]] = {
    "min_count": {**_NUMBER, "help": "How many uses a pattern must have."},
    "margin": {**_NUMBER, "help": "Drop a pattern if a longer one comes within N of its count."},
    "min_size": {**_NUMBER, "help": "The fewest nodes (words and particles)."},
    "max_size": {**_NUMBER, "help": "The most nodes; 0 for no limit."},
    "gapped": {"is_flag": True, "help": "Keep only wordings with a gap."},
    "min_docs": {**_NUMBER, "help": "In how many documents a collocation must occur."},
    "ordered": {"is_flag": True, "help": "Count each word order apart (FREQT, the baseline)."},
    "select": {
        "type": click.Choice(SELECTIONS),
        "help": "The paper's test, or the one for dictionaries, which keeps common phrases.",
    },
    "sort": {"type": click.Choice(SORT_KEYS), "help": "The column that ranks the rows."},
    "shape": {
        "metavar": "TAGS",
        "help": 'Keep only rows with these parts of speech, in any order, such as "VERB NOUN".',
    },
}
COMMON_SETTINGS = tuple(name for name in _SETTINGS if name != "shape")

top_option = click.option(
    "--top", type=click.IntRange(min=1), metavar="N", help="List only the first N rows."
)


def source_options(command: Command) -> Command:
    """Gives the command a `source`."""
    names = [field.name for field in fields(Source) if field.name not in ("progress", "besides")]
    return grouped(command, _SOURCE_OPTIONS, names, "source", partial(Source, progress=True))


def settings_options(defaults: Settings, names: Sequence[str] = COMMON_SETTINGS) -> Decorator:
    """Gives the command `settings`, with an option for each of these names."""
    options = [
        click.option(
            f"--{name.replace('_', '-')}", default=getattr(defaults, name), **_SETTINGS[name]
        )
        for name in names
    ]
    return lambda command: grouped(command, options, names, "settings", _settings)


def _settings(**values: Any) -> Settings:
    if click.get_current_context().get_parameter_source("min_count") is ParameterSource.DEFAULT:
        del values["min_count"]  # as a large index has its own
    return Settings(**values)


def grouped(
    command: Command,
    options: Sequence[Decorator],
    names: Sequence[str],
    parameter: str,
    build: Callable[..., object],
) -> Command:
    @wraps(command)
    def call(**values: object) -> None:
        group = build(**{name: values.pop(name) for name in names})
        command(**values, **{parameter: group})

    decorated: Command = call
    for option in reversed(options):
        decorated = option(decorated)
    return decorated
