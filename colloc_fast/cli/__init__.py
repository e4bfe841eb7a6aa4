"""The `colloc` command. Each subcommand is the module of its name."""

from __future__ import annotations

from importlib import import_module

import click

from colloc_fast.command import CONTEXT_SETTINGS, run

COMMANDS = (
    "mine",
    "find",
    "count",
    "sketch",
    "keyness",
    "trends",
    "show",
    "dictionary",
    "serve",
    "patterns",
    "compare",
    "trees",
    "index",
    "parse",
)


class LazyGroup(click.Group):
    """Imports only the subcommand that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command


@click.group(cls=LazyGroup, context_settings=CONTEXT_SETTINGS)
@click.version_option(package_name="colloc-fast")
def colloc() -> None:
    """Find collocations, with gaps and in any word order, in documents or parsed corpora.

    \b
    Example:
      colloc mine papers/ --gapped --min-size 3
    """


def main() -> None:
    run(colloc, "colloc")
