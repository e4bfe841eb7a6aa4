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
# Browsers take these labels for the larger sets that grew out of them.
_IN_BROWSERS = {"euc_kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs", "shift_jis": "cp932"}
_WEAK_CONFIDENCE = 0.1
# One pair from C6 on is no sign of UTF-8: in Windows-1252 it is the end of „groß“ or “CAFÉ”.
_UTF8_CHARACTER = re.compile(
    rb"[\xc2-\xc5][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2}|(?:[\xc6-\xdf][\x80-\xbf]){2}"
)
_DECLARATION = re.compile(rb"""<(?:meta[^>]*charset|\?xml[^>]*encoding)\s*=["'\s]*([\w-]+)""", re.I)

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
    if is_weak and _UTF8_CHARACTER.search(sample):
        return declared or "utf-8"
    return guess["encoding"]


def zip_encoding(names: bytes) -> str:
    """Windows writes a zip's names in the code page of DOS, which in Europe is not its own."""
    if (codec := detect_encoding(names)) not in _CODE_PAGES:
        return codec
    return "cp866" if re.search(rb"[\x80-\xff]{4}", names) else "cp850"  # Cyrillic or Latin


def web_decoded(content: bytes, charset: str | None) -> str:
    """As in a browser, a byte that is not valid becomes U+FFFD and costs nothing else."""
    from resiliparse.parse.encoding import map_encoding_to_html5

    if not charset and (meta := _DECLARATION.search(content, 0, 4096)):
        # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        charset = meta[1].decode().lower().replace("utf-16", "utf-8")
    declared = (charset and map_encoding_to_html5(charset, fallback_utf8=False)) or ""
    declared = _IN_BROWSERS.get(declared, declared)
    return content.decode(detect_encoding(content, declared), "replace").removeprefix("\ufeff")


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


def transcoded(chunks: Iterable[bytes], codec: str, *, is_guess: bool = False) -> Iterator[bytes]:
    """The chunks in UTF-8. What cannot be decoded comes out as invalid UTF-8."""
    if codec in ("utf-8", "utf-8-sig"):
        yield from chunks
        return
    decoder = codecs.getincrementaldecoder(codec)("colloc-mark")
    try:
        for chunk in chunks:
            if is_guess and codec in _CODE_PAGES and _UTF8_CHARACTER.search(chunk):
                lines = chunk.splitlines(keepends=True)
                text = "".join(_marked_if_utf8(line, decoder.decode(line)) for line in lines)
            else:
                text = decoder.decode(chunk)
            yield text.encode(errors="surrogateescape")
        yield decoder.decode(b"", final=True).encode(errors="surrogateescape")
    except UnicodeError:  # such as UTF-16 without its byte order mark
        yield b"\xff"


def _marked_if_utf8(line: bytes, text: str) -> str:
    """A code page takes nearly any bytes, so it would garble a line of UTF-8 without an error."""
    signs = len(_UTF8_CHARACTER.findall(line))
    if not signs or signs < line.decode(errors="replace").count("\ufffd"):
        return text
    return re.sub(r"[^\0-\x7f]", "\udcff", text)
