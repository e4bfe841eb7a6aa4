"""Telling our own output by its opening. It quotes sentences, which are no new evidence."""

from __future__ import annotations

import codecs
import re
import zlib
from contextlib import suppress

from taxonomy.store.database import APPLICATION_ID

_FIRST_COLUMNS = (
    "hyponym hypernym score documents",
    "hypernym pattern source sentence",
    "sense hypernym score plain_score",
    "term score documents",
    "source kind documents sentences",
)
_HEADER = "|".join(columns.replace(" ", '"?[\t,;]"?') for columns in _FIRST_COLUMNS)
_KEYS = "|".join(columns.replace(" ", '": .*?, "') for columns in _FIRST_COLUMNS)
_OUTPUT = re.compile(
    "|".join(
        (
            rf'(?:\xef\xbb\xbf)?"?(?:{_HEADER})\b',
            rf'\{{"(?:{_KEYS})": ',
            r'(?s:<!doctype html>.*<meta name="generator" content="colloc-fast")',
            r'(?s:<\?xml.*<graphml.*attr\.name="basis")',
            r"(?s:@prefix .*(?:skos:inScheme \S*scheme>? ;|<urn:colloc-fast:vocabulary:>))",
            rf"(?s:SQLite format 3\x00.{{52}}{APPLICATION_ID.to_bytes(4).decode()})",
        )
    ).encode()
)
_OPENING_BYTES = 4096
# In a zip archive, a member's name follows the length of the extra field that comes after it.
_SHEET = re.compile(rb"(..)xl/worksheets/sheet1\.xml", re.DOTALL)


def is_own_output(opening: bytes) -> bool:
    """Whether a file that begins so is an export, a query's result or a taxonomy database."""
    if opening.startswith(b"PK\3\4") and (sheet := _SHEET.search(opening)):
        with suppress(zlib.error):
            packed = opening[sheet.end() + int.from_bytes(sheet[1], "little") :]
            xml = zlib.decompressobj(-zlib.MAX_WBITS).decompress(packed, _OPENING_BYTES)
            opening = b"\t".join(re.findall(rb"<t>([^<]*)</t>", xml))
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell's > writes
        opening = opening[:_OPENING_BYTES].decode("utf-16", "replace").encode()
    return bool(_OUTPUT.match(opening, 0, _OPENING_BYTES))
