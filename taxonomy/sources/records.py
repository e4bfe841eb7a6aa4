"""Records: documents as a file holds them. Parsing them is left to the worker processes."""

from __future__ import annotations

import json
import re
from enum import Enum
from typing import NamedTuple

from colloc_fast.common.errors import InputError
from taxonomy.extraction import Source
from taxonomy.sources.html import as_paragraphs, main_text

MAX_RECORD_BYTES = 64 << 20
TOO_LONG = f"longer than the limit of {MAX_RECORD_BYTES >> 20} MB"
_SURROGATE = re.compile("[\ud800-\udfff]")


class Kind(Enum):
    TEXT = "text"
    LINES = "lines"  # text in which no line is wrapped
    JSON = "json"
    HTML = "html"
    BROKEN = "broken"  # the content says why


class Record(NamedTuple):
    kind: Kind
    file: str
    place: str  # ":12" or ": record 12", to follow the file's name in a message
    content: bytes
    address: str | None = None
    charset: str | None = None
    opens_document: bool = True  # a long text file comes as several records

    def source(self, part: str = "") -> Source:
        """The file, or a numbered part of it."""
        return Source(self.file + part, part)


class Document(NamedTuple):
    source: str | Source
    text: str


def broken(file: str, place: str, reason: str) -> Record:
    return Record(Kind.BROKEN, file, place, reason.encode())


def parse(record: Record) -> Document:
    """The record's document. Raises InputError, with the reason alone, if it is broken."""
    source = record.address or record.source()
    if record.kind is Kind.BROKEN:
        raise InputError(record.content.decode())
    if record.kind is Kind.HTML:
        return Document(source, main_text(record.content, record.charset))
    try:
        text = record.content.decode(record.charset or "utf-8")
    except (UnicodeError, LookupError):
        raise InputError("its bytes are not valid in the file's encoding") from None
    if record.kind is Kind.JSON:
        return _json_document(text, record)
    return Document(source, as_paragraphs(text) if record.kind is Kind.LINES else text)


def _json_document(line: str, record: Record) -> Document:
    try:
        fields = json.loads(line.lstrip("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        raise InputError("not valid JSON; each line must hold one whole object") from None
    if not isinstance(fields, dict) or not isinstance(text := fields.get("text"), str):
        raise InputError('no string named "text"')
    name = str(fields.get("id") if fields.get("id") is not None else fields.get("url") or "")
    if "\\ud" in line or "\\uD" in line:  # JSON can spell half a character, which UTF-8 cannot
        name, text = _SURROGATE.sub("\ufffd", name), _SURROGATE.sub("\ufffd", text)
    if not name:
        return Document(record.source(record.place), text)
    if "://" in name:
        return Document(name, text)
    # Other files have the same ids.
    return Document(Source(f"{record.file}#{name}" if name.isdigit() else name, f"#{name}"), text)
