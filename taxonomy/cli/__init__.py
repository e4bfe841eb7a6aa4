"""The `taxonomy` command."""

from __future__ import annotations

import click

from colloc_fast.command import CONTEXT_SETTINGS, run
from taxonomy.cli.export import export
from taxonomy.cli.harvest import harvest
from taxonomy.cli.query import hypernyms, hyponyms, senses, why
from taxonomy.cli.search import search
from taxonomy.cli.sources import forget, sources


@click.group(
    context_settings=CONTEXT_SETTINGS,
    commands=[harvest, search, sources, forget, hypernyms, hyponyms, senses, why, export],
)
@click.version_option(package_name="colloc-fast")
def taxonomy() -> None:
    """Build an is-a hierarchy with word senses from English text.

    \b
    Example:
      taxonomy harvest articles.jsonl
      taxonomy senses crane
    """


def main() -> None:
    run(taxonomy, "taxonomy")
