"""A lexicographer's jobs in the served app. tests/server checks the numbers behind the screen."""

import csv
import re
from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from tests.report.corpora import HOSTILE, write_hostile
from tests.server.serving import dated_papers, serving, write_endless

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    return dated_papers(tmp_path_factory.mktemp("papers"))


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


def settle(page):
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')", polling=30)


def open_route(page, route):
    script = "(hash) => { document.querySelector('main').ariaBusy = 'true'; location.hash = hash }"
    page.evaluate(script, urlencode(route))
    settle(page)


UNFOLD = """() => {
  const next = () => document.querySelector(":is(.entry, .contrast) ul + .more:not([hidden])");
  while (next()) next().click();
}"""


# Each kind of view, with where the screen has some columns of its download.
CELLS = {"text": "tbody td:nth-child(1)", "uses": "tbody td:nth-child(2)"}
ENTRY = {"text": ".row .wording", "uses": ".row > summary > a.figure"}
VIEWS = [
    ("entry&word=こと&min_count=2&sort=uses", ENTRY),
    ("entries&word=挙げる&versus=示す&min_count=2", ENTRY),
    ("related&q=必要がある", ENTRY),
    ("network&word=示す", {"collocate": ".leaf", "uses": "text.tally"}),
    ("compare&word=ある&versus=示す", {"collocate": "li .term", "uses": "li .tally:nth-child(2)"}),
    ("lines&q=必要がある&sort=left&context=1", {"left": ".before", "document": ".line cite"}),
    ('fillers&q=? を&within=["year","2003",""]', CELLS | {"uses": "tbody td:nth-child(3)"}),
    ("rates&q=こと&by=year&period=2", CELLS | {"uses": "tbody td:nth-child(4)"}),
    ("spread&q=こと&where=year>2003", {"document": "td.source", "uses": "tbody .tally"}),
    ("collocations&min_count=4&gapped=1", CELLS),
    ("keyness&where=year<2006&min_count=3", CELLS | {"reference_uses": "td:nth-child(3)"}),
    (
        "groups&by=year&period=5&words=1&each=3",
        {"text": "td .term", "uses_2005–2009": "td:nth-child(4)"},
    ),
    ("trends&by=year&min_count=5", CELLS | {"uses": "td:nth-child(3)"}),
]


def test_every_view_is_its_download_and_comes_back(visit, address, downloads):
    page = visit(address)
    settle(page)
    for route, columns in VIEWS:
        open_route(page, parse_qsl(f"view={route}"))
        page.evaluate(UNFOLD)
        for opened, summary in enumerate(
            page.locator(".row > summary, .line > summary").all()[:2], 1
        ):
            summary.dispatch_event("click")
            expect(page.locator("details[open] :is(.details, .arcs)")).to_have_count(opened)
        if route.startswith("lines"):
            page.locator(".arcs button:has(mark)").first.click()
            page.locator(".picks select").select_option("pos")
            expect(page.locator(".picked code")).to_have_text(re.compile(r"\(\?&pos="))
        rows = download_csv(page, downloads)
        assert rows, route
        if columns is not ENTRY:
            for name, cells in columns.items():
                expect(page.locator(f"main {cells}")).to_have_text([r[name] for r in rows[:50]])
        else:  # a longer collocation may stand under two pairs
            shown = zip(*(page.locator(c).all_text_contents() for c in ENTRY.values()), strict=True)
            assert [*dict.fromkeys(shown)] == [*dict.fromkeys(tuple(r.values())[:2] for r in rows)]
        screen = page.locator("main").text_content()
        page.reload()
        expect(page.locator("main")).to_have_text(screen)
        open_route(page, {"view": "nowhere"})
        page.go_back()
        expect(page.locator("main")).to_have_text(screen)


def test_a_count_opens_its_lines_and_its_restrictions_stay(visit, address):
    def follow(link, uses=None):
        uses = int(uses or link.text_content())
        link.click()
        expect(page.locator(".line")).to_have_count(uses)
        return uses

    page = visit(f"{address}#view=collocations&min_count=3&ordered=1&has=挙げられる&page=9")
    wording = page.locator("tbody .term").first.text_content()
    uses = follow(page.locator("tbody .tally").first)
    expect(page.get_by_role("searchbox")).to_have_value(wording)
    page.get_by_role("searchbox").press("Enter")
    page.locator(".notes code").click()
    expect(page.get_by_role("searchbox")).not_to_have_value(wording)
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator(".line")).to_have_count(uses)
    open_tab(page, "Rates")
    uses = follow(page.locator("tbody a.tally").first)
    open_tab(page, "Spread")
    expect(page.locator(".limit")).to_have_text(
        [re.compile("year=20"), "Fixed word order ×", re.compile("Form")]
    )
    expect(page.locator(".lead").first).to_contain_text(f"{uses} use")
    follow(page.locator("figure a .slot").first, 1)

    search(page, "影響")
    open_tab(page, "Network")
    follow(page.locator("circle.slot").first, page.locator("text.tally").first.text_content())

    page.get_by_role("link", name="Trends").click()
    page.get_by_label("List").select_option("Single words")
    page.get_by_role("button", name="Find trends").click()
    column = page.locator(".sparkline a:has(.column)").first
    follow(column, re.search(r": (\d+) use", column.text_content())[1])


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_messages_name_the_views_controls_in_its_language(visit, address):
    page = visit(f"{address}#view=collocations&min_count=9999")
    expect(page.get_by_role("alert")).to_contain_text("lower “Min. count”")
    page.get_by_role("link", name="日本語").click()
    expect(page.get_by_role("alert")).to_contain_text("「最低頻度」を下げて")
    for route in [
        {"view": "lines", "q": "(示す"},
        {"view": "lines", "q": "(示す(挙げる))"},
        {"view": "entry", "word": "存在しない語"},
        {"view": "entry", "word": "気温"},
        {"view": "compare", "word": "示す", "versus": "示す"},
        {"view": "keyness", "where": "year>2002", "against": "year<2005"},
        {"view": "trends", "by": "year", "period": 10},
    ]:
        open_route(page, route)
        said = page.locator(".notice > p").first.text_content()
        assert said and not re.search("[a-z]{2}", said.replace("year", "")), said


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
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("Cancelled")
        assert "rows" in server.ask("collocations", max_size=2)
        search(page, "list")  # with no index, the first entry has to be mined
        expect(page.locator("#task a")).to_have_text("Entry")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator("main h1")).to_have_count(0)
        expect(page.get_by_role("alert")).to_contain_text("Cancelled")
        page.get_by_role("navigation").get_by_role("link", name="Collocations").click()
        page.get_by_role("button", name="Find collocations").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.locator("#home").click()
        expect(page.locator(".ways")).to_be_visible()
        server.process.terminate()
        expect(page.locator("#task")).to_contain_text("The server does not answer")


def test_every_screen_fits_a_phone_in_japanese_and_keeps_text_as_text(visit, tmp_path):
    word, other = HOSTILE[1], HOSTILE[0]
    routes = [{"view": view, "q": other, "opened": 0} for view in ("lines", "spread", "related")]
    routes += [{"view": view, "word": word} for view in ("entry", "network")]
    routes += [{"view": view, "word": word, "versus": other} for view in ("compare", "entries")]
    routes += [{"view": "fillers", "q": "(*(?))"}, {"view": "search", "q": "(<img src=x>"}, {}]
    routes += [{"view": "collocations"}, {"view": "keyness", "where": "document<=A"}]
    routes += [{"view": "groups", "by": "document"}, {"view": "trends"}]
    with serving(write_hostile(tmp_path)) as server:
        page = visit(f"{server.address}?lang=en", 360)
        page.get_by_role("link", name="日本語").click()
        expect(page.get_by_role("link", name="特徴表現")).to_be_visible()
        for route in routes:
            open_route(page, route)
            expect(page.locator("main")).to_contain_text(re.compile("[ぁ-んァ-ン一-龥]"))
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, route
            assert page.locator("main :is(img, script)").count() == 0
            if route.get("view") == "lines":
                expect(page.locator(".passage mark")).to_have_text(other)
