"""A field's values as numbers or dates, so that they can be put in order."""

from __future__ import annotations

import re
import unicodedata
from calendar import monthrange
from collections.abc import Iterable
from datetime import datetime
from math import inf, prod
from typing import NamedTuple

from colloc_fast.common.errors import CollocError

Moment = tuple[float, ...]  # a number alone, or year, month, day, hour, minute and second

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_ERAS = {  # each with its letter, and the day when it began
    "明治M": (1868, 1, 1),
    "大正T": (1912, 7, 30),
    "昭和S": (1926, 12, 25),
    "平成H": (1989, 1, 8),
    "令和R": (2019, 5, 1),
}
_MAGNITUDES = {"十": 10, "百": 100, "千": 1e3, "万": 1e4, "億": 1e8, "兆": 1e12, "k": 1e3, "K": 1e3}
_MAGNITUDES |= {"M": 1e6, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_MAGNITUDE = re.compile(f"(?:{'|'.join(_MAGNITUDES)})(?![a-zA-Z])")
_OPEN_ENDS = {  # what the words after a figure add to its least and its greatest value
    r"以上|以降|\+|(?:and|or) (?:over|older|more|above|later)": (0, inf),
    r"以下|以前|まで|(?:and|or) (?:under|younger|less|below|earlier)": (-inf, 0),
    "未満": (-inf, -1e-6),
    "超": (1e-6, inf),
}
_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_FIGURE = r"[-+]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
# It may have a unit, but no other figure, which would make it 3,5 or 01/04/1950.
_NUMBER = re.compile(
    rf"(?P<low>{_FIGURE})(?: ?[-–~〜] ?(?P<high>[1-9]\d*))? ?"
    rf"(?P<magnitude>(?:{_MAGNITUDE.pattern})*) ?(?P<unit>\D*?)(?P<plural>'?s|代)? ?"
    rf"(?P<open>{'|'.join(_OPEN_ENDS)})?"
)
_TIME = (
    r"(?: ?\(\D+\))?(?:[ T,]+(?P<hour>\d\d?)[:時](?P<minute>\d\d)"
    r"(?:[:分](?P<second>\d\d)?[.\d秒]*)?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT|JST)?(?:[-+]\d\d:?\d*)?)?"
)
_ERA = "|".join(f"{era[:2]}|{era[2]}(?=\\d+[-/.年])" for era in _ERAS)
_MONTH = rf"(?P<month>{_MONTHS.replace(' ', '|')})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        rf"(?:(?P<era>{_ERA}) ?|(?=\d{{4}}(?:[-–/年]|\.\d+\.\d)))(?P<year>\d+|元)"
        r"(?:年度?|[-–/.年] ?(?P<month>\d\d?)(?:月|[-/.月] ?(?P<day>\d\d?)日?)?)",
        rf"(?:{_DAY}[- ])?{_MONTH},?[- ](?P<year>\d{{4}})",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    )
]
_COMPACT = re.compile(r"(?P<year>1[5-9]\d\d|2[01]\d\d)(?:(?P<month>\d\d)(?P<day>\d\d)?)?")
_LAST_YEAR = 2200


class Value(NamedTuple):
    """All that a cell may stand for: 1950 is a whole year, and 20-29 ten ages. They sort."""

    first: Moment
    last: Moment

    @property
    def is_date(self) -> bool:
        return len(self.first) > 1


def read_values(texts: Iterable[str]) -> dict[str, Value]:
    """Each text's value: all numbers, or all dates. Words such as "unknown" are left out.

    They are read together, since only its neighbours tell whether 19500401 is a date.
    """
    plain = {text: figures for text in texts if re.search(r"\d|元年", figures := _plain(text))}
    dates = {text: _date(plain[text]) for text in plain}
    compact = {text: _period(_COMPACT.fullmatch(plain[text])) for text in plain}
    if any(dates.values()) or (all(compact.values()) and any(len(x) > 4 for x in plain.values())):
        read = {text: dates[text] or compact[text] or _years(plain[text]) for text in plain}
        # Among months and days, it matters that a 年度 runs from April to March.
        if any(value.last[1] - value.first[1] == 0 for value in read.values()):
            for text in (text for text in plain if plain[text].endswith("年度")):
                year = int(read[text].first[0])
                read[text] = Value(_span([year, 4]).first, _span([year + 1, 3]).last)
        return read
    numbers = {text: _number(plain[text]) for text in plain}
    units = {unit: text for text, (_, unit) in numbers.items() if unit}
    if len(units) > 1:
        one, other, *_ = units.values()
        raise CollocError(f"cannot put {one!r} and {other!r} in order; write them in one unit")
    return {text: value for text, (value, _) in numbers.items()}


def _plain(text: str) -> str:
    """With ASCII's figures, also for the kanji of a date: 二十三年 is 23年."""

    def figures(kanji: re.Match[str]) -> str:
        tens, ten, ones = kanji[0].translate(_KANJI_DIGITS).rpartition("十")
        return (tens or "1") + (ones or "0") if ten else ones

    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    return re.sub("[〇一二三四五六七八九十]+(?=[年月日])", figures, text)


def _unordered(text: str) -> CollocError:
    return CollocError(
        f"cannot put {text!r} in order; write numbers as 1200.5, and dates as 1950-04-01"
    )


def _number(text: str) -> tuple[Value, str]:
    """The number or range, and its unit."""
    if not (found := _NUMBER.fullmatch(text)):
        raise _unordered(text)
    scale = prod(_MAGNITUDES[word] for word in _MAGNITUDE.findall(found["magnitude"]))
    ends = found["low"], found["high"] or found["low"]
    low, high = (float(end.replace(",", "")) * scale for end in ends)
    if low > high:
        raise _unordered(text)
    unit = found["unit"].lower()
    if found["plural"] and unit in ("", "年", "歳") and high % 10 == 0:  # the 1990s, or 20代
        high += 9
    if unit.replace(".", "") in ("bc", "bce"):
        low, high, unit = -high, -low, ""
    for words, (below, above) in _OPEN_ENDS.items():
        if re.fullmatch(words, found["open"] or ""):
            low, high = low + below, high + above
    return Value((low,), (high,)), unit


def _years(text: str) -> Value:
    ((low,), (high,)), unit = _number(text)
    if unit not in ("", "年") or not (low.is_integer() and 0 < low <= high <= _LAST_YEAR):
        raise _unordered(text)
    return Value(_span([int(low)]).first, _span([int(high)]).last)


def _date(text: str) -> Value | None:
    return _period(next(filter(None, (form.fullmatch(text) for form in _DATES)), None))


def _period(found: re.Match[str] | None) -> Value | None:
    if not found:
        return None
    parts = found.groupdict()
    given = [parts.get(part) for part in ("year", "month", "day", "hour", "minute", "second")]
    figures = [_figure(part) for part in given[: [*given, None].index(None)] if part]
    if (half := parts.get("half")) and len(figures) > 3:
        figures[3] = figures[3] % 12 + 12 * (half.lower() == "pm")
    name = (parts.get("era") or "?").upper()
    start = next((day for era, day in _ERAS.items() if name in era), None)
    figures[0] += start[0] - 1 if start else 0
    try:
        first, last = _span(figures)
    except (ValueError, OverflowError):  # no such day
        return None
    if start and len(figures) == 1:  # an era's first and last years are short
        end = next((day for day in _ERAS.values() if day > start), None)
        first = max(first, (*start, 0, 0, 0))
        if end and end[0] == figures[0]:
            last = (end[0], end[1], end[2] - 1, 23, 59, 59)
    return Value(first, last)


def _figure(part: str) -> int:
    if part.isdecimal():
        return int(part)
    return 1 if part == "元" else _MONTHS.split().index(part.lower()) + 1


def _span(figures: list[int]) -> Value:
    first = [*figures, *(1, 1, 1, 0, 0, 0)[len(figures) :]]
    datetime(first[0], first[1], first[2], first[3], first[4], first[5])
    days = monthrange(first[0], first[1])[1]
    return Value(tuple(first), (*figures, *(1, 12, days, 23, 59, 59)[len(figures) :]))
