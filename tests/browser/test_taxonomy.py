import pytest
from playwright.sync_api import expect

from taxonomy import Store, Taxonomy
from taxonomy.export import export
from taxonomy.export.page import write_taxonomy
from tests.taxonomy.export.relations import HIERARCHY, HOSTILE, cite
from tests.taxonomy.export.world import SEED, write_world


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "birds.html"
    write_taxonomy(HIERARCHY, cite, str, path, "Birds")
    return path.as_uri()


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    with Store(write_world(folder / "world.db")) as store:
        export(Taxonomy(store), folder / "world.html")
    return (folder / "world.html").as_uri()


def link(page, term):
    return page.locator(f"a.name:has(.term:text-is('{term}'))").first


@pytest.mark.parametrize("width", [1280, 360])
def test_a_walk_from_animal_through_bird_to_gull_and_back(visit, world, width):
    page = visit(world, width)
    link(page, "animal").click()
    page.get_by_role("button", name="What is under bird").click()
    link(page, "bird").click()
    expect(page.locator("h1")).to_have_text("bird")
    link(page, "gull").click()
    expect(page.locator("h1")).to_have_text("gull")
    expect(page.locator(".trail")).to_contain_text("animal")
    for term in ("bird", "animal"):
        page.go_back()
        expect(page.locator("h1")).to_have_text(term)
    expect(page.locator(".branch .term", has_text="ostrich")).to_be_visible()
    expect(link(page, "bird")).to_be_focused()
    for term in ("gull", "bird", "animal"):  # and up again by links
        link(page, term).click()
        expect(page.locator("h1")).to_have_text(term)


def test_a_walk_from_the_seeds_top_down_to_a_new_term(visit, tmp_path):
    (tmp_path / "seed.csv").write_text(SEED)
    with Store(write_world(tmp_path / "world.db")) as store:
        export(Taxonomy(store), tmp_path / "grown.html", seed=tmp_path / "seed.csv")
    page = visit((tmp_path / "grown.html").as_uri())
    for term in ("entity", "animal", "bird"):
        expect(link(page, term).locator(".new")).to_have_count(0)
        link(page, term).click()
    expect(link(page, "ostrich").locator(".new")).to_be_visible()
    page.get_by_role("searchbox").fill("beasts")
    page.keyboard.press("Enter")
    expect(page.locator(".sense h2")).to_have_text("animal (entity)")


def test_touch_targets_are_large(visit, world):
    page = visit(f"{world}#word=bird", 360)
    targets = page.locator("a:visible, button:visible, input:visible").all()
    boxes = [target.bounding_box() for target in targets]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 43.5


def test_a_sense_has_an_address_in_any_letter_case_and_is_marked(visit, world):
    page = visit(f"{world}#word=Cranes&sense=Machine")
    expect(page.locator(".sense[aria-current] h2")).to_have_text("crane (machine)")
    page.get_by_role("link", name="crane (bird)").click()
    expect(page.locator(".sense[aria-current] h2")).to_have_text("crane (bird)")
    assert page.url.endswith("#word=crane&sense=bird")


def test_by_name_and_implied_edges_are_explained(visit, birds):
    page = visit(f"{birds}#word=bird")
    expect(link(page, "crane")).to_contain_text("via wading bird")
    page.get_by_role("button", name="by name").click()
    expect(page.locator(".evidence")).to_contain_text("narrower name")


def test_search_see_senses_side_by_side_and_follow_a_link(visit, birds):
    page = visit(birds)
    page.keyboard.press("/")
    page.keyboard.type("Cranes")
    page.keyboard.press("Enter")
    expect(page.locator(".sense h2")).to_have_text(["crane (bird)", "crane (machine)"])
    first, second = (card.bounding_box() for card in page.locator(".sense").all())
    assert first["y"] == second["y"]
    link(page, "machine").click()
    expect(page.locator("h1")).to_have_text("machine")
    expect(visit(page.url).locator("h1")).to_have_text("machine")


@pytest.mark.parametrize("width", [1280, 360])
def test_the_tree_opens_down_to_the_sentences(visit, birds, width):
    page = visit(birds, width)
    top = page.locator(".sense").first
    for term in ("animal", "bird", "wading bird"):
        top.get_by_role("button", name=f"What is under {term}").click()
    top.locator(".branch .branch .branch .row", has_text="crane").get_by_role(
        "button", name="5 docs"
    ).click()
    expect(top.locator("mark")).to_have_text(["wading birds", "crane"])
    assert page.evaluate("document.documentElement.scrollWidth") == width
    top.get_by_role("button", name="What is under animal").click()
    expect(top.locator(".branch")).to_have_count(0)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("mice", "mouse"),
        ("birds", "bird"),  # and not the band
        ("the birds", "bird"),
        ("beyonce", "Beyoncé"),
        *((term, term) for term in ("Beyoncé", "Procter & Gamble")),
    ],
)
def test_search_finds_a_word_as_shown_or_in_the_plural(visit, world, typed, term):
    page = visit(world)
    page.get_by_role("searchbox").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(term)


def test_corpus_text_stays_text(visit, birds):
    page = visit(birds)
    page.get_by_role("searchbox").fill("</script>")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_count(3)
    assert page.locator("h1").text_content() == HOSTILE
    assert page.locator("cite").text_content() == f"{HOSTILE} source"
    assert page.locator("img").count() == 0
