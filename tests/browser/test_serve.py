"""A lexicographer's jobs in the served app. The numbers on screen are the commands'."""

import csv
import re
from functools import cache
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.cli.running import colloc, rows_of
from tests.report.corpora import HOSTILE, write_hostile
from tests.server.serving import dated_papers, serving, write_endless

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    return dated_papers(tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="session")
def table(papers):
    return cache(lambda command: rows_of(colloc(*command.split(), *papers).stdout))


@pytest.fixture(scope="module")
def address(papers):
    with serving(*papers) as server:
        yield f"{server.address}?lang=en"


def search(page, text):
    expect(page.locator("main")).to_have_attribute("aria-busy", "false")
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")


def open_tab(page, name):
    tab = page.locator(".tabs").get_by_role("link", name=name)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def download_csv(page, folder):
    earlier = set(folder.iterdir())
    page.get_by_role("button", name="Download CSV").click()
    for _ in range(300):
        page.wait_for_timeout(100)
        saved = set(folder.iterdir()) - earlier
        if len(saved) == 1 and (path := saved.pop()).suffix in ("", ".csv") and path.stat().st_size:
            return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    pytest.fail("nothing was downloaded")


def expect_column(page, number, rows, name):
    cells = page.locator(f"tbody td:nth-child({number})")
    expect(cells).to_have_text([row[name] for row in rows[:50]])


def test_see_every_use_of_a_phrase(visit, address, table, downloads):
    page = visit(address)
    search(page, "必要がある")
    lines = table("find 必要がある --sort left")
    expect(page.locator(".lead")).to_contain_text(f"{len(lines)} uses")
    page.get_by_label("Sort by").select_option("left")
    sentences = [line["left"] + line["match"] + line["right"] for line in lines]
    expect(page.locator(".kwic")).to_have_text(sentences)
    page.locator(".line summary").nth(1).click()
    expect(page.locator(".passage .own")).to_have_text(sentences[1])
    page.reload()
    expect(page.locator(".passage .own")).to_have_text(sentences[1])

    assert download_csv(page, downloads) == lines

    open_tab(page, "Rates")
    years = sorted(table("count 必要がある --by year"), key=lambda row: row["text"])
    expect_column(page, 4, years, "uses")
    expect(page.locator("figure rect")).to_have_count(10)
    open_tab(page, "Spread")
    expect(page.locator(".barcode")).to_have_count(len({line["document"] for line in lines}))
    page.go_back()
    expect_column(page, 1, years, "text")


def test_list_a_verbs_objects_by_picking_from_a_tree(visit, address, table):
    page = visit(address)
    search(page, "結果を示す")
    page.locator(".line summary").first.click()
    for at in range(3):
        page.locator(".arcs button:has(mark)").nth(at).click()
    page.locator(".picks select").first.select_option("any")
    expect(page.locator(".picked code")).to_have_text("(lemma=示す(lemma=を(?)))")
    page.locator(".picked a").click()
    objects = table("count (lemma=示す(lemma=を(?)))")
    expect_column(page, 1, objects, "text")
    expect_column(page, 3, objects, "uses")
    page.locator("tbody .tally").first.click()
    expect(page.locator(".line")).to_have_count(int(objects[0]["uses"]))


def test_read_an_entry_and_set_two_words_side_by_side(visit, address, table):
    page = visit(address)
    search(page, "挙げられる")
    expect(page.locator("h1")).to_have_text("挙げる")
    pair = next(row for row in table("sketch 挙げる") if row["collocate"] == "点")
    count = page.locator("summary", has=page.get_by_text(pair["text"], exact=True)).first
    expect(count.get_by_role("link")).to_have_text(pair["uses"])
    count.get_by_role("link").click()
    expect(page.locator(".line")).to_have_count(int(pair["uses"]))
    page.go_back()
    open_tab(page, "Network")
    expect(page.locator("svg a", has_text=pair["text"]).locator("text")).to_have_text(pair["uses"])

    page.get_by_label("Compare with").fill("示す")
    page.keyboard.press("Enter")
    row = table("sketch 挙げる --versus 示す")[0]
    shown = page.locator(".contrast li", has=page.get_by_text(row["collocate"], exact=True))
    expect(shown.first.locator(".tally")).to_have_text([row["uses"], row["versus_uses"]])
    open_tab(page, "Both entries")
    first, second = (side.bounding_box() for side in page.locator(".abreast > section").all())
    assert first["y"] == second["y"] and first["x"] < second["x"]


def test_mine_and_find_what_sets_documents_apart(visit, address, table):
    page = visit(address)
    page.get_by_role("link", name="Collocations").click()
    page.get_by_label("Min. count").fill("3")
    page.get_by_role("button", name="Find collocations").click()
    rows = table("mine --min-count 3")
    expect_column(page, 1, rows, "text")
    expect_column(page, 2, rows, "uses")
    page.get_by_role("link", name="Next").click()
    expect_column(page, 1, rows[50:], "text")

    page.get_by_role("link", name="Keyness").click()
    page.get_by_label("Comparison").select_option("<")
    page.get_by_label("Value").select_option("2006")
    page.get_by_label("Min. count").fill("3")
    page.get_by_role("button", name="Compare").click()
    rows = table("keyness --where year<2006 --min-count 3")
    for number, name in enumerate(["text", "uses", "reference_uses"], 1):
        expect_column(page, number, rows, name)
    expect(page.locator("figure circle")).to_have_count(len(rows))
    link = page.locator("tbody td:nth-child(3) a").last
    uses = int(link.text_content())
    link.click()
    expect(page.locator(".line")).to_have_count(uses)
    page.go_back()
    expect(link).to_be_in_viewport()


def test_advice_names_the_pages_controls(visit, address):
    page = visit(f"{address}#view=collocations&min_count=9999")
    expect(page.get_by_role("alert")).to_contain_text("lower “Min. count”")


def test_long_work_shows_progress_and_can_be_cancelled(visit, tmp_path):
    with serving(write_endless(tmp_path)) as server:
        page = visit(f"{server.address}?lang=en#view=collocations&min_count=2&max_size=7")
        expect(page.get_by_role("progressbar")).to_be_visible()
        search(page, "(list(w1))")
        expect(page.locator(".line")).to_have_count(50)
        page.get_by_role("navigation").get_by_role("link", name="Collocations").click()
        expect(page.get_by_label("Max. size")).to_have_value("7")
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("Cancelled")
        assert "rows" in server.ask("collocations", max_size=2)
        search(page, "list")  # with no index, the first entry has to be mined
        expect(page.locator("#task a")).to_have_text("Entry")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("main h1")).to_have_count(0)
        expect(page.get_by_role("alert")).to_contain_text("Cancelled")


def test_every_screen_fits_a_phone_in_japanese_and_keeps_text_as_text(visit, tmp_path):
    word, other = HOSTILE[1], HOSTILE[0]
    routes = [{"view": view, "q": other, "open": 0} for view in ("lines", "spread", "related")]
    routes += [{"view": view, "word": word} for view in ("entry", "network")]
    routes += [{"view": view, "word": word, "versus": other} for view in ("compare", "entries")]
    routes += [{"view": "fillers", "q": "(*(?))"}, {"view": "search", "q": "(<img src=x>"}, {}]
    routes += [{"view": "collocations"}, {"view": "keyness", "where": "document<=A"}]
    with serving(write_hostile(tmp_path)) as server:
        page = visit(f"{server.address}?lang=en", 360)
        page.get_by_role("link", name="日本語").click()
        expect(page.get_by_role("link", name="特徴表現")).to_be_visible()
        for route in routes:
            page.evaluate("document.querySelector('main').ariaBusy = 'true'")
            page.evaluate("(hash) => { location.hash = hash }", urlencode(route))
            expect(page.locator("[aria-busy=true]")).to_have_count(0)
            expect(page.locator("main")).to_contain_text(re.compile("[ぁ-んァ-ン一-龥]"))
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, route
            assert page.locator("main :is(img, script)").count() == 0
            if route.get("view") == "lines":
                expect(page.locator(".passage mark")).to_have_text(other)
