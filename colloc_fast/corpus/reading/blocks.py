"""Cuts a file into blocks at sentence ends, and parses each block on its own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from colloc_fast.common.errors import InputError, LimitError, argument
from colloc_fast.corpus.columns import COLUMNS, TEXT_COLUMNS, with_prerequisites
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.corpus.reading._block import BlockReader
from colloc_fast.corpus.reading._cabocha import read_lattice
from colloc_fast.corpus.reading._conllu import read_conllu
from colloc_fast.corpus.reading._sexpr import read_sexpr
from colloc_fast.corpus.reading.formats import (
    CABOCHA,
    DECLARATION,
    HEAD_BYTES,
    KNP,
    SEXPR,
    Format,
    Layout,
    declared_layout,
    detect_format,
    format_of,
)
from colloc_fast.corpus.store import Columns
from colloc_fast.files.streams import Chunks, prefixed

MAX_SENTENCE_BYTES = 1 << 26
_TOO_LONG = f"more than {MAX_SENTENCE_BYTES:,} bytes without the end of a sentence"
_NEAR_END = 1 << 13


class Block(NamedTuple):
    """Whole sentences in UTF-8, which is not yet checked."""

    file: str
    format: Format
    pieces: Sequence[bytes | memoryview]  # each but the last ends where a sentence does
    is_last: bool
    fatal: str = ""  # the limit that was passed here

    def __reduce__(self) -> tuple[Any, ...]:
        return Block, tuple(self._replace(pieces=[b"".join(self.pieces)]))


class Part(NamedTuple):
    """A parsed block. Lines count from its start.

    Its corpus has a document for each marker met, with an empty name if the marker gives none.
    Document 0 is the one that was open before the block. Its vocabulary may hold repeats.
    """

    file: str
    format: Format
    is_last: bool
    corpus: Corpus
    lines: int
    good: int
    skipped: int
    unparsed: int
    wordless: int
    strays: list[int]  # the lines that are no part of the format
    foreign: tuple[int, Format] | None  # the first stray line that is in another format
    problems: list[tuple[int, str]]
    fatal: str  # the limit that was passed at the last line read


def cut_blocks(chunks: Chunks, file: str, block_bytes: int | None = None) -> Iterator[Block]:
    """The blocks of a file, from its chunks in UTF-8. There is at least one."""
    head = b""
    while len(head) < HEAD_BYTES and (more := next(chunks, None)) is not None:
        head += more
    chunks = prefixed(head, chunks)
    if b"\n" not in head and b"\r" in head:  # line ends of the classic Mac OS
        head = head.replace(b"\r", b"\n")
        chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
    format = detect_format(head, file)
    block_bytes = block_bytes or format.block_bytes
    _reuse_buffers_under(4 * format.block_bytes)
    sentence_end = re.compile(format.sentence_end)
    # Only the sentences that straddle two chunks are copied. `begun` has what there is of them.
    pieces: list[bytes | memoryview] = []
    begun: list[memoryview] = []
    size = 0
    for chunk in _split(chunks, block_bytes):
        size += len(chunk)
        if first := sentence_end.search(chunk):
            last = sentence_end.search(chunk, max(len(chunk) - _NEAR_END, first.start())) or first
            pieces += b"".join([*begun, chunk[: first.end()]]), chunk[first.end() : last.end()]
            begun, chunk = [], chunk[last.end() :]
            if size >= block_bytes:
                yield Block(file, format, pieces, is_last=False)
                pieces, size = [], len(chunk)
        elif size > block_bytes + MAX_SENTENCE_BYTES:
            yield Block(file, format, [*pieces, b"".join(begun)], is_last=True, fatal=_TOO_LONG)
            return
        begun.append(chunk)
    yield Block(file, format, [*pieces, b"".join(begun)], is_last=True)


@cache
def _reuse_buffers_under(size: int) -> None:
    """Once glibc has freed this much at once, it stops unmapping less: half the page faults go."""
    bytes(size)


def _split(chunks: Chunks, size: int) -> Iterator[memoryview]:
    for chunk in chunks:
        for start in range(0, len(chunk), size):
            yield memoryview(chunk)[start : start + size]


def wanted_columns(label: LabelKind, keep_text: bool, columns: Iterable[str] | None) -> set[str]:
    """What `read_corpus`'s arguments ask for."""
    named = COLUMNS if columns is None else columns
    # A lemma's wording keeps the inflection before a particle: 従って, not 従うて.
    labels = ("lemma", "form") if label == "lemma" else (label,)
    # Whatever is named, the trees can be mined, and ranking tells names by their tag.
    return set(COLUMNS) & with_prerequisites([*labels, "upos", *named, *TEXT_COLUMNS * keep_text])


def parse_block(
    block: Block,
    label: LabelKind = "form",
    keep_text: bool = False,
    columns: Iterable[str] | None = None,
) -> Part:
    """Runs without the GIL, and depends on no other block."""
    format, fatal = block.format, block.fatal
    if label in format.lacks:
        raise InputError(
            f"{block.file}: {format.name} have no {label}; leave out {argument('label')}"
        )
    reader = BlockReader(
        block.pieces, wanted_columns(label, keep_text, columns).difference(format.lacks)
    )
    try:
        if format == SEXPR:
            read_sexpr(reader)
        elif format in (CABOCHA, KNP):
            read_lattice(reader, format == KNP)
        else:
            read_conllu(reader, format.unit == "bunsetsu", format.layout)
    except LimitError as error:
        fatal = str(error)
    return Part(
        block.file,
        format,
        block.is_last,
        Corpus(format.unit, label, Columns(reader.result())),
        reader.line,
        reader.good,
        reader.skipped,
        reader.unparsed,
        reader.wordless,
        *_strays(block, reader.strays),
        reader.problems,
        fatal,
    )


def _strays(block: Block, numbers: list[int]) -> tuple[list[int], tuple[int, Format] | None]:
    """Which of these lines are stray, and the first that is in another format."""
    lines = b"".join(block.pieces).split(b"\n", numbers[-1]) if numbers else []
    own = block.format._replace(layout=None)
    strays, foreign = [], None
    for number in numbers:
        line = lines[number - 1]
        if DECLARATION in line:
            line = line[line.index(DECLARATION) :]
            if (declared_layout(line) or Layout()) != (block.format.layout or Layout()):
                foreign = foreign or (number, own)
            continue
        strays.append(number)
        format = format_of(line)
        if format and format not in (own, SEXPR):  # a log line may start with a bracket
            foreign = foreign or (number, format)
    return strays, foreign
