"""A Word document's text, as Word shows it with all changes accepted."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from typing import Any
from zipfile import ZipFile

from lxml import etree

from colloc_fast.documents.html import page_text
from colloc_fast.documents.model import ITEM
from colloc_fast.documents.office import explained
from colloc_fast.documents.text import from_lines

# Elements go by their local names, since Strict and Transitional files differ in namespace alone.
_UNSHOWN = {"sdt": "{*}sdtPr/{*}showingPlcHdr", "tr": "{*}trPr/{*}del"}  # a prompt, a deleted row
_NOT_TEXT = {"rt", "del", "moveFrom", "pPr", "rPr"}
_FURTHER_PARTS = ("diagramData", "footnotes", "endnotes")  # the first is SmartArt
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# An EQ field sets ruby or a circle over its last argument: EQ \o\ad(\s\up 9(かんじ),漢字)
# Or it sets a word in two small lines: EQ \o(\s\up 8(株式),\s\do 3(会社))
_TWO_LINES = re.compile(
    r"\s*EQ\b.*\\up ?\d+\(([^()]*)\).*\\do ?\d+\(([^()]*)\)\)\s*", re.IGNORECASE
)
_OVERSTRUCK = re.compile(r"\s*EQ\b.*\\o\b.*[,;]([^(),;]*)\)\s*", re.IGNORECASE)
_SYMBOL_FONT = dict(
    zip(
        "abcdefghijklmnopqrstuwxyzDFGLPQSWXY£³´°±®",
        "αβχδεφγηιϕκλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ≤≥×°±→",
        strict=True,
    )
)
_ON = ("", "1", "true", "on")


def word_text(content: bytes) -> tuple[str, str]:
    """The body with its tables and text boxes, then diagrams and notes; and what was not read."""
    with explained(""), ZipFile(BytesIO(content)) as package:
        reader = _Reader(package)
        text = from_lines("\n".join(reader.blocks()))
    unread = ", ".join(reader.unread)
    return text, unread and f"the embedded {unread} is not read; open the file in Word and save it"


class _Reader:
    def __init__(self, package: ZipFile) -> None:
        self.unread: list[str] = []
        self._package = package
        self._main = next(part for _, kind, part in self._links("") if kind == "officeDocument")
        self._styles = {
            style.get(_beside(style, "styleId")): style
            for part in self._linked("styles")
            for style in self._root(part).iterfind("{*}style")
        }
        self._fields: list[str] = []  # the instruction of each field that is open
        self._separated: list[bool] = []  # whether its result has begun

    def blocks(self) -> Iterator[str]:
        for part in (self._main, *chain(*map(self._linked, _FURTHER_PARTS))):
            yield from self._blocks(self._root(part))

    def _blocks(self, container: Any) -> Iterator[str]:
        text = ""
        for block in _shown(container, ("p", "altChunk")):
            if _name(block) == "altChunk":
                yield self._embedded(block)
                continue
            style = self._styles.get(_value(block, "{*}pPr/{*}pStyle"))
            name = (_value(style, "{*}name") or "").lower()
            boxes: list[Any] = []
            text += "".join(self._characters(block, style, boxes))
            self._separated = [True] * len(self._fields)  # a field left open hides no more
            if not _runs_on(block):
                is_item = name.startswith("list") or block.find("{*}pPr/{*}numPr") is not None
                if text.strip() and not re.fullmatch(r"toc \d", name):
                    yield ITEM + text.strip() if is_item else text
                text = ""
            for box in boxes:
                yield from self._blocks(box)
        yield text

    def _characters(self, parent: Any, style: Any, boxes: list[Any]) -> Iterator[str]:
        """The text of a paragraph or run. Its text boxes are put aside, to follow it."""
        wanted = ("r", "t", "sym", "txbxContent", "fldChar", "instrText", "fldSimple", *_CHARACTERS)
        for element in _shown(parent, wanted):
            match name := _name(element):
                case "t":
                    if all(self._separated):  # else it is an inner field, in an instruction
                        yield element.text or ""
                case "r":
                    if not self._is_hidden(element, style):
                        yield from self._characters(element, style, boxes)
                case "txbxContent":
                    boxes.append(element)
                case "sym":
                    code = int(element.get(_beside(element, "char"), "0"), 16)
                    if element.get(_beside(element, "font")) == "Symbol":
                        yield _SYMBOL_FONT.get(chr(code & 0xFF), "")
                    elif 0xFF < code < 0xD800:  # other codes are a picture font's own
                        yield chr(code)
                case "fldSimple":
                    result = "".join(self._characters(element, style, boxes))
                    yield result or _equation_text(element.get(_beside(element, "instr"), ""))
                case "fldChar" | "instrText":
                    yield self._field_text(element)
                case _:
                    yield _CHARACTERS[name]

    def _field_text(self, element: Any) -> str:
        """Most fields store their result as ordinary text, but EQ has only its instruction."""
        step = element.get(_beside(element, "fldCharType"))
        if step == "begin":
            self._fields.append("")
            self._separated.append(False)
        elif self._fields and step == "separate":
            self._separated[-1] = True
        elif self._fields and step == "end":
            self._separated.pop()
            return _equation_text(self._fields.pop())
        elif self._fields and not step:
            self._fields[-1] += element.text or ""
        return ""

    def _is_hidden(self, run: Any, paragraph_style: Any) -> bool:
        style = self._styles.get(_value(run, "{*}rPr/{*}rStyle"))
        sources = (run, *self._lineage(style), *self._lineage(paragraph_style))
        settings = (_value(each, "{*}rPr/{*}vanish") for each in sources)
        return next((value for value in settings if value is not None), "0") in _ON

    def _lineage(self, style: Any) -> list[Any]:
        """The style, and those that it is based on."""
        styles = []
        while style is not None and style not in styles:
            styles.append(style)
            style = self._styles.get(_value(style, "{*}basedOn"))
        return styles

    def _embedded(self, chunk: Any) -> str:
        """Report generators leave a part in another format, for Word to convert."""
        part = next(part for key, _, part in self._links(self._main) if key in chunk.values())
        if part.lower().endswith((".html", ".htm", ".xhtml")):
            return page_text(self._package.read(part))[0]
        self.unread.append(posixpath.basename(part))
        return ""

    def _linked(self, kind: str) -> list[str]:
        return [part for _, its_kind, part in self._links(self._main) if its_kind == kind]

    def _links(self, part: str) -> Iterator[tuple[str, str, str]]:
        """The id, kind and name of each part that this one refers to."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        if not part or listing in self._package.namelist():
            for link in self._root(listing):
                target = posixpath.normpath(posixpath.join(folder, link.get("Target")))
                yield link.get("Id"), posixpath.basename(link.get("Type")), target.lstrip("/")

    def _root(self, part: str) -> Any:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self._package.read(part), parser)


def _shown(parent: Any, names: tuple[str, ...]) -> Iterator[Any]:
    """The outermost elements of these names, but for those that Word does not show."""
    for child in parent.iterchildren("*"):
        name = _name(child)
        if name in names:
            yield child
        elif name == "AlternateContent":  # the same thing in several forms, the plainest last
            yield from next(filter(None, (list(_shown(form, names)) for form in child[::-1])), [])
        elif name not in _NOT_TEXT and (name not in _UNSHOWN or child.find(_UNSHOWN[name]) is None):
            yield from _shown(child, names)


def _runs_on(paragraph: Any) -> bool:
    """Whether it is one with the next: its mark is gone or hidden, or it is a large initial."""
    marks = ("del", "moveFrom", "vanish")
    is_unmarked = any(_value(paragraph, f"{{*}}pPr/{{*}}rPr/{{*}}{mark}") in _ON for mark in marks)
    frame = paragraph.find("{*}pPr/{*}framePr")
    is_initial = frame is not None and frame.get(_beside(frame, "dropCap"), "none") != "none"
    return is_initial or (is_unmarked and paragraph.getnext() is not None)


def _equation_text(instruction: str) -> str:
    found = _TWO_LINES.fullmatch(instruction) or _OVERSTRUCK.fullmatch(instruction)
    return "".join(found.groups()) if found else ""


def _name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])


def _beside(element: Any, attribute: str) -> str:
    """An attribute's name in the element's own namespace."""
    return f"{element.tag.rpartition('}')[0]}}}{attribute}"


def _value(element: Any, path: str) -> str | None:
    """A property's value, which is "" if it is there without one."""
    found = None if element is None else element.find(path)
    return None if found is None else str(found.get(_beside(found, "val"), ""))
