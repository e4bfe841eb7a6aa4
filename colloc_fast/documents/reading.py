"""A record to its document. Each format's library is imported when it is first needed."""

from __future__ import annotations

from collections.abc import Mapping

from colloc_fast.common.errors import InputError, argument
from colloc_fast.documents import notations
from colloc_fast.documents.fields import json_document
from colloc_fast.documents.html import markdown_text, page_text
from colloc_fast.documents.model import Document, Kind, Record
from colloc_fast.documents.subtitles import subtitles_text
from colloc_fast.documents.text import from_lines, from_plain_text
from colloc_fast.files.encodings import web_decoded


def read_document(record: Record) -> Document:
    """The record's document. Raises InputError, with the reason alone, if it is broken."""
    if record.kind in (Kind.JSON, Kind.ROW):
        return json_document(_decoded(record), record)
    found: Mapping[str, str] = {}
    if record.kind is Kind.PDF:
        from colloc_fast.documents.pdf import pdf_text

        text, unread = pdf_text(record.content)
    elif record.kind is Kind.DOCX:
        from colloc_fast.documents.word import word_text

        text, unread = word_text(record.content)
    else:
        (text, found), unread = _text_and_metadata(record), ""
    metadata = {key: value for key, value in {**(record.metadata or {}), **found}.items() if value}
    address = record.address or metadata.get("url")
    own_id = metadata.get("id")
    part = f"#{own_id}" if own_id else record.place if record.is_part else ""
    return Document(record.file, part, text, metadata, address, own_id, unread)


def _text_and_metadata(record: Record) -> tuple[str, Mapping[str, str]]:
    match record.kind:
        case Kind.TEXT:
            return from_plain_text(_decoded(record)), {}
        case Kind.LINES:
            return from_lines(_decoded(record)), {}
        case Kind.WIKI:
            return notations.wiki_article(_decoded(record))
        case Kind.AOZORA:
            return notations.aozora_work(_decoded(record))
        case Kind.GUTENBERG:
            return notations.gutenberg_book(_decoded(record))
        case Kind.SUBTITLES:
            return subtitles_text(_decoded(record)), {}
        case Kind.MARKDOWN:
            return markdown_text(_decoded(record))
        case Kind.HTML:
            return page_text(record.content, record.charset)
    raise InputError(record.content.decode())


def _decoded(record: Record) -> str:
    if record.address:
        return web_decoded(record.content, record.charset)
    try:
        return record.content.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        raise InputError(
            "these bytes are not valid in the file's encoding; save the whole file as UTF-8, "
            f"or name its encoding with {argument('encoding', 'NAME')}"
        ) from None
