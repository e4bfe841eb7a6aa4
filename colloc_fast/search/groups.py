"""Documents in groups, by a field's values or by the periods in which those fall."""

from __future__ import annotations

from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers, Ints
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.views.metadata import listed_values

if TYPE_CHECKING:
    from colloc_fast.corpus.views.values import Moment, Value

PERIODS = ("decade", "year", "quarter", "month", "day")
EACH = "each"  # number is a period of its own
ENOUGH_PERIODS, MOST_PERIODS = 8, 400
_YEARS = {"decade": 10, "year": 1}


class Groups(NamedTuple):
    """Those that have an order come first, in it. The rest follow by name."""

    names: list[str]  # "" is for the documents with no value, or in no period
    places: list[float]  # on an axis, for those that have an order
    of_document: Ints  # -1 if the corpus has no sentence of it
    sizes: Integers  # in nodes
    period: str = ""

    def having(self, name: str) -> NDArray[np.bool_]:
        """Which documents are in this group."""
        is_named: NDArray[np.bool_] = np.array([*(own == name for own in self.names), False])
        return is_named[self.of_document]


def group_documents(corpus: Corpus, by: str, period: str | int | None = None) -> Groups:
    """A `period` is one of PERIODS, or so many years or units."""
    field = _Field(corpus, by)
    if period:
        return field.in_periods(field.ordered(), str(period))
    values = field.ordered_if_any()
    order = sorted(values, key=lambda text: (values[text], text))
    return field.grouped({text: text for text in field.texts}, {t: n for n, t in enumerate(order)})


def periods(corpus: Corpus, by: str, period: str | int | None = None) -> Groups:
    """With no `period`, each number is one, and dates go by the longest that gives enough."""
    field = _Field(corpus, by)
    values = field.ordered()
    if period:
        return field.in_periods(values, str(period))
    if not next(iter(values.values())).is_date:
        span = max(values.values()).first[0] - min(values.values()).first[0]
        if len(values) <= MOST_PERIODS or span < MOST_PERIODS / 10:
            return field.in_periods(values, EACH)
        return field.in_periods(values, str(10 ** (len(str(int(span))) - 2)))
    best = field.in_periods(values, "year")
    for shorter in "month", "day":
        if len(best.places) < ENOUGH_PERIODS:
            other = field.in_periods(values, shorter)
            if len(best.places) < len(other.places) <= MOST_PERIODS:
                best = other
    return best


def period_choices(corpus: Corpus, by: str) -> list[str] | None:
    """The periods that suit a field, or None if it has no order."""
    if not (values := _Field(corpus, by).ordered_if_any()):
        return None
    are_dates = next(iter(values.values())).is_date
    return [*PERIODS, "2", "5"] if are_dates else ["2", "5", "10", "20", "50"]


class _Field:
    def __init__(self, corpus: Corpus, name: str) -> None:
        ids, values = corpus.field(name)
        nodes = np.bincount(corpus.documents, np.diff(corpus.sentence_start), len(ids))
        sizes = np.bincount(ids, nodes, len(values))
        used = np.flatnonzero(sizes)  # a subset keeps the values that it no longer has
        self.name, self.texts = name, values.take(used).tolist()
        self._sizes, self._of_document = sizes[used], np.full(len(ids), -1)
        self._of_document[nodes > 0] = used.searchsorted(ids[nodes > 0])

    def ordered(self) -> dict[str, Value]:
        from colloc_fast.corpus.views.values import read_values  # slow to import

        try:
            values = read_values(self.texts)
        except CollocError as error:
            raise CollocError(f"the field {self.name} has no order: {error}") from None
        if 2 * len(values) < max(sum(map(bool, self.texts)), 1):
            raise CollocError(
                f"the field {self.name} has no order, as its values are no numbers or dates: "
                + listed_values(self.texts)
            )
        return values

    def ordered_if_any(self) -> dict[str, Value]:
        with suppress(CollocError):
            return self.ordered() if self.name.lower() != "document" else {}
        return {}

    def in_periods(self, values: dict[str, Value], period: str) -> Groups:
        is_width = period.isdecimal() and len(period) < 16 and int(period) > 0
        if not (is_width or period in (*PERIODS, EACH)):
            choices = ", ".join(PERIODS)
            raise CollocError(f"{argument('period')} must be a whole number, or one of {choices}")
        are_dates = next(iter(values.values())).is_date
        if period in ((EACH,) if are_dates else ("quarter", "month", "day")):
            kind = "dates" if are_dates else "plain numbers"
            raise CollocError(f"{argument('period', period)} does not suit {self.name}'s {kind}")
        name_of, named = {}, dict[float, str]()
        for text, (first, last) in sorted(values.items()):
            place, name = (first[0], text) if period == EACH else _period(first, period)
            if period == EACH or _period(last, period)[0] == place:  # 1950 is in no one month
                name_of[text] = named.setdefault(place, name)
        places = {name: place for place, name in sorted(named.items())}
        return self.grouped(name_of, places)._replace(period=period)

    def grouped(self, name_of: dict[str, str], places: dict[str, float]) -> Groups:
        own = [name_of.get(text, "") for text in self.texts]
        names = [*places, *sorted(set(own) - places.keys())]
        numbers = {name: at for at, name in enumerate(names)}
        of_value = np.array([*(numbers[name] for name in own), -1], np.int32)
        sizes = np.bincount(of_value[:-1], self._sizes, len(names)).astype(np.int64)
        return Groups(names, list(places.values()), of_value[self._of_document], sizes)


def _period(moment: Moment, period: str) -> tuple[float, str]:
    """Its number, such that the next one's is 1 more, and its name."""
    if period in _YEARS or period.isdecimal():
        width = _YEARS.get(period) or int(period)
        first = int(moment[0] // width) * width
        return first // width, f"{first}–{first + width - 1}" if width > 1 else str(first)
    year, month, day = map(int, moment[:3])
    if period == "quarter":
        return 4 * year + (month - 1) // 3, f"{year}-Q{(month + 2) // 3}"
    if period == "month":
        return 12 * year + month, f"{year}-{month:02}"
    return date(year, month, day).toordinal(), f"{year}-{month:02}-{day:02}"
