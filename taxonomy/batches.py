"""Files to batches, and batches to evidence. Any process may do this: it needs no database."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from colloc_fast.common.errors import InputError
from colloc_fast.common.inputs import Located, PathName, input_name
from colloc_fast.documents import Document, Record, TextFields, read_document, read_records
from taxonomy.extraction import Evidence, Source, Text, extract_all
from taxonomy.outputs import is_own_output
from taxonomy.store.evidence import digest

BATCH_BYTES = 1 << 19
RECORD_BYTES = 100  # what a record costs beside its content


class Options(NamedTuple):
    """How files are read."""

    encoding: str | None
    spacy_model: str | None
    text_field: TextFields = None


class Key(NamedTuple):
    """What tells a batch from every other."""

    file: Located
    digest: int  # of all that decides the result, apart from the extractor
    opening: int  # the digest of the file's first batch


class Unread(NamedTuple):
    """Neighbouring records of one file."""

    key: Key
    records: list[Record]
    size: int  # in bytes


class Yield(NamedTuple):
    """What a batch gave."""

    key: Key
    documents: int
    cue_sentences: int
    evidence: list[Evidence]
    problems: list[str]


class Known(NamedTuple):
    """A batch that an earlier run finished."""

    key: Key
    documents: int


class End(NamedTuple):
    """Follows a file's last batch."""

    file: Located
    digests: list[int]
    failure: str = ""  # why it could not be read further
    is_own_output: bool = False
    remarks: tuple[str, ...] = ()  # of what the reader guessed


Piece = list[Unread | Known | End]  # one task's work: part of a file, or many small ones
Outcome = Yield | Known | End


class _OwnOutputError(Exception):
    pass


def _refuse_own_output(opening: bytes) -> None:
    if is_own_output(opening):
        raise _OwnOutputError


def read_file(
    path: PathName, options: Options, advance: Callable[[int], object] = int
) -> Iterator[Unread | End]:
    """A file's records in batches, which are the same on every run, and then its end."""
    file = Located(os.fspath(path), input_name(path))
    digests: list[int] = []
    records: list[Record] = []
    size, failure = 0, ""
    remarks: tuple[str, ...] = ()

    def batch() -> Unread:
        names = [
            (r.kind.name, r.place, r.address, r.charset, r.text_fields, r.metadata) for r in records
        ]
        contents = [
            ascii((options.encoding, options.spacy_model, names)).encode(),
            *(record.content for record in records),
        ]
        digests.append(digest(b"\0".join(contents)))
        return Unread(Key(file, digests[-1], digests[0]), records, size)

    try:
        for record in read_records(
            path, options.encoding, advance, _refuse_own_output, options.text_field
        ):
            records.append(record)
            if record.remark:
                remarks += (record.remark,)
            size += len(record.content) + RECORD_BYTES
            if size >= BATCH_BYTES:
                yield batch()
                records, size = [], 0
    except _OwnOutputError:
        yield End(file, [], is_own_output=True)
        return
    except InputError as error:  # what came before the damage is sound
        failure = str(error)
    if records:
        yield batch()
    yield End(file, digests, failure, remarks=remarks)


def take_piece(items: Iterator[Unread | End], size: int) -> tuple[Piece, list[Key]]:
    """The next items, of about so many bytes, and their batches' keys."""
    piece: Piece = []
    for item in items:
        piece.append(item)
        size -= item.size if isinstance(item, Unread) else RECORD_BYTES
        if size <= 0:
            break
    return piece, [item.key for item in piece if isinstance(item, Unread)]


def without_finished(piece: Piece, finished: Collection[Key]) -> Piece:
    return [
        Known(item.key, sum(record.opens_document for record in item.records))
        if isinstance(item, Unread) and item.key in finished
        else item
        for item in piece
    ]


def extract_piece(piece: Piece, options: Options) -> list[Outcome]:
    return [_extract_batch(item, options) if isinstance(item, Unread) else item for item in piece]


def _extract_batch(batch: Unread, options: Options) -> Yield:
    texts, problems = [], []
    for record in batch.records:
        try:
            document = read_document(record)
        except InputError as error:
            problems.append(f"{record.file}{record.place}: {error}")
        else:
            texts.append(Text(_source(document), document.text, record.opens_document))
    evidence = extract_all(texts, options.spacy_model)
    return Yield(
        batch.key,
        sum(text.opens_document for text in texts),
        sum(found.cue_sentences for found in evidence),
        [found for found in evidence if found.statements],
        problems,
    )


def _source(document: Document) -> str | Source:
    """An address, or else a `Source` whose key tells the document within its file."""
    own_id = document.id or ""
    if "://" in own_id or (document.address and not own_id):
        return own_id or str(document.address)
    # Other files have the same ids, and a number says nothing without its file.
    name = own_id if own_id and not own_id.isdigit() else document.file + document.part
    return Source(document.address or name, document.part)
