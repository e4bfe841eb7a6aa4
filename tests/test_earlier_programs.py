"""What follows release 0.2.0's manual still runs: its commands, Python, names and arguments."""

import inspect
import pkgutil
import re
from pathlib import Path

import pytest

from tests import manual
from tests.test_docs import follow, prepared, sitecustomize  # noqa: F401

_, *_SECTIONS = Path(__file__).with_name("manual-0.2.0.md").read_text("utf-8").split("\n## ")
PAGES = dict(section.split("\n", 1) for section in _SECTIONS)
NAMES = dict(re.findall(r"`([\w.]+)(?:\((.*)\))?`", PAGES.pop("Names")))


@pytest.mark.parametrize("page", PAGES)
def test_examples_still_run(page, follow, monkeypatch):  # noqa: F811
    """Of `parse`, which is slow, only the options are checked."""
    monkeypatch.setattr(manual, "NEEDS_MORE", manual.NEEDS_MORE | {"parse"})
    assert follow(PAGES[page]) or "<!-- not run -->" in PAGES[page]


@pytest.mark.parametrize("name", NAMES)
def test_name_takes_its_arguments(name):
    if "cluster" in name:
        pytest.importorskip("distributed")
    called = pkgutil.resolve_name(name)
    by_position, _, by_name = (
        re.findall(r"(?:^|, )(\w+)", part) for part in NAMES[name].partition("*")
    )
    if by_position or by_name:
        now = [own for own in inspect.signature(called).parameters if own != "self"]
        assert now[: len(by_position)] == by_position
        assert set(by_name) <= set(now)
