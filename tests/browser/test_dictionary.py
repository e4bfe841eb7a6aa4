import random

import pytest
from playwright.sync_api import expect

from colloc_fast import Dictionary, Settings, read_corpus
from colloc_fast.search.counting import alone_and_in_compounds
from tests.report.corpora import EXAMPLE, HOSTILE, corpus_of, write_hostile

PHRASE = "問題として … 点が挙げられる"
FEW = Settings(min_count=3)

# What the list of results has for each text, with every "Show more" pressed.
RESULTS = """(texts) => texts.map((text) => {
  const search = document.getElementById("search");
  search.value = text;
  search.dispatchEvent(new Event("input"));
  const titled = (title) => {
    const section = [...document.querySelectorAll("nav section")]
      .find((own) => own.firstChild.textContent === title);
    const more = section?.querySelector("button");
    while (more && !more.hidden) more.click();
    return [...(section?.querySelectorAll("a > :first-child") ?? [])].map((own) => own.textContent);
  };
  return [titled("Words"), titled("Collocations").sort()];
})"""


@pytest.fixture(scope="module")
def dictionary():
    return Dictionary(read_corpus(EXAMPLE, keep_text=True), FEW)


@pytest.fixture(scope="module")
def papers(dictionary, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "papers.html"
    dictionary.write_page(path)
    return path.as_uri()


@pytest.fixture
def ready(visit):
    def open_page(address, **options):
        page = visit(address, **options)
        page.locator("h1").wait_for()
        return page

    return open_page


def test_a_word_is_counted_by_itself_and_in_compounds(ready, papers, dictionary):
    alone, in_all = alone_and_in_compounds(dictionary.corpus, "実験")
    lead = ready(f"{papers}#word=実験").locator(".title .lead")
    expect(lead).to_contain_text(f"{alone} uses by itself")
    expect(lead).to_contain_text(f"{in_all} uses including compounds")


def test_search_open_a_row_and_follow_its_links(ready, papers):
    page = ready(papers)
    page.get_by_role("searchbox").fill("挙げられる")
    page.get_by_role("navigation").get_by_role("link").first.click()
    expect(page.locator("h1")).to_have_text("挙げる")
    page.locator(".longer summary", has_text=PHRASE).first.click()
    expect(page.locator(".quotes li")).to_have_count(3)
    expect(page.locator(".quotes li").first.locator("mark")).to_have_text(
        ["問題として", "点が挙げられる"]
    )
    expect(page.locator(".variants li")).to_contain_text(["56%", "44%"])
    expect(page.locator(".tree .node")).to_have_text(["挙げる", "として", "問題", "が", "点"])
    assert page.locator("h1").get_attribute("lang") == "ja"

    page.evaluate(
        "() => { navigator.clipboard.writeText = async (text) => (window.copied = text) }"
    )
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Link copied")).to_be_visible()
    assert page.evaluate("copied") == page.evaluate("location.href")
    expect(ready(page.evaluate("copied")).locator("details[open] .wording")).to_have_text(PHRASE)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("ja_gsd-ud-dev.conllu", "lemma"),
        ("ja_gsd-ud-dev.conllu", "form"),
        ("en_ewt.conllu", "lemma"),
    ],
)
def test_the_page_finds_what_show_finds(ready, shared, tmp_path, name, label):
    corpus = read_corpus(shared / "data/formats" / name, keep_text=True)
    dictionary = Dictionary(corpus, FEW, label=label)
    dictionary.write_page(path := tmp_path / "page.html")
    typed = ["take", "of", "made sure", "looking forward", "TAKE CARE", "こと", "2010年", "..."]
    for row in random.Random(0).sample(rows := dictionary.entries(), min(len(rows), 25)):
        typed += [row.text, row.variants[-1].text, row.headword or row.text, row.text[1:]]
    typed = [text for text in dict.fromkeys(typed) if text.strip(". …～")]
    shown = ready(path.as_uri()).evaluate(RESULTS, typed)
    for text, (words, phrases) in zip(typed, shown, strict=True):
        entries, rows = dictionary.find(text)
        headwords = dictionary.search(text).words  # the page has no entries of other phrases
        assert words == [entry.word for entry in entries if entry.word in headwords], text
        assert sorted(phrases) == sorted(row.text for row in rows), text
    if name == "en_ewt.conllu":
        found = dict(zip(typed, shown, strict=True))
        assert found["take"][0] == ["take"]
        assert "make sure" in found["made sure"][1]
        assert "look forward" in found["looking forward"][1]


def test_an_entry_has_the_rows_of_show(ready, papers, dictionary):
    page = ready(f"{papers}#word=挙げる")
    while (more := page.locator("main .more:visible")).count():
        more.first.click()
    shown = page.locator(".wording").all_text_contents()
    assert set(shown) == {row.text for row in dictionary.lookup("挙げる")}


def test_by_keyboard_alone(ready, papers):
    page = ready(papers)
    page.keyboard.press("/")
    page.keyboard.type("点が問題として挙げられる")  # the rarer word order
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("details[open] > summary")).to_be_focused()
    expect(page.locator("details[open] .wording")).to_have_text(PHRASE)
    page.keyboard.press("Enter")
    expect(page.locator("details[open]")).to_have_count(0)


def test_sorting_and_filters_are_in_the_address(ready, papers, dictionary):
    page = ready(papers)
    page.get_by_label("Sort by").select_option("uses")
    page.get_by_label("Gaps").select_option("with")
    for name, least in (("Uses", 4), ("Documents", 5)):
        page.get_by_label(f"{name} ≥").fill(str(least))
    rows = [row for row in dictionary.entries() if "…" in row.text and row.documents >= 5]
    rows.sort(key=lambda row: -row.uses)
    for own in (page, ready(page.evaluate("location.href"))):
        expect(own.locator(".relation").first.locator(".wording")).to_have_text(
            [row.text for row in rows]
        )
    page.get_by_label("Uses ≥").fill("1000")
    expect(page.get_by_text("No collocation passes these filters.").first).to_be_visible()
    page.get_by_role("navigation").get_by_role("link").first.click()
    expect(page.get_by_label("Uses ≥")).to_have_value("")
    expect(page.locator(".wording").first).to_be_visible()


def test_a_reloaded_link_has_its_row_on_screen(ready, papers):
    page = ready(f"{papers}#sort=uses")
    (row := page.locator("summary").nth(45)).click()
    text = row.text_content()
    expect(page.locator(".details")).to_be_visible()
    page.wait_for_url("**row=*")
    summary = ready(page.evaluate("location.href")).locator("details[open] > summary")
    expect(summary).to_have_text(text)
    expect(summary).to_be_in_viewport()


def test_corpus_text_stays_text(ready, tmp_path):
    path = tmp_path / "hostile.html"
    Dictionary(read_corpus(write_hostile(tmp_path), keep_text=True)).write_page(path, HOSTILE[0])
    page = ready(path.as_uri())
    assert page.title() == HOSTILE[0]
    page.get_by_role("searchbox").fill(HOSTILE[2])
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(HOSTILE[2])
    page.locator("summary").click()
    assert page.locator("mark").text_content() == " ".join(HOSTILE[1:] + HOSTILE[:1])
    expect(page.locator("cite")).to_contain_text("<img src=x>")
    assert page.locator("img, b").count() == 0


def test_an_empty_dictionary_and_a_stale_link(ready, tmp_path, papers):
    path = tmp_path / "empty.html"
    Dictionary(read_corpus(EXAMPLE, keep_text=True), Settings(min_count=9999)).write_page(path)
    for address in (path.as_uri(), f"{papers}#word=gone&row=gone"):
        expect(ready(address).get_by_text("Nothing is here.")).to_be_visible()


def test_back_returns_to_the_same_spot(ready, papers):
    page = ready(papers)
    page.get_by_role("button", name="more").nth(0).click()
    page.locator("summary").nth(60).click()
    (link := page.locator(".foot a")).scroll_into_view_if_needed()
    top = page.evaluate("scrollY")
    link.click()
    expect(page.locator(".title")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("details[open]")).to_be_in_viewport()
    assert page.evaluate("scrollY") == top > 0


def test_the_content_is_a_few_tabs_away(ready, papers):
    page = ready(papers)
    page.get_by_role("searchbox").focus()
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(page.get_by_label("Sort by")).to_be_focused()


def test_enter_belongs_to_an_input_method_while_it_composes(ready, papers):
    page = ready(papers)
    (search := page.get_by_role("searchbox")).fill("必要")
    for state in ({"isComposing": True}, {"keyCode": 229}):
        search.dispatch_event("keydown", {"key": "Enter", **state})
        search.evaluate("(field) => field.form.requestSubmit()")
    assert page.evaluate("location.hash") == ""
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("必要")


def test_on_a_phone(ready, papers):
    page = ready(papers, width=360)
    expect(page.get_by_role("navigation")).to_be_hidden()
    page.get_by_role("searchbox").fill("点が挙げ")
    expect(page.locator("h1")).to_be_hidden()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("h1")).to_be_visible()
    page.get_by_role("searchbox").fill("点が挙げ")
    page.get_by_role("link", name=PHRASE).first.click()
    expect(page.locator(".tree")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_arabic_runs_from_the_right(ready, tmp_path):
    corpus = corpus_of(tmp_path, ["لعب|0 دورا|1"] * 3)
    Dictionary(corpus, FEW).write_page(path := tmp_path / "arabic.html")
    page = ready(path.as_uri())
    page.locator("summary").click()
    for selector in (".wording", ".quotes li"):
        expect(page.locator(selector)).to_have_css("direction", "rtl")


def test_a_search_leaves_the_page_where_it_is(ready, papers):
    page = ready(papers)
    page.set_viewport_size({"width": 1200, "height": 400})
    page.evaluate("scrollTo(0, 600)")
    page.keyboard.press("/")
    page.keyboard.type("kekka")
    assert page.evaluate("scrollY") == 600


def test_an_entry_shows_what_it_is_sorted_and_filtered_by(ready, papers):
    page = ready(papers + "#word=挙げる&sort=salience&gaps=with")
    expect(page.locator(".columns").first).to_contain_text("Salience")
    shown = page.locator("summary .wording").all_text_contents()
    assert PHRASE in shown
    assert all(" … " in text for text in shown)
