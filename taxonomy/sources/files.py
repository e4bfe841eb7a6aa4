"""Streams a file's records. The format is told by content."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice

from colloc_fast.common.errors import InputError
from colloc_fast.common.inputs import Chunks, PathName, input_name, prefixed, read_chunks, to_utf8
from taxonomy.sources.records import MAX_RECORD_BYTES, TOO_LONG, Kind, Record, broken

TEXT_PIECE_BYTES = 1 << 18
_WARC = re.compile(rb"\s*WARC/\d")
# Not lists: one that stands alone is taken for a menu, so it loses less if it is read as text.
_ELEMENTS = (
    "a address article aside b blockquote body br center details div dl em figure font footer form "
    "h[1-6] head header hr html i img link main meta nav noscript p pre script section "
    "small span strong style table tbody td title tr"
)
_HTML = re.compile(
    rf"\s*<(?:!doctype\s+html|\?xml|!--|(?:{_ELEMENTS.replace(' ', '|')})[\s/>])".encode(),
    re.IGNORECASE,
)
_JSON_OBJECT = re.compile(rb'\s*\{\s*"')
_JSON_ARRAY = re.compile(rb'\s*\[\s*\{\s*"')
_INDENTED_JSON = re.compile(rb'\s*+\{(?:[^\r\n]*[,{\[])?[ \t]*+[\r\n]\s*+"')
_TELLING_LINES = 20


def read_records(
    path: PathName,
    encoding: str | None = None,
    advance: Callable[[int], object] = int,
    check_opening: Callable[[bytes], object] = len,
) -> Iterator[Record]:
    """The records of a file, compressed or not. Raises InputError if it cannot be read on."""
    with closing(read_chunks(path, advance)) as rest:
        first = next(rest, b"")
        check_opening(first)
        yield from _records(first, prefixed(first, rest), input_name(path), encoding)


def _records(first: bytes, chunks: Chunks, name: str, encoding: str | None) -> Iterator[Record]:
    # Without NULs and a byte order mark, UTF-16 begins as UTF-8 does.
    opening = first.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if not opening.strip():
        raise InputError(f"{name}: the file holds no text")
    if _WARC.match(first):
        from taxonomy.sources.warc import warc_records

        yield from warc_records(chunks, name)
    elif _HTML.match(opening):
        yield _page(chunks, name, encoding, b"\0" in first[:8])
    elif _JSON_ARRAY.match(opening):
        raise InputError(f"{name}: this is a JSON array; save one object on each line")
    elif _INDENTED_JSON.match(opening):
        raise InputError(f"{name}: this JSON spans several lines; save one object on each line")
    elif _is_json_lines(opening):
        yield from _json_records(to_utf8(chunks, name, encoding), name)
    else:
        yield from _text_records(to_utf8(chunks, name, encoding), name)


def _is_json_lines(opening: bytes) -> bool:
    """Whether most of the first lines open an object. Prose may quote one, and a line be broken."""
    lines = list(islice(filter(bytes.strip, opening.splitlines()), _TELLING_LINES))
    objects = list(filter(_JSON_OBJECT.match, lines))
    has_text = any(b'"text"' in line for line in objects)
    return 2 * len(objects) + has_text > len(lines)


def _page(chunks: Chunks, name: str, encoding: str | None, is_wide: bool) -> Record:
    """A page says its own encoding, unless it is UTF-16 or the user names one."""
    recoded = bool(encoding) or is_wide
    content = bytearray()
    for chunk in to_utf8(chunks, name, encoding) if recoded else chunks:
        content += chunk
        if len(content) > MAX_RECORD_BYTES:
            raise InputError(f"{name}: the page is {TOO_LONG}")
    return Record(Kind.HTML, name, "", bytes(content), charset="utf-8" if recoded else None)


def _json_records(chunks: Chunks, name: str) -> Iterator[Record]:
    for number, line in enumerate(_lines(chunks), 1):
        if len(line) > MAX_RECORD_BYTES:
            yield broken(name, f":{number}", TOO_LONG)
        elif line.strip(b" \t\r\n\x1a\xef\xbb\xbf"):
            yield Record(Kind.JSON, name, f":{number}", line)


def _lines(chunks: Chunks) -> Iterator[bytes]:
    """Lines ended by LF, CRLF or CR. One past the limit is cut soon after it."""
    parts: list[bytes] = []
    size = 0
    after_cr = False
    for chunk in filter(None, chunks):
        for part in chunk.removeprefix(b"\n" if after_cr else b"").splitlines(keepends=True):
            if size <= MAX_RECORD_BYTES:
                parts.append(part)
                size += len(part)
            if part.endswith((b"\n", b"\r")):
                yield b"".join(parts)
                parts, size = [], 0
        after_cr = chunk.endswith(b"\r")
    if parts:
        yield b"".join(parts)


def _text_records(chunks: Chunks, name: str) -> Iterator[Record]:
    """A text file is one document, in pieces that end where a paragraph or a sentence does."""
    line = 1
    for number, piece in enumerate(_pieces(chunks)):
        if not _is_utf8(piece):
            lines = piece.splitlines(keepends=True)
            for rank in [rank for rank, text in enumerate(lines) if not _is_utf8(text)]:
                yield Record(Kind.TEXT, name, f":{line + rank}", lines[rank])  # fails to parse
                lines[rank] = b"\n"
            piece = b"".join(lines)
        yield Record(Kind.TEXT, name, f":{line}", piece, opens_document=not number)
        line += piece.count(b"\n")


def _pieces(chunks: Chunks) -> Iterator[bytes]:
    pending = b""
    for chunk in chunks:
        pending += chunk
        while len(pending) > TEXT_PIECE_BYTES:
            cut = _last_break(pending[:TEXT_PIECE_BYTES])
            yield pending[:cut]
            pending = pending[cut:]
    yield pending


def _last_break(text: bytes) -> int:
    for mark in (b"\n\n", b"\n\r\n", b"\r\r", b".\n", b".\r\n", b".\r", b". ", b"\n", b" "):
        if (place := text.rfind(mark, len(text) // 2)) >= 0:
            return place + len(mark)
    return len(text.rstrip(bytes(range(0x80, 0xC0)))[:-1]) or len(text)  # between characters


def _is_utf8(text: bytes) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    return True
