"""A Word document's text, as Word shows it with all changes accepted."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from lxml import etree

from colloc_fast.documents.html import page_text
from colloc_fast.documents.model import ITEM
from colloc_fast.documents.office import explained
from colloc_fast.documents.text import from_lines

# Elements go by their local names, since Strict and Transitional files differ in namespace alone.
_NOT_TEXT = {"rt", "del", "moveFrom", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# An EQ field sets ruby or a circle over its last argument: EQ \o\ad(\s\up 9(かんじ),漢字)
_OVERSTRUCK = re.compile(r"\s*EQ\b.*\\o\b.*[,;]([^(),;]*)\)\s*", re.IGNORECASE)
_SYMBOL_FONT = dict(zip("abcdefghiklmnpqrstwxyzDSW", "αβχδεφγηικλμνπθρστωξψζΔΣΩ", strict=True))


def word_text(content: bytes) -> tuple[str, str]:
    """The body with its tables and text boxes, then the notes; and what was not read."""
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

    def blocks(self) -> Iterator[str]:
        for part in (self._main, *self._linked("footnotes"), *self._linked("endnotes")):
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
            if block.find("{*}pPr/{*}rPr/{*}del") is None:  # else it runs on into the next
                is_item = name.startswith("list") or block.find("{*}pPr/{*}numPr") is not None
                if text.strip() and not re.fullmatch(r"toc \d", name):
                    yield ITEM + text.strip() if is_item else text
                text = ""
            for box in boxes:
                yield from self._blocks(box)
        yield text

    def _characters(self, parent: Any, style: Any, boxes: list[Any]) -> Iterator[str]:
        """The text of a paragraph or run. Its text boxes are put aside, to follow it."""
        wanted = ("r", "t", "sym", "txbxContent", "fldChar", "instrText", *_CHARACTERS)
        for element in _shown(parent, wanted):
            match name := _name(element):
                case "t":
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
                case "fldChar" | "instrText":
                    yield self._field_text(element)
                case _:
                    yield _CHARACTERS[name]

    def _field_text(self, element: Any) -> str:
        """Most fields store their result as ordinary text, but EQ has only its instruction."""
        step = element.get(_beside(element, "fldCharType"))
        if step == "begin":
            self._fields.append("")
        elif self._fields and step == "end":
            return base[1] if (base := _OVERSTRUCK.fullmatch(self._fields.pop())) else ""
        elif self._fields and not step:
            self._fields[-1] += element.text or ""
        return ""

    def _is_hidden(self, run: Any, paragraph_style: Any) -> bool:
        style = self._styles.get(_value(run, "{*}rPr/{*}rStyle"))
        settings = (_value(each, "{*}rPr/{*}vanish") for each in (run, style, paragraph_style))
        return next((value for value in settings if value is not None), "0") in ("", "1", "true")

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
        elif name not in _NOT_TEXT and child.find("{*}sdtPr/{*}showingPlcHdr") is None:
            yield from _shown(child, names)


def _name(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])


def _beside(element: Any, attribute: str) -> str:
    """An attribute's name in the element's own namespace."""
    return f"{element.tag.rpartition('}')[0]}}}{attribute}"


def _value(element: Any, path: str) -> str | None:
    """A property's value, which is "" if it is there without one."""
    found = None if element is None else element.find(path)
    return None if found is None else str(found.get(_beside(found, "val"), ""))
