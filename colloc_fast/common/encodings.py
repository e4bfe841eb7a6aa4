"""Bytes to text. chardet tells the encoding, here and nowhere else."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator

from colloc_fast.common.errors import InputError

SAMPLE_BYTES = 1 << 16
_CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "iso8859-2", "koi8-r")
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp932", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
    *_CODE_PAGES,
)
_WEAK_CONFIDENCE = 0.1
_UTF8_CHARACTER = rb"[\xc2\xc3][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|(?:[\xc4-\xdf][\x80-\xbf]){2}"

# Encoded with "surrogateescape", this gives the byte 0xFF, which no UTF-8 holds.
codecs.register_error("colloc-mark", lambda error: ("\udcff", getattr(error, "end", 0)))


class NotTextError(InputError):
    """A file holds no text: it is empty, or a picture or the like."""


def detect_encoding(data: bytes, declared: str | None = None) -> str:
    """The codec of a text. What it declares counts, unless its bytes deny it."""
    import chardet

    # ASCII reads alike in every candidate, so the sample is taken where the other bytes begin.
    telling = re.search(rb"[^\x01-\x7f]|\x1b\$", data)
    start = max(0, (telling.start() if telling else 0) - 1024) & ~3
    sample = data[start : start + SAMPLE_BYTES].replace(b"\x1b[", b"[[")  # colours are text
    # Pages that are wrong about their encoding are mostly in Unicode, or else claim to be.
    rivals = ["utf-8", "utf-8-sig", "utf-16"] + ["cp1252"] * (declared == "utf-8")
    guess = chardet.detect(
        sample,
        include_encodings=(declared, *rivals) if declared else ENCODINGS,
        no_match_encoding=declared or "utf-8",
        compat_names=False,
    )
    if guess["encoding"] is None:
        raise NotTextError(f"this is a binary file ({guess['mime_type']}), not text")
    # Some code page fits any bytes, and would garble a whole file for one stray byte.
    is_weak = guess["encoding"] in _CODE_PAGES and guess["confidence"] < _WEAK_CONFIDENCE
    if is_weak and re.search(_UTF8_CHARACTER, sample):
        return declared or "utf-8"
    return guess["encoding"]


def named_encoding(encoding: str) -> str:
    """The codec that a user means."""
    try:
        "a".encode(encoding)  # refuses codecs that are not for text, too
    except (LookupError, ValueError):
        raise InputError(
            f"unknown encoding {encoding!r}; try utf-8, utf-16, euc-jp, cp932 or cp1252"
        ) from None
    name = codecs.lookup(encoding).name
    return {"shift_jis": "cp932"}.get(name, name)


def transcoded(chunks: Iterable[bytes], codec: str) -> Iterator[bytes]:
    """The chunks in UTF-8. What cannot be decoded comes out as invalid UTF-8."""
    if codec in ("utf-8", "utf-8-sig"):
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(codec)("colloc-mark")
    try:
        for chunk in chunks:
            yield decoder.decode(chunk).encode(errors="surrogateescape")
        yield decoder.decode(b"", final=True).encode(errors="surrogateescape")
    except UnicodeError:  # such as UTF-16 without its byte order mark
        yield b"\xff"
