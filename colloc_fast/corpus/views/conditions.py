"""Choosing documents by their metadata: author=Austen, year<1950, date>=1950-04."""

from __future__ import annotations

import operator
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from colloc_fast.common.console import note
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
        # Records have single plain spaces, whatever was typed.
        field, sign, wanted = (" ".join(part.split()) for part in parts.groups())
        sign = sign.replace("==", "=")
        ids, values = field_of(names, records, field)
        passes = np.array(_meet(values.tolist(), field, sign, wanted), bool)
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


def _meet(values: list[str], field: str, sign: str, wanted: str) -> list[bool]:
    """= compares text. Order is by number or date, and a bound such as 1950 is all of that year."""
    compare, condition = _COMPARISONS[sign], f"{argument('where')} {field}{sign}{wanted}"
    if sign in ("=", "!="):
        if sign == "!=" and wanted and wanted not in values:
            note(f"{condition} leaves nothing out; the values are: {listed_values(values)}")
        return [compare(" ".join(value.split()), wanted) for value in values]
    from colloc_fast.corpus.views.values import read_values

    try:
        read = read_values([wanted, *values])
    except CollocError as error:
        raise CollocError(f"{condition}: {error}") from None
    if wanted not in read:
        raise CollocError(f"{condition}: only numbers and dates have an order, not {wanted!r}")
    edge = read[wanted].first if sign in ("<", ">=") else read[wanted].last
    for text, value in read.items():
        if compare(value.first, edge) != compare(value.last, edge):
            raise CollocError(f"{condition}: {text!r} lies on both sides; choose another bound")
    if words := listed_values(value for value in values if value not in read):
        note(f"{condition} leaves out what is no number or date: {words}")
    return [value in read and compare(read[value].first, edge) for value in values]
