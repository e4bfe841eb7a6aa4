"""Files to batches, and batches to evidence. Any process may do this: it needs no database."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import groupby, islice
from string import digits
from typing import NamedTuple, TypeVar
from zlib import crc32

from colloc_fast.common.errors import InputError
from colloc_fast.documents import Document, Record, TextFields, read_document, read_records
from colloc_fast.files.inputs import Located, PathName, input_name
from taxonomy.extraction import DocumentText, Evidence, Source, extract_all
from taxonomy.outputs import is_own_output
from taxonomy.store.statements import Packed, digest, pack

BATCH_BYTES = 1 << 19  # on average
RECORD_BYTES = 100  # what a record costs beside its content


class Options(NamedTuple):
    """How files are read."""

    encoding: str | None
    spacy_model: str | None
    text_field: TextFields = None


class Key(NamedTuple):
    """What tells a batch from every other."""

    file: Located
    digest: int  # of all that decides the result, apart from the extractor and line numbers
    fields: tuple[str, ...]  # of a table, those that held the text
    content: int  # a digest of its records alone, however they are read
    places: int  # a digest of their line numbers

    def of_record(self, index: int, *, named_by_place: bool) -> str:
        """Tells a record from the others of its file, and holds when lines before it change."""
        return f"{self.content}{':' if named_by_place else '#'}{index}"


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
    """A batch that an earlier run finished, perhaps at other lines."""

    key: Key
    documents: int
    places: list[str]  # of its records

    def numbers(self) -> Iterator[tuple[str, str]]:
        """Each record's key if it is named by its place, and the number that ends that name."""
        for index, place in enumerate(self.places):
            yield self.key.of_record(index, named_by_place=True), place[len(place.rstrip(digits)) :]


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
    copies: Counter[int] = Counter()
    records: list[Record] = []
    size, failure = 0, ""
    remarks: tuple[str, ...] = ()

    def batch() -> Unread:
        key = _key(file, records, options, copies)
        digests.append(key.digest)
        fields.update(key.fields)
        return Unread(key, records, size)

    try:
        for record in read_records(
            path, options.encoding, advance, _refuse_own_output, options.text_field
        ):
            records.append(record)
            if record.remark:
                remarks += (record.remark,)
            size += len(record.content) + RECORD_BYTES
            if size >= BATCH_BYTES // 2 and _ends_batch(record.content, size):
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


def _ends_batch(content: bytes, size: int) -> bool:
    """By lot, which the record itself draws. So an edit moves only the ends that are near it."""
    lot = crc32(content) % (BATCH_BYTES // 2)
    return lot < len(content) + RECORD_BYTES or size >= 4 * BATCH_BYTES


def _key(file: Located, records: list[Record], options: Options, copies: Counter[int]) -> Key:
    """`copies` counts the file's batches by content, to keep equal ones apart."""
    content = digest(b"\0".join([record.content for record in records]))
    copies[content] += 1
    content += copies[content]
    ways = [
        (r.kind, r.place.rstrip(digits), r.address, r.charset, r.text_fields, r.metadata)
        for r in records
    ]
    runs = [(way, len(list(alike))) for way, alike in groupby(ways)]
    return Key(
        file,
        digest(ascii((content, options.encoding, options.spacy_model, runs)).encode()),
        tuple(sorted({field for record in records for field in record.text_fields})),
        content,
        digest(ascii([record.place for record in records]).encode()),
    )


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
    documents = sum(record.opens_document for record in batch.records)
    return Known(batch.key, documents, [record.place for record in batch.records])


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
    for index, record in enumerate(batch.records):
        try:
            document = read_document(record)
        except InputError as error:
            problems.append(f"{record.file}{record.place}: {error}")
            continue
        source = _source(record, document, batch.key, index)
        texts.append(DocumentText(source, document.text, record.opens_document))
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


def _source(record: Record, document: Document, batch: Key, index: int) -> str | Source:
    """An address, or else a `Source` with a key of our own, for ids recur."""
    own_id = document.id or ""
    if "://" in own_id or (document.address and not own_id):
        return own_id or str(document.address)
    # A number says nothing without its file.
    name = own_id if own_id and not own_id.isdigit() else document.file + document.part
    key = batch.of_record(index, named_by_place=not own_id) if record.is_part else ""
    return Source(document.address or name, key)
