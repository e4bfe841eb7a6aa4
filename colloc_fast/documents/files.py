"""Tells a file's format, by its content where that can tell, and cuts it into records."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice

from colloc_fast.common.errors import InputError
from colloc_fast.documents import cutting, notations, rows, structure, subtitles
from colloc_fast.documents.fields import SAMPLE_ROWS, choose_text_fields, json_fields
from colloc_fast.documents.model import (
    MAX_FILE_BYTES,
    MAX_RECORD_BYTES,
    Kind,
    Record,
    TextFields,
    broken,
    too_long,
)
from colloc_fast.documents.tables import OFFICE
from colloc_fast.files.encodings import NotTextError
from colloc_fast.files.inputs import PathName, input_name, read_chunks, to_utf8
from colloc_fast.files.streams import Chunks, prefixed

_TELLING_LINES = 20
_TELLING_BYTES = 1 << 16
_WARC = re.compile(rb"\s*WARC/\d")
_LATE_PDF = re.compile(rb"%PDF-\d\.\d\s+(?:%[^\r\n]*\s+)*\d+ 0 obj")  # after a server's litter
_ENDING = re.compile(r"\.(\w+)(?:\.(?:gz|bz2|xz|zst))?$")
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
_IN_TEXT = (b"ul", b"ol", b"li", b"u", b"ruby", b"code")  # HTML that may open a text file
_ROOT = re.compile(
    rb"(?P<prolog>(?:\s*<(?:\?.*?\?|!--.*?--|!DOCTYPE[^>[]*(?:\[.*?\]\s*)?)>|(?!))*+)\s*<(?P<name>[\w.:-]+)",
    re.DOTALL,
)
_OTHER_TAG = re.compile(rb"</?(?!h[1-5]>)[a-z]+\d?[\s/>]", re.IGNORECASE)
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_BULK_ACTION = re.compile(rb'\s*\{\s*"index"\s*:\s*\{[^{}]*\}\s*\}\s*$')  # in Wikimedia's dumps
_SUBTITLES = re.compile(rf"\s*(?:WEBVTT\b|(?:\d+\s+)?{subtitles.TIMES})")
# The seventh of CoNLL-U's ten columns is a head, and the eighth a relation.
_PARSED = re.compile(
    r"1(?:-\d+)?(?:\t[^\t]+){5}\t(?:\d+|_)\t[a-zA-Z_]\S*\t\S+\t[^\t]+$"
    r"|\* (?:0 )?-?\d+[DPAI](?:\s|$)"
)


def read_records(
    path: PathName,
    encoding: str | None = None,
    advance: Callable[[int], object] = int,
    check_opening: Callable[[bytes], object] = len,
    text_field: TextFields = None,
) -> Iterator[Record]:
    """The records of a file, compressed or not. Raises InputError if it cannot be read on.

    `check_opening` sees the first bytes before anything is made of them, and may raise.
    """
    named = [text_field] if isinstance(text_field, str) else text_field or []
    with closing(read_chunks(path, advance)) as chunks:
        first = next(chunks, b"")
        check_opening(first)
        yield from _records(first, prefixed(first, chunks), input_name(path), encoding, named)


def _records(
    first: bytes, chunks: Chunks, name: str, encoding: str | None, named: Sequence[str]
) -> Iterable[Record]:
    ending = found[1] if (found := _ENDING.search(name.lower())) else ""
    # Without NULs and a byte order mark, UTF-16 begins as UTF-8 does.
    ascii_opening = first[:_TELLING_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if not ascii_opening.strip() and len(first) <= _TELLING_BYTES:
        raise NotTextError(f"{name}: the file holds no text")
    if first.startswith(OFFICE):
        from colloc_fast.documents.office import is_spreadsheet

        content = _whole(chunks, name, MAX_FILE_BYTES)
        if is_spreadsheet(content, name):
            return rows.spreadsheet_records(content, name, named)
        return [Record(Kind.DOCX, name, "", content)]
    if _WARC.match(first):
        from colloc_fast.documents.warc import warc_records

        return warc_records(chunks, name)
    if first.startswith(b"%PDF-") or _LATE_PDF.search(first, 0, 1024):
        return [Record(Kind.PDF, name, "", _whole(chunks, name, MAX_FILE_BYTES))]
    if ending in ("md", "markdown"):
        return [Record(Kind.MARKDOWN, name, "", _whole(to_utf8(chunks, name, encoding), name))]
    structure.refuse_other_formats(ascii_opening, name)
    is_page = ending in ("html", "htm", "xhtml")
    if not is_page and ascii_opening.lstrip().startswith(b"<"):
        structure.refuse_unless_prose(ascii_opening.decode(errors="replace"), name)
        if _is_xml(ascii_opening, ending):
            from colloc_fast.documents.xml import xml_records

            return xml_records(_whole(to_utf8(chunks, name, encoding), name), name, named)
    if not is_page and _has_heading_tags(ascii_opening):
        return cutting.sections(cutting.lines(to_utf8(chunks, name, encoding)), name)
    if is_page or _HTML.match(ascii_opening):
        # A page says its own encoding, unless it is UTF-16 or the user names one.
        if not encoding and b"\0" not in first[:8]:
            return [Record(Kind.HTML, name, "", _whole(chunks, name))]
        page = _whole(to_utf8(chunks, name, encoding), name)
        return [Record(Kind.HTML, name, "", page, charset="utf-8")]
    return _text_records(to_utf8(chunks, name, encoding), name, ending, named)


def _text_records(chunks: Chunks, name: str, ending: str, named: Sequence[str]) -> Iterable[Record]:
    first = next(chunks)
    chunks = prefixed(first, chunks)
    opening = first[:_TELLING_BYTES].decode(errors="replace").removeprefix("\ufeff")
    lines = list(islice(filter(str.strip, opening.splitlines()), _TELLING_LINES))
    if "{" in opening and _is_json_lines(lines):
        return _json_records(cutting.lines(chunks), name, named)
    if opening.lstrip().startswith("<doc id="):
        return cutting.wiki_articles(cutting.lines(chunks), name)
    if _SUBTITLES.match(opening):
        return [Record(Kind.SUBTITLES, name, "", _whole(chunks, name))]
    has_header = any(line[0].isalpha() and line.count("\t") == 9 for line in lines[:1])
    if not has_header and any(map(_PARSED.match, lines)):
        raise InputError(f"{name}: this is parsed already; give it to colloc mine")
    is_named_table = ending in ("csv", "tsv", "tab")
    if is_named_table or (rows.looks_like_table(opening) and not structure.is_tagged(lines[0])):
        return rows.delimited_records(opening, cutting.lines(chunks), name, named)
    if not opening.isascii() and notations.is_aozora(first.decode(errors="replace")):
        return [Record(Kind.AOZORA, name, "", _whole(chunks, name))]
    if "GUTENBERG" in opening and notations.GUTENBERG_START.search(opening):
        return [Record(Kind.GUTENBERG, name, "", _whole(chunks, name))]
    structure.refuse_unless_prose(opening, name)
    return cutting.text_pieces(chunks, name)


def _is_xml(opening: bytes, ending: str) -> bool:
    """Whether markup is other than a Web page, a piece of one, or WikiExtractor's output."""
    root = _ROOT.match(opening)
    if not root or root["name"].lower() == b"html" or opening.lstrip().startswith(b"<doc id="):
        return False
    if ending in ("xml", "nxml", "tei") or re.search(rb"<\?xml|<!DOCTYPE (?!(?i:html))", root[0]):
        return True
    if _HTML.match(opening, root.end("prolog")) or root["name"].lower() in _IN_TEXT:
        return b"<front>" in opening  # a JATS <article>
    return b"</%b>" % root["name"] in opening or opening.count(b"</") > _TELLING_LINES


def _has_heading_tags(opening: bytes) -> bool:
    """KH Coder marks sections with <h1> to <h5> on lines of their own, and has no other tags."""
    if b"</h" not in opening and b"</H" not in opening:
        return False
    has_heading = any(map(cutting.HEADING.fullmatch, opening.splitlines()))
    return has_heading and not _OTHER_TAG.search(opening)


def _is_json_lines(lines: list[str]) -> bool:
    """Whether most of the first lines open an object. Prose may quote one, and a line be broken."""
    objects = list(filter(_JSON_OBJECT.match, lines))
    has_text = any('"text"' in line for line in objects)
    return 2 * len(objects) + has_text > len(lines)


def _json_records(lines: Iterable[bytes], name: str, named: Sequence[str]) -> Iterator[Record]:
    numbered = (
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip(b" \t\r\n\x1a\xef\xbb\xbf") and not _BULK_ACTION.match(line)
    )
    sample, objects, size = [], [], 0
    for number, line in numbered:
        sample.append((number, line))
        size += len(line)
        with suppress(InputError):  # it is named in its turn
            objects.append(json_fields(line.decode("utf-8-sig", "replace")))
        is_plain = objects and not named and "text" in objects[-1]
        if is_plain or len(sample) == SAMPLE_ROWS or size > MAX_RECORD_BYTES:
            break
    fields, remark = choose_text_fields(objects, named, name) if objects else (("text",), "")
    for number, line in chain(sample, numbered):
        if len(line) > MAX_RECORD_BYTES:
            yield broken(name, f":{number}", too_long(MAX_RECORD_BYTES))
            continue
        yield Record(
            Kind.JSON, name, f":{number}", line, is_part=True, text_fields=fields, remark=remark
        )
        remark = ""


def _whole(chunks: Chunks, name: str, limit: int = MAX_RECORD_BYTES) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > limit:
            raise InputError(f"{name}: the file is {too_long(limit)}; split it")
    return bytes(content)
