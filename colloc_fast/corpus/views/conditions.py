"""Choosing documents by their metadata: author=Austen, year<1950, date>=1950-04."""

from __future__ import annotations

import operator
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.lazy import np
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.views.metadata import field_of, listed_values

if TYPE_CHECKING:
    from numpy.typing import NDArray

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")
# It may have a unit, but no second number, which would make it 3,5 or 13 May 1960.
_NUMBER = re.compile(r"([-+]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)\D*")
# 1950-04-01, 1950/4/1 or 1950年4月1日, with or without a time; also 1950-1953.
_DATE = re.compile(r"\d{4}(?:[-–/年]\d|\.\d+\.\d).*")
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d+")


def chosen_documents(
    names: Strings, records: Strings, conditions: Iterable[str]
) -> NDArray[np.bool_]:
    """Those that meet every condition, except that several = on one field are alternatives."""
    groups: dict[str, list[NDArray[np.bool_]]] = defaultdict(list)
    for condition in conditions:
        parts = _CONDITION.fullmatch(unicodedata.normalize("NFC", condition))
        if not parts:
            raise CollocError(
                f"{argument('where')} takes FIELD=VALUE, or != < <= > >=, not {condition!r}"
            )
        field, sign, wanted = parts[1].strip(), parts[2].replace("==", "="), parts[3].strip()
        ids, values = field_of(names, records, field)
        passes = np.array([_meets(value, sign, wanted) for value in values], bool)
        if not passes.any():
            raise CollocError(
                f"no document has {condition}; the values of {field} are: {listed_values(values)}"
            )
        groups[field.lower() if sign == "=" else condition].append(passes[ids])
    chosen = np.ones(len(names), bool)
    for alternatives in groups.values():
        chosen &= np.any(alternatives, axis=0)
    if not chosen.any():
        raise CollocError(f"no document has all of {', '.join(conditions)}")
    return chosen


def _meets(value: str, sign: str, wanted: str) -> bool:
    """= compares text. Order is by number or date, if one is asked for, and only as finely."""
    compare = _COMPARISONS[sign]
    if sign in ("=", "!="):
        return compare(value, wanted)
    if not any(form.fullmatch(wanted) for form in (_PLAIN_NUMBER, _DATE, _YEAR_LAST)):
        return bool(value) and compare(value, wanted)
    bound, own = _figures(wanted), _figures(value)
    return bool(own) and compare(own[: len(bound)], bound)


def _figures(value: str) -> list[float]:
    """A number, the parts of a date, or nothing for a word such as "unknown"."""
    if _DATE.fullmatch(value):
        return [float(part) for part in re.findall(r"\d+", value)]
    if number := _NUMBER.fullmatch(value):
        return [float(number[1].replace(",", ""))]
    if re.search(r"\d", value):
        raise CollocError(
            f"{argument('where')} cannot put {value!r} in order; "
            "write numbers as 1200.5, and dates as 1950-04-01"
        )
    return []
