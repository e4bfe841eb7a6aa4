"""The pages of a WARC file, and the texts of a WET file.

FastWARC parses each record. They are cut apart here, because its iterator cannot both report a
broken record and go on after it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from fastwarc.warc import WarcRecord, WarcRecordType

from colloc_fast.documents.model import MAX_RECORD_BYTES, Kind, Record, broken, too_long
from colloc_fast.files.streams import Chunks

MAX_HEADER_BYTES = 1 << 15
_START = re.compile(rb"WARC/\d\.\d+\r?\n")
_HEADER = re.compile(rb"WARC/\d\.\d+\r?\n(?:(?!WARC/)[^\r\n]++\r?\n|(?!))++\r?\n")
_LENGTH = re.compile(rb"\nContent-Length: *(\d{1,18}) *\r?\n", re.IGNORECASE)
_END = re.compile(rb"\s*(?:WARC/|\Z)|\r\n\r\n")
_WITH_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
# Its log, its settings, its copy of a page's text, and the rules that it fetched for itself.
_CRAWLER_S_OWN = re.compile(r"urn:(?!uuid:)|metadata:|\w+://[^/]*/robots\.txt$")
_KINDS = {
    "text/html": Kind.HTML,
    "application/xhtml+xml": Kind.HTML,
    "text/plain": Kind.TEXT,
    "text/markdown": Kind.MARKDOWN,
    "application/pdf": Kind.PDF,
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": Kind.DOCX,
}
_OTHER_DOCUMENT = re.compile(r"msword|rtf|epub|ms-excel|ms-powerpoint|officedocument|opendocument")


class _Window:
    """The unread part of a stream, as far as it has been needed."""

    def __init__(self, chunks: Chunks) -> None:
        self.data = bytearray()
        self._chunks = chunks

    def holds(self, size: int) -> bool:
        while len(self.data) < size and (chunk := next(self._chunks, b"")):
            self.data += chunk
        return len(self.data) >= size

    def drop(self, size: int) -> None:
        del self.data[:size]

    def seek_record(self) -> bool:
        """Move to the next record or the end. Returns whether more than space was passed."""
        passed = False
        while True:
            more = self.holds(MAX_HEADER_BYTES)
            start = _START.search(self.data)
            size = start.start() if start else len(self.data) - (16 if more else 0)
            passed = passed or bool(self.data[:size].strip())
            self.drop(size)
            if start or not more:
                return passed


def warc_records(chunks: Chunks, name: str) -> Iterator[Record]:
    window = _Window(chunks)
    if number := int(window.seek_record()):
        yield broken(name, ": record 1", "its header is damaged")
    pages: set[str | None] = set()
    while window.holds(1):
        number += 1
        place = f": record {number}"
        try:
            record = _parsed(_next_record(window), name, place)
        except (OSError, ValueError) as error:
            yield broken(name, place, str(error))
            window.seek_record()
            continue
        if record and record.kind is not Kind.LINES:
            pages.add(record.address)
        if record and not (record.kind is Kind.LINES and record.address in pages):  # its text again
            yield record
        if window.seek_record():
            number += 1
            yield broken(name, f": record {number}", "it does not begin with a WARC header")


def _next_record(window: _Window) -> bytes:
    """Take a record off the window. If it is broken, take at least its first byte."""
    window.holds(MAX_HEADER_BYTES)
    header = _HEADER.match(window.data, 0, MAX_HEADER_BYTES)
    length = _LENGTH.search(header[0]) if header else None
    if not header or not length:
        window.drop(1)
        raise ValueError("its header is damaged, or has no Content-Length")
    size = header.end() + int(length[1])
    if size > MAX_RECORD_BYTES:
        window.drop(1)
        raise ValueError(too_long(MAX_RECORD_BYTES))
    window.holds(size + 16)
    if len(window.data) < size or not _END.match(window.data, size):
        window.drop(1)
        raise ValueError("it is cut short, or its Content-Length is wrong")
    record = bytes(window.data[:size])
    window.drop(size)
    return record


def _parsed(raw: bytes, name: str, place: str) -> Record | None:
    """The record's page or text, if it has one."""
    entry = WarcRecord.from_bytes(raw)
    address = (entry.headers.get("WARC-Target-URI") or name + place).strip("<>")
    if entry.record_type not in _WITH_CONTENT or _CRAWLER_S_OWN.match(address):
        return None
    media_type, charset = entry.headers.get("Content-Type") or "", None
    if entry.is_http:
        entry.parse_http(auto_decode="none", quirks_mode=True)
        if entry.http_headers.status_code != 200:
            return None
        media_type, charset = entry.http_content_type or "text/html", entry.http_charset
    media_type = media_type.partition(";")[0].strip().lower()
    if (kind := _KINDS.get(media_type)) is None:
        if _OTHER_DOCUMENT.search(media_type):
            raise ValueError(f"{address} is of a kind that is not read ({media_type})")
        return None
    content = _body(raw, entry) if entry.is_http else entry.reader.read()
    if len(content) > MAX_RECORD_BYTES:
        raise ValueError(too_long(MAX_RECORD_BYTES))
    if entry.record_type == WarcRecordType.conversion:
        kind = Kind.LINES
    return Record(kind, name, place, content, address, charset, is_part=True)


def _body(raw: bytes, entry: WarcRecord) -> bytes:
    """Crawlers often store a body decoded, wholly or in part, under its original headers."""
    if any(map(entry.http_headers.get, ("Content-Encoding", "Transfer-Encoding"))):
        for codings in ("all", "content", "transfer"):
            body = bytearray()
            try:
                coded = WarcRecord.from_bytes(raw)
                coded.parse_http(auto_decode=codings, quirks_mode=True)
                while len(body) <= MAX_RECORD_BYTES and (more := coded.reader.read(1 << 14)):
                    body += more
            except OSError:
                if not (body and entry.headers.get("WARC-Truncated")):
                    continue
            return bytes(body)
    return entry.reader.read()
