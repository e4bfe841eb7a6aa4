"""The manual keeps up with the commands."""

import re
from pathlib import Path

import click
import pytest

import colloc_fast
from colloc_fast.cli import colloc
from taxonomy.cli import taxonomy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


@pytest.mark.parametrize("group", [colloc, taxonomy], ids=lambda group: group.name)
def test_every_command_and_option_is_documented(group):
    context = click.Context(group)
    for name in group.list_commands(context):
        assert f"{group.name} {name}" in MANUAL
        for option in group.get_command(context, name).params:
            if isinstance(option, click.Option):
                assert any(flag in MANUAL for flag in option.opts), f"{name} {option.opts}"


def test_every_public_name_is_documented():
    for name in colloc_fast.__all__:
        assert getattr(colloc_fast, name).__name__ in MANUAL


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
