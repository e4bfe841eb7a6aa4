import pytest
from playwright.sync_api import expect

from taxonomy.export.page import write_taxonomy
from tests.taxonomy.export.relations import BIRDS, HOSTILE, cite, hierarchy_of, relation


@pytest.fixture(scope="module")
def birds(tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "birds.html"
    write_taxonomy(hierarchy_of(*BIRDS), cite, path, "Birds")
    return path.as_uri()


def test_search_see_senses_side_by_side_and_follow_a_link(visit, birds):
    page = visit(birds)
    page.keyboard.press("/")
    page.keyboard.type("Cranes")
    page.keyboard.press("Enter")
    expect(page.locator(".sense h2")).to_have_text(["crane (bird)", "crane (machine)"])
    first, second = (card.bounding_box() for card in page.locator(".sense").all())
    assert first["y"] == second["y"]
    page.locator(".sense").last.get_by_role("link", name="machine").click()
    expect(page.locator("h1")).to_have_text("machine")
    expect(visit(page.url).locator("h1")).to_have_text("machine")


@pytest.mark.parametrize("width", [1280, 360])
def test_the_tree_opens_down_to_the_sentences(visit, birds, width):
    page = visit(birds, width)
    top = page.locator(".sense").first
    for term in ("animal", "bird", "wading bird"):
        top.get_by_role("button", name=f"What is under {term}").click()
    top.locator(".row", has_text="crane").get_by_role("button", name="5 docs").click()
    expect(top.locator("mark")).to_have_text(["wading birds", "crane"])
    assert page.evaluate("document.documentElement.scrollWidth") == width
    top.get_by_role("button", name="What is under animal").click()
    expect(top.locator(".branch")).to_have_count(0)


def test_search_finds_an_irregular_plural(visit, tmp_path):
    path = tmp_path / "mice.html"
    write_taxonomy(hierarchy_of(relation("mouse", "rodent")), cite, path, "Mice")
    page = visit(path.as_uri())
    page.get_by_role("searchbox").fill("mice")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("mouse")


def test_corpus_text_stays_text(visit, birds):
    page = visit(birds)
    page.get_by_role("searchbox").fill("</script>")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_count(3)
    assert page.locator("h1").text_content() == HOSTILE
    assert page.locator("cite").text_content() == f"{HOSTILE} source"
    assert page.locator("img").count() == 0
