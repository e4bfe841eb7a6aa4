"""Files to batches, and batches to evidence. Any process may do this: it needs no database."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from colloc_fast.common.errors import InputError
from colloc_fast.documents import Document, Record, TextFields, read_document, read_records
from colloc_fast.files.inputs import Located, PathName, input_name
from taxonomy.extraction import DocumentText, Evidence, Source, extract_all
from taxonomy.outputs import is_own_output
from taxonomy.store.statements import Packed, digest, pack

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
    fields: tuple[str, ...]  # of a table, those that held the text


class Unopened(NamedTuple):
    """A small file, left to the worker: reading it costs as much as extracting from it."""

    file: Located
    size: int
    finished: Collection[int] = ()  # the digests of its batches that need no more reading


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
    sightings: int
    evidence: list[tuple[str | Source, list[Packed]]]  # of each document that has any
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
    fields: tuple[str, ...] = ()  # of all its batches


Item = Unopened | Unread | Known | End
Piece = list[Item]  # one task's work: part of a file, or many small ones
Outcome = Yield | Known | End
Taken = TypeVar("Taken", bound=Item)


class _OwnOutputError(Exception):
    pass


def _refuse_own_output(opening: bytes) -> None:
    if is_own_output(opening):
        raise _OwnOutputError


def read_file(
    path: PathName, options: Options, advance: Callable[[int], object] = int
) -> Iterator[Unread | End]:
    """A file's records in batches, which are the same on every run, and then its end."""
    file = path if isinstance(path, Located) else Located(os.fspath(path), input_name(path))
    digests: list[int] = []
    fields: set[str] = set()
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
        own = {field for record in records for field in record.text_fields}
        fields.update(own)
        return Unread(Key(file, digests[-1], tuple(sorted(own))), records, size)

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
    yield End(file, digests, failure, remarks=remarks, fields=tuple(sorted(fields)))


def take_piece(items: Iterator[Taken], size: int) -> tuple[list[Taken], list[Key]]:
    """The next items, of about so many bytes, and their batches' keys."""
    piece = []
    for item in items:
        piece.append(item)
        size -= item.size if isinstance(item, (Unread, Unopened)) else RECORD_BYTES
        if size <= 0:
            break
    return piece, [item.key for item in piece if isinstance(item, Unread)]


def without_finished(piece: Piece, finished: Collection[Key]) -> Piece:
    return [
        _known(item) if isinstance(item, Unread) and item.key in finished else item
        for item in piece
    ]


def _known(batch: Unread) -> Known:
    return Known(batch.key, sum(record.opens_document for record in batch.records))


def extract_piece(piece: Piece, options: Options) -> list[Outcome]:
    outcomes: list[Outcome] = []
    items = _opened(piece, options)
    while some := take_piece(items, 2 * BATCH_BYTES)[0]:  # a small file may expand to any size
        read = {at: _texts(item) for at, item in enumerate(some) if isinstance(item, Unread)}
        texts = [text for texts, _ in read.values() for text in texts]
        evidence = iter(extract_all(texts, options.spacy_model))
        outcomes += [
            _yield(item.key, *read[at], evidence) if isinstance(item, Unread) else item
            for at, item in enumerate(some)
        ]
    return outcomes


def _opened(piece: Piece, options: Options) -> Iterator[Unread | Known | End]:
    for item in piece:
        if not isinstance(item, Unopened):
            yield item
            continue
        for part in read_file(item.file, options):
            if isinstance(part, Unread) and part.key.digest in item.finished:
                yield _known(part)
            else:
                yield part


def _texts(batch: Unread) -> tuple[list[DocumentText], list[str]]:
    """Its documents, and what could not be read."""
    texts, problems = [], []
    for record in batch.records:
        try:
            document = read_document(record)
        except InputError as error:
            problems.append(f"{record.file}{record.place}: {error}")
            continue
        texts.append(DocumentText(_source(record, document), document.text, record.opens_document))
        if document.unread:
            problems.append(f"part of {record.file}: {document.unread}")
    return texts, problems


def _yield(
    key: Key, texts: list[DocumentText], problems: list[str], found: Iterator[Evidence]
) -> Yield:
    evidence = list(islice(found, len(texts)))
    return Yield(
        key,
        sum(text.opens_document for text in texts),
        sum(each.cue_sentences for each in evidence),
        sum([len(matches) for each in evidence for _, matches in each.statements]),
        [(source, pack(statements)) for source, statements, _ in evidence if statements],
        problems,
    )


def named_texts(path: PathName, options: Options) -> Iterator[tuple[str, str]]:
    """Each document's name and text, as far as the file can be read."""
    for item in read_file(path, options):
        for source, text, _ in _texts(item)[0] if isinstance(item, Unread) else ():
            yield source if isinstance(source, str) else source.name, text


def _source(record: Record, document: Document) -> str | Source:
    """An address, or else a `Source` whose key is the record's place, for ids recur."""
    own_id = document.id or ""
    if "://" in own_id or (document.address and not own_id):
        return own_id or str(document.address)
    # A number says nothing without its file.
    name = own_id if own_id and not own_id.isdigit() else document.file + document.part
    return Source(document.address or name, record.place if record.is_part else "")
