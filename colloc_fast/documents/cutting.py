"""Cuts UTF-8 of any length into lines, or into records of bounded size."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from colloc_fast.documents.model import MAX_RECORD_BYTES, Kind, Record, broken, too_long
from colloc_fast.files.streams import Chunks

TEXT_PIECE_BYTES = 1 << 18
HEADING = re.compile(rb"(?:\xef\xbb\xbf)?\s*<h([1-5])>(.*)</h\1>\s*", re.IGNORECASE)
# The best places to cut first.
_BREAKS = (
    "\n\n",
    "\n\r\n",
    "\r\r",
    ".\n",
    ".\r\n",
    ".\r",
    "。\n",
    "。\r\n",
    "．\n",
    ". ",
    "。",
    "\n",
    " ",
)


def wiki_articles(lines: Iterable[bytes], name: str) -> Iterator[Record]:
    """WikiExtractor's <doc> blocks."""
    for start, block in _runs(lines, re.compile(rb"(?:\xef\xbb\xbf)?<doc id=")):
        if block is None:
            yield broken(name, f":{start}", too_long(MAX_RECORD_BYTES))
        elif (article := b"\n".join(line.rstrip() for line in block)).strip():
            yield Record(Kind.WIKI, name, f":{start}", article, is_part=True)


def sections(lines: Iterable[bytes], name: str) -> Iterator[Record]:
    """The text under each of KH Coder's heading tags. The headings above it are its metadata."""
    headings: dict[str, str] = {}
    for start, block in _runs(lines, HEADING):
        if block is None:
            yield broken(name, f":{start}", too_long(MAX_RECORD_BYTES))
            continue
        if heading := HEADING.match(block[0]):
            level = f"h{heading[1].decode()}"
            headings = {above: title for above, title in headings.items() if above < level}
            headings[level] = heading[2].decode(errors="replace").strip()
            block[0] = block[0][heading.end() :]
        if (text := b"".join(block)).strip():
            yield Record(Kind.TEXT, name, f":{start}", text, is_part=True, metadata=headings)


def _runs(
    lines: Iterable[bytes], opener: re.Pattern[bytes]
) -> Iterator[tuple[int, list[bytes] | None]]:
    """Where each opener is, and the lines from it to the next, or None if they are too many."""
    run: list[bytes] = []
    start, size = 1, 0
    for number, line in enumerate(lines, 1):
        if run and opener.match(line):
            yield start, run if size <= MAX_RECORD_BYTES else None
            run, start, size = [], number, 0
        if size <= MAX_RECORD_BYTES:
            run.append(line)
            size += len(line)
    yield start, run if size <= MAX_RECORD_BYTES else None


def lines(chunks: Chunks) -> Iterator[bytes]:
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


def text_pieces(chunks: Chunks, name: str) -> Iterator[Record]:
    """A text file is one document, in pieces that end where a paragraph or a sentence does."""
    line = 1
    for number, piece in enumerate(_pieces(chunks)):
        if not _is_utf8(piece):
            parts = piece.splitlines(keepends=True)
            for rank in [rank for rank, text in enumerate(parts) if not _is_utf8(text)]:
                yield Record(Kind.TEXT, name, f":{line + rank}", parts[rank], opens_document=False)
                parts[rank] = b"\n"
            piece = b"".join(parts)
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
    for mark in map(str.encode, _BREAKS):
        if (place := text.rfind(mark, len(text) // 2)) >= 0:
            return place + len(mark)
    return len(text.rstrip(bytes(range(0x80, 0xC0)))[:-1]) or len(text)  # between characters


def _is_utf8(text: bytes) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    return True
