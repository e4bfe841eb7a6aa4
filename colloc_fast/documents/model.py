"""Records, which are documents as a file holds them, and the documents that they give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import NamedTuple

MAX_RECORD_BYTES = 64 << 20
MAX_FILE_BYTES = 512 << 20  # of a PDF or Office file, which is read whole, pictures and all
ITEM = "- "  # opens a block that is an item of a list, however the list was marked

TextFields = str | Sequence[str] | None


class Kind(Enum):
    TEXT = "text"  # its lines may be wrapped
    LINES = "lines"  # each line is a block
    JSON = "json"  # a line of JSON Lines
    ROW = "row"  # of a table, as a JSON object
    WIKI = "wiki"  # a <doc> of WikiExtractor
    HTML = "html"
    MARKDOWN = "markdown"
    AOZORA = "aozora"
    GUTENBERG = "gutenberg"
    SUBTITLES = "subtitles"
    DOCX = "docx"
    PDF = "pdf"
    BROKEN = "broken"  # the content says why


class Record(NamedTuple):
    kind: Kind
    file: str
    place: str  # ":12" or ": record 12", to follow the file's name in a message
    content: bytes
    address: str | None = None
    charset: str | None = None  # as an HTTP header declares it
    opens_document: bool = True  # a long text file comes as several records
    is_part: bool = False  # of a file that holds many documents
    metadata: Mapping[str, str] | None = None
    text_fields: tuple[str, ...] = ()
    remark: str = ""  # a choice that the reader made, which the user should hear of


class Document(NamedTuple):
    file: str
    part: str  # "#7" by its id or ":12" by its line, or "" for a whole file
    text: str  # a block on each line: a paragraph, heading, list item or cell
    metadata: Mapping[str, str]
    address: str | None = None
    id: str | None = None  # as its file gives it, so other records may have the same
    unread: str = ""  # what is missing from the text, which the user must hear of

    @property
    def blocks(self) -> list[str]:
        return self.text.splitlines()


def broken(file: str, place: str, reason: str) -> Record:
    return Record(Kind.BROKEN, file, place, reason.encode(), is_part=True)


def too_long(limit: int) -> str:
    return f"longer than the limit of {limit >> 20} MB"
