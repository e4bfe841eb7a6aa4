"""The collocations that rise or fall over time, by Theil–Sen's slope and the Mann–Kendall test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import erfc, sqrt
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.phrases import Tally, check_sort, list_phrases
from colloc_fast.common.arrays import Integers
from colloc_fast.common.console import counted, progress_bar
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.views.metadata import listed_values
from colloc_fast.mining.settings import Settings
from colloc_fast.results.frames import Table
from colloc_fast.results.writing import Cell, Probability
from colloc_fast.search.groups import MOST_PERIODS, Groups, periods

Ranking = Literal["p", "rising", "falling", "trend", "uses"]
RANKINGS = ("p", "rising", "falling", "trend", "uses")
LEVEL = 0.05
LEAST_PERIODS = 4
EXACT_PERIODS = 33  # up to here, as in SciPy, a series without ties gets its exact p
_PAIRS_AT_ONCE = 1 << 21

Floats = NDArray[np.float64]


class Trend(NamedTuple):
    """A collocation, and how its rate changes."""

    text: str
    uses: int  # in the documents that have a period
    trend: float  # the change from one period to the next, as a share of the mean rate
    p: float
    pattern: str
    direction: str  # "rising" or "falling" if p is below LEVEL, also where the median slope is 0
    documents: int
    query: str
    period_uses: tuple[int, ...]


class Trends(Table[Trend]):
    """`periods` and `sizes`, in nodes, go with each row's `period_uses`."""

    def __init__(
        self, rows: Iterable[Trend], groups: Groups, why_empty: str, left_out: int
    ) -> None:
        super().__init__(rows, Trend._fields[:-1], why_empty)
        self.places, self.period, self.left_out = groups.places, groups.period, left_out
        self.periods = groups.names[: len(self.places)]
        self.sizes: list[int] = groups.sizes[: len(self.places)].tolist()

    def records(self) -> Iterator[Sequence[Cell]]:
        return (row._replace(p=Probability(row.p))[:-1] for row in self)


def trends(
    corpus: Corpus,
    by: str,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    *,
    period: str | int | None = None,
    words: bool = False,
    sort: Ranking = "p",
    jobs: int | None = None,
    progress: bool = False,
) -> Trends:
    """The corpus's collocations, or its `words`, with the clearest trend over the field first.

    "rising" and "falling" list only the rows with that direction, and "trend" puts the steepest
    first. The settings' defaults are those of `keyness`. Documents in no period are left out.
    """
    check_sort(sort, RANKINGS)
    groups, jobs = periods(corpus, by, period), job_count(jobs)
    _check(groups, by)
    count = len(groups.places)
    dated = corpus.select(groups.of_document[corpus.documents] < count)
    phrases = list_phrases(dated, settings, words, jobs, progress)
    tally = Tally([phrases], dated.vocabulary)
    uses = tally.by_group(dated, groups.of_document, count, settings.ordered, jobs)
    with progress_bar("Ranking", total=len(uses), show=progress) as advance:
        rates, scores = uses * 1e6 / groups.sizes[:count], list[tuple[float, float, str]]()
        for some in np.array_split(rates, len(rates) * count**2 // 2 // _PAIRS_AT_ONCE + 1):
            slopes = theil_sen(np.array(groups.places, float), some) / some.mean(axis=1)
            signs, p = mann_kendall(some)
            ways = np.array(["", "rising", "falling"])[signs * (p < LEVEL)]
            scores += zip(slopes.tolist(), p.tolist(), ways.tolist(), strict=True)
            advance(len(some))
    rows = [
        Trend(text, total, slope, p, pattern, way, documents, query, tuple(series))
        for (text, total, pattern, documents, query), (slope, p, way), series in zip(
            phrases.rows, scores, uses.tolist(), strict=True
        )
    ]
    rows = _ranked(rows, sort)
    why_empty = phrases.why_empty or ("" if rows else f"none is {sort} with p below {LEVEL}")
    return Trends(rows, groups, why_empty, int(np.count_nonzero(groups.of_document == count)))


def _check(groups: Groups, by: str) -> None:
    if (count := len(groups.places)) < LEAST_PERIODS:
        names = f" ({listed_values(groups.names)})" * bool(count)
        raise CollocError(
            f"{by} has {counted(count, 'period')}{names}, and a trend needs {LEAST_PERIODS}; "
            f"choose a shorter {argument('period')}, or compare them by keyness"
        )
    if count > MOST_PERIODS:
        raise CollocError(
            f"{by} has {count:,} periods, and a trend may have {MOST_PERIODS}; "
            f"choose a longer {argument('period')}"
        )


def _ranked(rows: list[Trend], sort: Ranking) -> list[Trend]:
    rows.sort(key=lambda row: (-abs(round(row.trend, 9)), -row.uses, row.text, row.pattern))
    if sort == "uses":
        return sorted(rows, key=lambda row: -row.uses)
    if sort == "trend":
        return sorted(rows, key=lambda row: not row.direction)
    rows = [row for row in rows if sort in ("p", row.direction)]
    return sorted(rows, key=lambda row: float(f"{row.p:.9g}"))


def theil_sen(places: Floats, series: Floats) -> Floats:
    """For each row, the median of the slopes between all its pairs of points."""
    early, late = np.triu_indices(len(places), 1)
    slopes: Floats = (series[:, late] - series[:, early]) / (places[late] - places[early])
    return np.median(slopes, axis=1)


def mann_kendall(series: Floats) -> tuple[Integers, Floats]:
    """For each row, the sign of Kendall's tau against time, and its two-sided p."""
    n = series.shape[1]
    early, late = np.triu_indices(n, 1)
    falls, rises = ((series[:, a] > series[:, b]).sum(1) for a, b in ((early, late), (late, early)))
    equals = (series[:, :, np.newaxis] == series[:, np.newaxis]).sum(axis=2)
    # Each of t tied points takes its share of t(t - 1)(2t + 5).
    variance = (n * (n - 1) * (2 * n + 5) - ((equals - 1) * (2 * equals + 5)).sum(axis=1)) / 18
    scores = zip(abs(rises - falls).tolist(), variance.tolist(), strict=True)
    p = np.array([erfc(s / sqrt(2 * own)) if own else 1.0 for s, own in scores])
    fewer = np.minimum(rises, falls)
    is_exact = (rises + falls == len(early)) & ((n <= EXACT_PERIODS) | (fewer <= 1))
    # The chance of each number of inversions in a random order.
    chances, most = np.ones(1), fewer[is_exact].max(initial=0)
    for size in range(2, n + 1):
        chances = np.convolve(chances, np.ones(size))[: most + 1] / size
    p[is_exact] = np.minimum(2 * np.cumsum(chances)[fewer[is_exact]], 1)
    return np.sign(rises - falls), p
