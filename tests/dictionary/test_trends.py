import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import kendalltau, theilslopes

from colloc_fast import CollocError, Settings, count, find, trends
from colloc_fast.cli import colloc
from colloc_fast.collocations.trending import mann_kendall, theil_sen
from tests.cli.running import rows_of
from tests.search.corpora import clause, conllu, corpus_from

YEARS = [2003, 1999, 2000, 2010, 2001, 2002, 2007, 2008]


def dated(folder, values, sentences=lambda value: [clause("例", "に", "戻っ=戻る")]):
    lines = [
        s for at, value in enumerate(values) for s in (f"# newdoc id = d{at}", *sentences(value))
    ]
    table = "".join(f"d{at},{value}\n" for at, value in enumerate(values))
    (folder / "dates.csv").write_text(f"document,date\n{table}", encoding="utf-8")
    return corpus_from(folder, conllu(*lines)).with_metadata(folder / "dates.csv")


@pytest.fixture
def papers(tmp_path):
    def sentences(year):
        age = year - 1998 if year in YEARS else 5
        own = [clause("結果", "を", "示し=示す")] * age + [clause("例", "に", "戻っ=戻る")] * (
            13 - age
        )
        jargon = [clause("木", "が", "育っ=育つ")] * 12 * (year == 2010)
        return own + jargon + [clause(f"物{n}", "をにが"[n % 3], f"し{n}=す{n}") for n in range(30)]

    return dated(tmp_path, [*YEARS, "unknown"], sentences)


@pytest.mark.parametrize("size", [4, 9, 33, 34, 60])
def test_the_statistics_are_scipys(size):
    random = np.random.default_rng(size)
    places = np.cumsum(random.integers(1, 4, size)).astype(float)
    rising = np.arange(size) + random.normal(0, [[0.01], [0.3], [3], [30]], (4, size))
    series = np.concatenate([rising, -rising, random.poisson([[0.9], [3]] * 4, (8, size))])
    tests = [kendalltau(places, row) for row in series]
    assert theil_sen(places, series) == pytest.approx([theilslopes(y, places)[0] for y in series])
    signs, p = mann_kendall(series)
    assert p == pytest.approx(
        np.nan_to_num([test.pvalue for test in tests], nan=1), rel=1e-9, abs=0
    )
    assert signs.tolist() == np.sign(np.nan_to_num([test.statistic for test in tests])).tolist()


@pytest.mark.parametrize("words", [False, True])
def test_a_trend_is_that_of_the_rates_that_count_gives(papers, words):
    rows = trends(papers, "date", words=words)
    ways = {row.text[0]: row.direction for row in rows}
    assert (ways["結"], ways["例"], rows.left_out) == ("rising", "falling", 1) and "木" not in ways
    for row in rows:
        counts = count(papers, row.query, by="date")[:-1]
        years, rates = [int(own.value) for own in counts], [own.per_million for own in counts]
        assert years == sorted(YEARS) and row.period_uses == tuple(own.uses for own in counts)
        assert row.uses == sum(row.period_uses)
        assert row.trend == pytest.approx(theilslopes(rates, years)[0] / np.mean(rates))
        assert row.p == pytest.approx(kendalltau(years, np.round(rates, 6)).pvalue)


def test_a_newcomer_rises_though_its_median_slope_is_zero(tmp_path):
    def sentences(year):
        others = [clause(f"物{n}", "をにが"[n % 3], f"し{n}=す{n}") for n in range(9)]
        return others + [clause("木", "が", "育っ=育つ")] * max(year - 2015, 0)

    rows = trends(dated(tmp_path, range(2000, 2021), sentences), "date", sort="rising")
    assert [(row.text, row.trend) for row in rows] == [("木が育った", 0)]


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("decade", ["1990–1999", "2000–2009"]),
        (2, ["1998–1999", "2000–2001"]),
        ("quarter", ["1999-Q4", "2000-Q1", "2000-Q2", ""]),
        ("month", ["1999-12", "2000-01", "2000-04", ""]),
    ],
)
def test_dates_fall_in_periods(tmp_path, period, names):
    corpus = dated(tmp_path, ["2000/4/1", "2000-01-31", "平成11年12月", "2000-01-02", "2001"])
    rows = count(corpus, "例", by="date", period=period)
    assert [row.text for row in rows] == names and sum(row.uses for row in rows) == 5
    for row in rows:
        assert len(find(corpus, "例").within("date", row.value, period)) == row.uses


def test_dates_go_by_the_longest_period_that_gives_enough(tmp_path):
    corpus = dated(
        tmp_path, [f"2020-{month:02}-{day}" for month in range(1, 13) for day in (10, 20)]
    )
    assert trends(corpus, "date").period == "month"


@pytest.mark.parametrize(
    ("values", "period", "message"),
    [
        (["a", "b", "c", "d", "e"], None, "no numbers or dates: a, b"),
        (["V01", "V02", "V03", "V04"], None, "cannot put 'V01' in order"),
        ([1, 2, 2, "unknown", "02"], None, r"2 periods \(1, 02\)"),
        (YEARS, "decade", "3 periods"),
        (YEARS, "month", "does not suit"),
        (YEARS, "0", "whole number"),
    ],
)
def test_a_field_without_a_series_is_an_error(tmp_path, values, period, message):
    with pytest.raises(CollocError, match=message):
        trends(dated(tmp_path, values), "date", period=period)


def test_the_commands(papers, tmp_path):
    def table(command):
        source = [str(tmp_path / "corpus.conllu"), "--metadata", str(tmp_path / "dates.csv")]
        return rows_of(CliRunner().invoke(colloc, [*command.split(), *source]).stdout)

    (row,) = table("trends --by date --words --shape NOUN --sort rising")
    assert [*row][:5] == ["text", "uses", "trend", "p", "pattern"] and row["text"] == "結果"
    assert table("trends --by date --max-size 1") == table("trends --by date --words")
    assert not trends(papers, "date", Settings(min_count=999))
    values = [row["value"] for row in table("keyness --by date --period 10 --words --top 2")]
    assert values == ["1990–1999"] * 2 + ["2000–2009"] * 2 + ["2010–2019"] * 2
    assert [row["text"] for row in table("count 例 --by date --top 2")] == ["1999", "2000"]
