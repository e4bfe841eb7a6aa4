"""Documents' metadata. A document's record has a line of "field<tab>value" for each field.

Where a field comes twice, the later line stands.
"""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator

from colloc_fast.common.errors import CollocError
from colloc_fast.common.lazy import np
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.files.inputs import input_name
from colloc_fast.files.urls import is_url

_MOST_LISTED = 12


def make_record(fields: Iterable[tuple[str, str]]) -> str:
    record = ""
    for field, value in fields:
        if field and value:
            record += f"{' '.join(field.split())}\t{' '.join(value.split())}\n"
    return unicodedata.normalize("NFC", record)


def parse_record(record: str) -> dict[str, str]:
    return dict(line.partition("\t")[::2] for line in record.split("\n") if line)


def file_records(names: Iterable[str]) -> Iterator[str]:
    """What every document of each input has."""
    folders: dict[str, str] = {}
    nameless = input_name("-")
    for name in names:
        folder, stroke, file = name.rpartition("/")
        if (folder := folder + stroke) not in folders:
            place = os.path.dirname(name if is_url(name) else os.path.abspath(name))
            folders[folder] = make_record([("folder", input_name(os.path.basename(place)))])
        yield "" if name == nameless else make_record([("file", file)]) + folders[folder]


def field_names(records: Strings) -> list[str]:
    names = dict.fromkeys(re.findall(b"\n([^\t\n]*)\t", b"\n" + bytes(records.buffers[0])))
    return list(dict.fromkeys(["document", *map(bytes.decode, names)]))


def field_of(names: Strings, records: Strings, field: str) -> Coded:
    if field.lower() == "document":
        return Coded(np.arange(len(names), dtype=np.int32), names)
    listed, ids = records.tolist(), dict[str, int]()
    values = {record: _value(record, field) for record in dict.fromkeys(listed)}
    if not any(values.values()):
        known = field_names(records)
        advice = "; an index of version 1 has none, so index again" if len(known) == 1 else ""
        raise CollocError(
            f"no document has the field {field!r}; there are: {listed_values(known)}{advice}"
        )
    numbers = [ids.setdefault(values[record], len(ids)) for record in listed]
    return Coded(np.array(numbers, np.int32), Strings.of(ids))


def _value(record: str, field: str) -> str:
    """A spreadsheet's Author and a comment's author are one field."""
    lines = (line.partition("\t") for line in reversed(record.split("\n")))
    return next((value for name, _, value in lines if name.lower() == field.lower()), "")


def listed_values(values: Iterable[str]) -> str:
    shown = [value for value in values if value]
    return ", ".join(shown[:_MOST_LISTED]) + (", …" if len(shown) > _MOST_LISTED else "")
