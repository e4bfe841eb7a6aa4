"""Rows of named fields, from tables and JSON Lines: which is the text, and what the rest say."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from colloc_fast.common.errors import InputError, argument
from colloc_fast.documents.model import Document, Kind, Record
from colloc_fast.documents.notations import without_stray_html
from colloc_fast.documents.text import from_lines, whole_characters
from colloc_fast.files.inputs import is_private_path

SAMPLE_ROWS = 1000
CLEAR_LEAD = 3  # the obvious field has this many times the prose of any other
MAX_VALUE = 1000  # characters of a metadata value
USUAL_NAMES = ("text", "content", "body", "本文", "テキスト")
_ADDRESS_NAMES = ("url", "warc_headers.warc-target-uri", "metadata.url", "meta.url")
_ADDRESS = re.compile(r"/|[\w+-]+(?::\S|\.\w\w)")  # "N/A" would join unlike records
_PROSE = re.compile(r"[^\W\d]\S* +\S+ +\S*[^\W\d]|[ぁ-ゖ].{3}|.{3}[ぁ-ゖ。]|[一-鿿]{8}")
_parsed = json.JSONDecoder(strict=False).decode


class NoTextFieldError(InputError):
    """A table has no prose, or lacks the field that was named."""


def choose_text_fields(
    rows: Sequence[Mapping[str, str]], named: Sequence[str], name: str
) -> tuple[tuple[str, ...], str]:
    """The fields that hold the text, judged by the first rows, and a remark if that was a guess."""
    fields = list(dict.fromkeys(field for row in rows for field in row))
    option, choices = argument("text_field"), ", ".join(fields)
    if named:
        if present := tuple(field for field in named if field in fields):
            return present, ""
        raise NoTextFieldError(
            f"{name}: no field is named {' or '.join(named)}; give {option} one of: {choices}"
        )
    usual = [field for usual in USUAL_NAMES for field in fields if field.lower() == usual]
    if usual and usual[0].lower() == "text":
        return (usual[0],), ""
    prose = {field: _prose_length({row.get(field, "") for row in rows}) for field in fields}
    most = max(prose.values(), default=0)
    likely = [field for field in fields if CLEAR_LEAD * prose[field] > most]
    chosen = [field for field in usual if field in likely][:1] or likely or fields
    if len(chosen) == 1:
        return (chosen[0],), f"the text is taken from the field {chosen[0]}; {option} names another"
    if not likely:
        raise NoTextFieldError(f"{name}: no field holds sentences; give {option} one of: {choices}")
    raise InputError(
        f"{name}: it is not clear which field holds the text; "
        f"give {option} one or more of: {', '.join(chosen)}"
    )


def _prose_length(values: set[str]) -> int:
    """Values that repeat are choices from a list, so each counts once."""
    return sum(len(value) for value in values if is_prose(value))


def is_prose(value: str) -> bool:
    return _PROSE.search(value, 0, 200) is not None


def json_fields(line: str) -> dict[str, str]:
    """An object's values as strings. Those of inner objects are named like "meta.year"."""
    try:
        row = _parsed(line)
        if isinstance(row, dict):
            return dict(_flattened(row, ""))
    except (ValueError, RecursionError):
        pass
    raise InputError("not valid JSON; each line must hold one whole object")


def _flattened(row: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, "\n".join(str(v) for v in value if isinstance(v, str | int | float))
        else:
            yield prefix + key, "" if value is None else str(value)


def json_document(line: str, record: Record) -> Document:
    fields = _parsed(line) if record.kind is Kind.ROW else json_fields(line)
    texts = [fields.pop(field) for field in record.text_fields if field in fields]
    if not texts:
        raise InputError(f'no field named "{record.text_fields[0]}"')
    if "\\u" in line:
        fields = {whole_characters(key): whole_characters(value) for key, value in fields.items()}
    metadata = {key: value[:MAX_VALUE] for key, value in fields.items() if value}
    own_id = metadata.get("id", "")
    # Names are shown in what is shared, and a survey's ids are often its respondents'.
    is_personal = "://" not in own_id and (record.kind is Kind.ROW or "@" in own_id)
    if is_personal or is_private_path(own_id):
        own_id = ""
    return Document(
        record.file,
        f"#{own_id}" if own_id else record.place,
        from_lines(without_stray_html("\n".join(texts))),
        metadata,
        next(filter(_ADDRESS.match, filter(None, map(fields.get, _ADDRESS_NAMES))), None),
        own_id or None,
    )
