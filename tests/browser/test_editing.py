"""An editor at the keyboard."""

import pytest
from playwright.sync_api import expect

from colloc_fast.dictionary.editing.table import DecisionTable
from tests.cli.running import EXAMPLE
from tests.server.serving import serving

expect.set_options(timeout=30_000)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "decisions.csv"


@pytest.fixture
def open_queue(visit, path):
    def open_tab():
        page = visit(f"{server.address}?lang=en#view=edit")
        expect(page.locator(".queue .current")).to_be_visible()
        return page

    with serving(EXAMPLE, "--min-count", 3, "--decisions", path) as server:
        yield open_tab


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def decisions(page, path):
    expect(page.locator(".state")).to_have_text("Saved in decisions.csv")
    return [record.decision for record in DecisionTable(path).records]


def test_twenty_rows_are_decided_by_keyboard_alone(open_queue, path):
    page, heading = open_queue(), '=1+1 <img src=x> "dk"'
    left = int(page.locator(".left").inner_text().split()[0])
    press(page, "r", "Control+a")
    page.keyboard.type(heading)
    press(page, "Enter", "n")
    page.keyboard.type("formal")
    press(page, "Enter", "e")
    expect(page.locator(".examples li").nth(4)).to_be_attached()
    picked = page.locator(".examples li").nth(4).locator("span").text_content()
    press(page, *["ArrowDown"] * 4, "Enter", *"kd" * 9, "k", "k", "u", "d", "k", "Control+z")
    saved = decisions(page, path)
    assert [own.decision for own in saved] == ["keep", "drop"] * 10 + [""]
    assert (saved[0].heading, saved[0].note) == (heading, "formal")
    assert saved[0].example.replace("【", "").replace("】", "") == picked
    assert all("【" in own.example and own.source for own in saved[:20:2])
    expect(page.locator(".queue b").first).to_have_text(heading)
    for _ in range(2):
        expect(page.locator(".left")).to_have_text(f"{left - 20} left · 10 kept · 10 dropped")
        page.reload()


def test_a_failed_save_is_shown_and_loses_nothing(open_queue, path):
    other = open_queue()
    page = open_queue()
    press(other, "d")
    assert decisions(other, path)[0].decision == "drop"
    press(page, "k", "k")
    expect(page.locator("#unsaved")).to_contain_text("The file says: Dropped")
    page.get_by_role("button", name="Use the file's").click()
    assert [own.decision for own in decisions(page, path)] == ["drop", "keep"]

    good = path.read_bytes()
    path.write_bytes(good.replace(b"drop", b"dorp"))
    press(page, "d", "k")
    expect(page.locator("#unsaved")).to_contain_text("decisions.csv:2: 'dorp' is no decision")
    expect(page.locator(".state")).to_have_text("2 changes not yet saved")
    path.write_bytes(good)
    page.get_by_role("button", name="Try again").click()
    assert [own.decision for own in decisions(page, path)] == ["drop", "keep", "drop", "keep"]
