"""Documents' metadata. A document's record has a line of "field<tab>value" for each field.

Where a field comes twice, the later line stands.
"""

from __future__ import annotations

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.common.lazy import np
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.files.inputs import PathName, input_name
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
    names = (name for record in dict.fromkeys(records) for name in parse_record(record))
    return list(dict.fromkeys(["document", *names]))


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


def with_table(names: Strings, records: Strings, path: PathName) -> Strings:
    """The records with a table's fields. A row names a document, or else a file."""
    from colloc_fast.corpus.views.tables import read_table
    from colloc_fast.documents.tables import header_index

    table = read_table(path)
    header, *rows = table[header_index(table) :]
    titles = [title.lower() for title in header]
    key = next((titles.index(name) for name in ("document", "file", "id") if name in titles), 0)
    added: dict[str, str] = defaultdict(str)
    for row in rows:
        fields = list(zip(header, row, strict=False))
        named = "".join(row[key : key + 1]).replace("\\", "/")
        added[named] += make_record(fields[:key] + fields[key + 1 :])
    # A file is known by its own folder alone, so that is all that counts of a longer path.
    for named in [named for named in added if named.count("/") > 1]:
        added.setdefault("/".join(named.split("/")[-2:]), added[named])
    extended, is_used = [], False
    for name, record in zip(names, records, strict=True):
        file = f"{_value(record, 'folder')}/{_value(record, 'file')}"
        keys = [*_short_names(file), *_short_names(name.replace("\\", "/"))]
        found = [added[key] for key in dict.fromkeys(keys) if key and key in added]
        is_used |= bool(found)
        extended.append(record + "".join(found))
    if not is_used:
        raise InputError(
            f"{input_name(path)}: its column {header[key]!r} names no document or file; "
            f"the documents are: {listed_values(names)}"
        )
    return Strings.of(extended)


def _short_names(name: str) -> list[str]:
    """The ways to name a document or a file, from the loosest."""
    folder, base = os.path.split(name)
    bases = [base.partition(".")[0], os.path.splitext(base)[0], base]
    return [*bases, *(f"{folder}/{base}" for base in bases if folder), name]


def listed_values(values: Iterable[str]) -> str:
    shown = [value for value in values if value]
    return ", ".join(shown[:_MOST_LISTED]) + (", …" if len(shown) > _MOST_LISTED else "")
