"""The prose of an XML file. TEI, JATS and BCCWJ are known; else the user names elements."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html.entities import html5
from typing import Any, NamedTuple

from lxml import etree

from colloc_fast.common.errors import InputError, argument
from colloc_fast.documents.model import Kind, Record
from colloc_fast.documents.paragraphs import UNSPACED
from colloc_fast.files.encodings import NotTextError


class _Schema(NamedTuple):
    text: tuple[str, ...]  # paths from a document's element
    left_out: str
    fields: dict[str, str]  # the XPath of each


_TEI = _Schema(
    ("text", "wtext", "stext"),
    "speaker fw del rt rdg figDesc desc listBibl formula",
    {"title": ".//titleStmt/title", "author": ".//titleStmt/author"},
)
_JATS = _Schema(
    ("front//article-title", "front//abstract", "body", "floats-group"),
    "label object-id tex-math disp-formula alt-text ref-list rt rp",
    {"title": "front//article-title", "year": "front//pub-date/year"},
)
_BCCWJ = _Schema((".",), "speaker noteMarker", {"id": "@sampleID"})
_SCHEMAS = {  # by the element that is one document
    **dict.fromkeys(("TEI", "TEI.2", "bncDoc"), _TEI),
    **dict.fromkeys(("sample", "mergedSample"), _BCCWJ),
    "article": _JATS,
}
_DOCUMENTS = (
    "//TEI[text] | //TEI.2 | //bncDoc | //article[front] | //sample[@sampleID] | //mergedSample"
)
_MARKS = (  # of notes and citations, unlike an author's name, which a sentence may need
    "//xref[@ref-type='fn' or @ref-type='table-fn' or "
    "(@ref-type='bibr' and translate(., '0123456789[](),–- ', '') = '')]"
)
_EMENDED = "//choice[corr or reg or expan]/*[self::sic or self::orig or self::abbr]"
_WORDS = {"w", "pc", "LUW", "SUW"}
_SENTENCES = {"s", "sentence"}
_BLOCKS = {"p", "l", "u", "ab", "head", "title", "article-title", "item", "cell", "td", "th", "br"}
_NOTES = {"note", "fn", "noteBodyInline", "fig", "table-wrap", "stage"}
_ENTITY = re.compile(rb"&(\w+;)")
# Characters that XML cannot hold stand for a block's edge, a break within a word, and a mark.
_EDGE, _WITHIN_WORD, _MARK = "\1\2\3"
_NOTHING = re.compile(
    rf"(?<!\s)\s*+(?:{_WITHIN_WORD}\s*|[\[(]{_MARK}[{_MARK},;–\s-]*[])]|{_MARK}(?:[,–\s-]*{_MARK})*)"
    rf"|(?<={UNSPACED})[ \t]*\n[ \t\n]*(?={UNSPACED})"
)


def xml_records(content: bytes, name: str, named: Sequence[str]) -> Iterator[Record]:
    root = _parsed(content, name)
    documents = root.xpath(_DOCUMENTS)
    if named and not any(True for _ in root.iter(*named)):
        raise InputError(f"{name}: no element is named {' or '.join(named)}; {_choices(root)}")
    if not documents and not named:
        if root.tag == "svg" or not any(map(str.strip, root.itertext())):
            raise NotTextError(f"{name}: this XML holds no text")
        raise InputError(f"{name}: this is XML of a kind that is not known; {_choices(root)}")
    for emended in root.xpath(_EMENDED):
        emended.clear(keep_tail=True)
    for other in root.xpath("//choice[not(corr or reg or expan)]/*[position() > 1]"):
        other.clear(keep_tail=True)
    for first in root.xpath("//app[not(lem)]/rdg[1]"):  # of equal readings, one is the text
        first.tag = "lem"
    for mark in root.xpath(_MARKS):
        mark.tag = "xref-mark"
    for number, document in enumerate(documents or [root], 1):
        schema = _SCHEMAS[document.tag] if documents else _Schema((), "rt rp Rt", {})
        fields = {
            field: " ".join(document.xpath(f"string({path})").split())
            for field, path in schema.fields.items()
        }
        etree.strip_elements(document, *set(schema.left_out.split()) - set(named), with_tail=False)
        if named:
            parts = [
                e for e in document.iter(*named) if next(e.iterancestors(*named), None) is None
            ]
        else:
            parts = [part for path in schema.text for part in document.iterfind(path)]
        text = "\n".join(block for part in parts for block in _blocks(part))
        is_part = len(documents) > 1
        place = f":{number}" if is_part else ""
        yield Record(Kind.LINES, name, place, text.encode(), is_part=is_part, metadata=fields)


def _parsed(content: bytes, name: str) -> Any:
    """The tree, without namespaces. No DTD is fetched, so HTML's entities stand in for its own."""

    def numbered(entity: re.Match[bytes]) -> bytes:
        characters = html5.get(entity[1].decode(), "")
        return "".join(f"&#{ord(character)};" for character in characters).encode() or entity[0]

    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities="internal", remove_comments=True, remove_pis=True
    )
    content = _ENTITY.sub(numbered, content.lstrip(b"\xef\xbb\xbf \r\n"))
    if not content.startswith((b"<?", b"<!", b"<svg")):  # corpus tools write <text> after <text>
        content = b"<file>%b</file>" % content
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}: this XML is not well-formed: {error.msg}") from None
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def _choices(root: Any) -> str:
    lengths: Counter[str] = Counter()
    for element in root.iter("*"):
        lengths[element.tag] += len((element.text or "").strip())
    names = ", ".join(name for name, length in lengths.most_common(10) if length)
    return f"give {argument('text_field')} the elements that hold the text, of: {names}"


def _blocks(element: Any) -> Iterator[str]:
    notes: list[Any] = []
    text = "".join(_pieces(element, notes, is_running=False, in_sentence=False))
    for block in _NOTHING.sub("", text).split(_EDGE):
        yield re.sub(r"[ \t\n]+", " ", block)
    for note in notes:
        yield from _blocks(note)


def _pieces(
    element: Any, notes: list[Any], *, is_running: bool, in_sentence: bool
) -> Iterator[str]:
    """An element among words is a part of their sentence, and any other is a block of its own.

    Notes are put aside, so that they interrupt no sentence.
    """
    texts = [element.text or "", *(child.tail or "" for child in element)]
    in_sentence |= element.tag in _SENTENCES
    is_running |= in_sentence or element.tag in _BLOCKS or any(map(str.strip, texts))
    is_running |= any(child.tag in _WORDS for child in element)
    if element.tag in ("choice", "app", "subst", "ruby"):  # one word, however it is laid out
        texts = list(map(str.strip, texts))
    yield texts[0]
    for child, tail in zip(element, texts[1:], strict=True):
        if child.tag in _NOTES:
            notes.append(child)
        elif child.tag == "xref-mark":
            yield _MARK
        elif child.tag in ("lb", "pb", "cb", "break"):
            yield _WITHIN_WORD if child.get("break") == "no" else "\n"
        else:
            is_named = child.tag in _BLOCKS | _SENTENCES and (
                child.tag != "title" or not is_running
            )
            edge = _EDGE if not is_running or (is_named and not in_sentence) else ""
            yield edge
            yield from _pieces(child, notes, is_running=is_running, in_sentence=in_sentence)
            yield edge
        yield tail
