"""Documents' metadata. A document's record has a line of "field<tab>value" for each field.

Where a field comes twice, the later line stands.
"""

from __future__ import annotations

import operator
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import CollocError, InputError, argument
from colloc_fast.common.inputs import PathName, input_name
from colloc_fast.common.urls import is_url
from colloc_fast.corpus.columns import Coded, Strings

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_CONDITION = re.compile(r"(.+?)(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")
_MOST_LISTED = 12


def make_record(fields: Iterable[tuple[str, str]]) -> str:
    lines = ("\t".join(" ".join(part.split()) for part in pair) for pair in fields if all(pair))
    return unicodedata.normalize("NFC", "".join(f"{line}\n" for line in lines))


def parse_record(record: str) -> dict[str, str]:
    return dict(line.partition("\t")[::2] for line in record.split("\n") if line)


def file_record(name: str) -> str:
    """What every document of this input has."""
    if name == input_name("-"):
        return ""
    folder, file = os.path.split(name if is_url(name) else os.path.abspath(name))
    return make_record([("file", file), ("folder", input_name(os.path.basename(folder)))])


def field_names(records: Strings) -> list[str]:
    names = (name for record in dict.fromkeys(records) for name in parse_record(record))
    return list(dict.fromkeys(["document", *names]))


def field_of(names: Strings, records: Strings, field: str) -> Coded:
    if field == "document":
        return Coded(np.arange(len(names), dtype=np.int32), names)
    listed, ids = records.tolist(), dict[str, int]()
    values = {record: parse_record(record).get(field, "") for record in dict.fromkeys(listed)}
    if not any(values.values()):
        known = field_names(records)
        advice = "; an index of version 1 has none, so index again" if len(known) == 1 else ""
        raise CollocError(
            f"no document has the field {field!r}; there are: {_listed(known)}{advice}"
        )
    numbers = [ids.setdefault(values[record], len(ids)) for record in listed]
    return Coded(np.array(numbers, np.int32), Strings.of(ids))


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
                f"no document has {condition}; the values of {field} are: {_listed(values)}"
            )
        groups[field if sign == "=" else condition].append(passes[ids])
    chosen = np.ones(len(names), bool)
    for alternatives in groups.values():
        chosen &= np.any(alternatives, axis=0)
    if not chosen.any():
        raise CollocError(f"no document has all of {', '.join(conditions)}")
    return chosen


def _meets(value: str, sign: str, wanted: str) -> bool:
    """= compares text. Order is by number if one is asked for: 1950-04 and 1950年 count as 1950."""
    compare = _COMPARISONS[sign]
    if sign in ("=", "!="):
        return compare(value, wanted)
    if not _NUMBER.fullmatch(wanted):
        return bool(value) and compare(value, wanted)
    number = _NUMBER.match(value.replace(",", ""))
    return number is not None and compare(float(number[0]), float(wanted))


def with_table(names: Strings, records: Strings, path: PathName) -> Strings:
    """The records with a table's fields. A row names a document, or else a file."""
    from colloc_fast.corpus.tables import read_table
    from colloc_fast.documents.tables import header_index

    table = read_table(path)
    header, *rows = table[header_index(table) :]
    titles = [title.lower() for title in header]
    key = next((titles.index(name) for name in ("document", "file", "id") if name in titles), 0)
    added: dict[str, str] = defaultdict(str)
    for row in rows:
        fields = list(zip(header, row, strict=False))
        added["".join(row[key : key + 1])] += make_record(fields[:key] + fields[key + 1 :])
    extended, is_used = [], False
    for name, record in zip(names, records, strict=True):
        keys = [*_short_names(parse_record(record).get("file", "")), *_short_names(name)]
        found = [added[key] for key in dict.fromkeys(keys) if key and key in added]
        is_used |= bool(found)
        extended.append(record + "".join(found))
    if not is_used:
        raise InputError(
            f"{input_name(path)}: its column {header[key]!r} names no document or file; "
            f"the documents are: {_listed(names)}"
        )
    return Strings.of(extended)


def _short_names(name: str) -> list[str]:
    """The ways to name a document or a file, from the loosest."""
    base = os.path.basename(name)
    return [base.partition(".")[0], os.path.splitext(base)[0], base, name]


def _listed(values: Iterable[str]) -> str:
    shown = [value for value in values if value]
    return ", ".join(shown[:_MOST_LISTED]) + (", …" if len(shown) > _MOST_LISTED else "")
