import pytest
from playwright.sync_api import expect

from colloc_fast import Dictionary, Settings, read_corpus
from tests.report.corpora import EXAMPLE, HOSTILE, write_hostile

PHRASE = "問題として … 点が挙げられる"


@pytest.fixture(scope="module")
def dictionary():
    settings = Settings(select="core", sort="count", min_count=3)
    return Dictionary(read_corpus(EXAMPLE, keep_text=True), settings)


@pytest.fixture(scope="module")
def papers(dictionary, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "papers.html"
    dictionary.write_page(path)
    return path.as_uri()


def test_search_open_an_entry_and_follow_its_links(visit, papers):
    page = visit(papers)
    page.get_by_role("searchbox").fill("挙げる")
    page.get_by_role("navigation").get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text("挙げられる")
    page.locator("summary", has_text=PHRASE).first.click()
    expect(page.locator(".quotes li")).to_have_count(3)
    expect(page.locator(".quotes li").first.locator("mark")).to_have_text(
        ["問題として", "点が挙げられる"]
    )
    expect(page.locator(".variants li")).to_contain_text(["56%", "44%"])
    expect(page.locator(".tree .node")).to_have_text(["挙げられる", "として", "問題", "が", "点"])
    assert page.locator("h1").get_attribute("lang") == "ja"

    page.get_by_role("link", name="Link to this entry").click()
    expect(visit(page.url).locator("details[open] .wording")).to_have_text(PHRASE)
    page.locator(".tree").get_by_role("link", name="問題").click()
    expect(page.locator("h1")).to_have_text("問題")
    page.go_back()
    expect(page.locator("details[open] .wording")).to_have_text(PHRASE)


def test_by_keyboard_alone(visit, papers):
    page = visit(papers)
    page.keyboard.press("/")
    page.keyboard.type("点が問題として挙げられる")  # the rarer word order
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] > summary")).to_be_focused()
    expect(page.locator("details[open] .wording")).to_have_text(PHRASE)
    page.keyboard.press("Enter")
    expect(page.locator("details[open]")).to_have_count(0)


def test_sorting_and_filters(visit, papers, dictionary):
    page = visit(papers)
    page.get_by_label("Sort by").select_option("assoc")
    page.get_by_label("Gaps").select_option("with")
    for name, least in (("Count", 4), ("Size", 4), ("Documents", 5)):
        page.get_by_label(f"{name} ≥").fill(str(least))
    rows = [
        r for r in dictionary.collocations if "…" in r.text and r.size >= 4 and r.documents >= 5
    ]
    assert len(rows) > 2
    rows.sort(key=lambda row: -round(row.assoc, 2))
    expect(page.locator(".wording")).to_have_text([row.text for row in rows])
    page.get_by_label("Count ≥").fill("1000")
    expect(page.get_by_text("No collocation passes these filters.")).to_be_visible()


def test_on_a_phone(visit, papers):
    page = visit(papers, width=360)
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.get_by_role("searchbox").fill("点が挙げ")
    page.get_by_role("link", name=PHRASE).first.click()
    expect(page.locator(".tree")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_corpus_text_stays_text(visit, tmp_path):
    path = tmp_path / "hostile.html"
    Dictionary(read_corpus(write_hostile(tmp_path), keep_text=True)).write_page(path, HOSTILE[0])
    page = visit(path.as_uri())
    assert page.title() == HOSTILE[0]
    page.get_by_role("searchbox").fill(HOSTILE[2])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(HOSTILE[2])
    page.locator("summary").click()
    assert page.locator("mark").text_content() == " ".join(HOSTILE[1:] + HOSTILE[:1])
    expect(page.locator("cite")).to_contain_text("<img src=x>")
    assert page.locator("img, b").count() == 0


def test_an_empty_dictionary_and_a_stale_link(visit, tmp_path, papers):
    path = tmp_path / "empty.html"
    Dictionary(read_corpus(EXAMPLE, keep_text=True), Settings(min_count=9999)).write_page(path)
    for address in (path.as_uri(), f"{papers}#word=gone&entry=(gone)"):
        expect(visit(address).get_by_text("Nothing is here.")).to_be_visible()
