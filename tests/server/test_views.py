"""Each view's table is a command's, and each count leads to as many lines."""

import json
from io import BytesIO

import openpyxl
import pytest

from tests.cli.running import colloc
from tests.report.corpora import HOSTILE, write_hostile
from tests.server.serving import dated_papers, serving


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    return dated_papers(tmp_path_factory.mktemp("papers"))


@pytest.fixture(scope="module")
def server(papers):
    with serving(*papers) as server:
        yield server


@pytest.mark.parametrize(
    ("view", "parameters", "command"),
    [
        ("lines", {"q": "を", "sort": "left", "sample": 70}, "find を --sort left --sample 70"),
        ("fillers", {"q": "(示す(を(?)))"}, "count (示す(を(?)))"),
        ("rates", {"q": "必要がある", "by": "year"}, "count 必要がある --by year"),
        (
            "collocations",
            {"min_count": 3, "gapped": 1, "label": "lemma", "sort": "assoc", "where": "year>2002"},
            "mine --min-count 3 --gapped --label lemma --sort assoc --where year>2002",
        ),
        (
            "keyness",
            {"min_count": 3, "where": "year<2006"},
            "keyness --min-count 3 --where year<2006",
        ),
    ],
)
def test_a_download_is_the_commands_table(server, papers, view, parameters, command):
    expected = colloc(*command.split(), *papers).stdout
    assert expected.count("\n") > 1
    server.ask(view, **parameters)
    assert server.ask(view, **parameters, format="tsv").text == expected


def test_every_count_has_its_lines(server):
    def uses(q, **scope):
        return server.ask("lines", q=q, **scope)["total"]

    def group(field, value, period=""):
        return json.dumps([field, value, period])

    early, late = "year<2004", "year>2007"
    counts = [
        (row["uses"], uses(row["pattern"], label="lemma", where=early))
        for row in server.ask("collocations", min_count=2, label="lemma", where=early)["rows"]
    ]
    for reference, scope in (
        ({}, {"where": early, "rest": 1}),
        ({"against": late}, {"where": late}),
    ):
        for row in server.ask("keyness", min_count=3, where=early, **reference)["rows"]:
            counts.append((row["uses"], uses(row["query"], where=early)))
            counts.append((row["reference_uses"], uses(row["query"], **scope)))
    for row in server.ask("rates", q="(示す(を(?)))", by="year")["rows"]:
        counts.append((row["uses"], uses("(示す(を(?)))", within=group("year", row["value"]))))
    for row in server.ask("spread", q="こと")["rows"]:
        counts.append((row["uses"], uses("こと", within=group("document", row["document"]))))
    for view, names, series in (
        ("groups", "values", "group_uses"),
        ("trends", "periods", "period_uses"),
    ):
        found = server.ask(view, by="year", period=3, min_count=2)
        for row in found["rows"][:8]:
            scopes = (group("year", name, "3") for name in found[names])
            counts += zip(row[series], (uses(row["query"], within=s) for s in scopes), strict=True)
    assert len(counts) > 140 and [shown for shown, _ in counts] == [found for _, found in counts]


@pytest.mark.parametrize(
    ("typed", "view"),
    [
        ("示す", "entry"),
        ("挙げられる", "entry"),
        ("しめす", "entry"),
        ("示す vs 挙げる", "compare"),
        ("示す　挙げる", "compare"),
        ("必要がある", "lines"),
        ("必要 が", "lines"),
        ("(示す)", "lines"),
        ("? を示す", "fillers"),
    ],
)
def test_the_search_box_tells_words_from_queries(server, typed, view):
    assert server.ask("search", q=typed)["view"] == view


def test_the_start_screen_suggests_only_words_with_an_entry(server):
    words = [word for own in server.ask("common").values() for word in own]
    assert len(words) > 20 and all(server.ask("entry", word=word)["relations"] for word in words)


def test_pages_add_up(server):
    first = server.ask("lines", q="の", sort="right")
    pages = [server.ask("lines", q="の", sort="right", page=n)["rows"] for n in range(1, 20)]
    assert pages[0] == first["rows"] and not pages[-1]
    assert sum(map(len, pages)) == first["total"] > 100


def test_corpus_text_is_no_formula(tmp_path):
    formula = HOSTILE[1]
    with serving(write_hostile(tmp_path)) as server:
        sheet = openpyxl.load_workbook(
            BytesIO(server.ask("lines", q=formula, format="xlsx").content)
        )
        cells = [cell for row in sheet.active.iter_rows(min_row=2) for cell in row]
        assert formula in [cell.value for cell in cells]
        assert {cell.data_type for cell in cells} == {"s"}
        assert f"'{formula}" in server.ask("lines", q=formula, format="csv").text
