"""Putting batches in and taking them out, so that `evidence` follows from what is left."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain
from operator import itemgetter
from sqlite3 import Connection
from typing import Any, NamedTuple

from colloc_fast.files.inputs import PathName, input_name
from colloc_fast.files.paths import identity
from colloc_fast.files.urls import is_url
from taxonomy.extraction import VERSION, Source
from taxonomy.store.statements import Extraction, Packed, Row, agreed, digest, unpack

MAX_PARAMETERS = 900  # SQLite before 3.32 takes 999
ROWS_AT_ONCE = 100

_Extractions = dict[int, list[Extraction]]  # by sentence


class OriginKind(StrEnum):
    FILE = "file"
    STREAM = "stream"  # it has no versions, so what comes through it adds up
    PAGE = "page"  # found by a search
    TEXT = "text"  # given to `Store.add`
    MIGRATED = "migrated"  # a document of format 1, which kept no full paths


class Origin(NamedTuple):
    """A source: what is harvested, replaced and forgotten as a whole."""

    id: int
    kind: OriginKind
    place: str  # what tells it from the others of its kind
    name: str

    @classmethod
    def at(cls, kind: OriginKind, place: str, name: str | None = None) -> Origin:
        return cls(digest(f"{kind} {place}".encode()), kind, place, place if name is None else name)

    @property
    def scope(self) -> str:
        """Goes before the keys of its documents."""
        return f"{self.place}\0"


def place_of(path: PathName, resolve: Callable[[str], str] = os.path.realpath) -> str:
    """What identifies a file, however it is named."""
    if is_url(path := os.fspath(path)):
        return input_name(path)
    return os.fsencode(identity(resolve(path))).decode(errors="backslashreplace")


class Document(NamedTuple):
    id: int
    name: str
    statements: list[Packed]


class Batch(NamedTuple):
    """Part of a source, as read."""

    origin: Origin
    digest: int
    size: int  # in documents, with or without statements
    documents: list[Document]
    finished: bool = True
    extractor: int = VERSION
    fields: tuple[str, ...] = ()  # of a table, those that held the text
    cited: str = ""  # what results call the source, if not by its name
    places: int | None = None  # a digest of its records' line numbers


def document_of(source: str | Source, statements: list[Packed], scope: str = "") -> Document:
    """A name alone means one document everywhere; a `Source`, one within the scope."""
    name, key = (source, source) if isinstance(source, str) else (source.name, scope + source.key)
    return Document(digest(key.encode()), name, statements)


def select_in(
    connection: Connection, sql: str, values: Iterable[object]
) -> Iterator[tuple[Any, ...]]:
    """The rows of a query whose `IN ({})` is to hold any number of values."""
    values = list(values)
    for start in range(0, len(values), MAX_PARAMETERS):
        some = values[start : start + MAX_PARAMETERS]
        yield from connection.execute(sql.format(",".join("?" * len(some))), some)


def _insert_all(connection: Connection, into: str, rows: Sequence[tuple[object, ...]]) -> None:
    """Many rows to a statement, which is a third quicker than `executemany`."""
    for start in range(0, len(rows), ROWS_AT_ONCE):
        some = rows[start : start + ROWS_AT_ONCE]
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        connection.execute(f"{into} VALUES {values}", list(chain.from_iterable(some)))


def insert(connection: Connection, batches: Sequence[Batch]) -> int:
    """Returns how many sightings were new."""
    first = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM batches").fetchone()[0]
    sources, rows, documents, appearances = {}, [], {}, set()
    statements: list[Packed] = []
    for number, batch in enumerate(batches, first):
        source = batch.origin.id
        sources[source] = (*batch.origin[:3], batch.cited or batch.origin.name)
        state = batch.extractor, batch.finished, batch.size, json.dumps(batch.fields)
        rows.append((number, source, batch.digest, *state, batch.places))
        local = int(batch.origin.kind is not OriginKind.PAGE)
        for document, name, packed in batch.documents:
            if packed:
                documents[document] = name
                statements += packed
                for row, _ in packed:
                    appearances.add((row[0], row[1], document, number, local))
    new = _add_readings(connection, statements)
    run = connection.executemany
    # Rows are sorted, so that each page of the file is visited once.
    run("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)", sorted(sources.values()))
    run("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    sizes = Counter(map(itemgetter(2), appearances))
    run(
        "INSERT INTO documents VALUES (?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET name = excluded.name, size = size + excluded.size",
        [(document, documents[document], sizes[document]) for document in sorted(documents)],
    )
    _insert_all(connection, "INSERT OR IGNORE INTO statements", [row for row, _ in statements])
    _insert_all(
        connection, "INSERT OR IGNORE INTO appearances", sorted(appearances, key=itemgetter(0))
    )
    return new


def _add_readings(connection: Connection, statements: list[Packed]) -> int:
    """Add the evidence of statements that are not stored yet. Returns as `insert`."""
    sql = "SELECT sentence, id FROM statements WHERE sentence IN ({})"
    known = set(select_in(connection, sql, sorted({stored[0] for stored, _ in statements})))
    statements = [statement for statement in statements if statement[0][:2] not in known]
    counts = Counter([stored[0] for stored, _ in statements])
    readings = _readings(connection, {sentence for sentence, _ in known if sentence in counts})
    before = _evidence(readings)
    alone: list[Row] = []  # most sentences are read only once
    for (sentence, _, extractor, _, _), rows in statements:
        if sentence in readings or counts[sentence] > 1:
            readings[sentence].append((extractor, rows))
        else:
            alone += rows
    _add_evidence(connection, alone)
    return len(alone) + _revise(connection, before, _evidence(readings))


def remove(connection: Connection, batches: Iterable[int], document: int | None = None) -> None:
    """Take out the batches, or only one document's part of them."""
    taken = "batch = ?1 AND (?2 IS NULL OR document = ?2)"
    # A statement that appears elsewhere stays, and so does its evidence.
    losing = f"""SELECT sentence FROM appearances AS own WHERE {taken} AND NOT EXISTS (
        SELECT 1 FROM appearances
        WHERE sentence = own.sentence AND statement = own.statement AND NOT ({taken}))"""
    rows = [(batch, document) for batch in batches]
    for row in rows:  # one at a time, so that memory stays bounded
        sentences = {sentence for (sentence,) in connection.execute(losing, row)}
        before = _evidence(_readings(connection, sentences))
        connection.execute(f"DELETE FROM appearances WHERE {taken}", row)
        _revise(connection, before, _evidence(_readings(connection, sentences)))
        if document is None:
            connection.execute("DELETE FROM batches WHERE id = ?", row[:1])
        else:
            sql = "UPDATE batches SET finished = 0, documents = max(documents - 1, 0) WHERE id = ?"
            connection.execute(sql, row[:1])


def _readings(connection: Connection, sentences: Collection[int]) -> _Extractions:
    readings: _Extractions = defaultdict(list)
    sql = "SELECT sentence, extractor, matches FROM statements WHERE sentence IN ({})"
    for sentence, extractor, matches in select_in(connection, sql, sorted(sentences)):
        readings[sentence].append((extractor, unpack(sentence, matches)))
    return readings


def _evidence(sentences: _Extractions) -> set[Row]:
    return {row for readings in sentences.values() for row in agreed(readings)}


def _revise(connection: Connection, old: set[Row], new: set[Row]) -> int:
    """Change some sentences' evidence. Returns how many sightings they did not have before."""
    connection.executemany(
        "DELETE FROM evidence WHERE hyponym = ? AND head = ? AND sentence = ? AND pattern = ?",
        sorted(row[:4] for row in old - new),
    )
    _add_evidence(connection, list(new - old))
    return len({row[:4] for row in new} - {row[:4] for row in old})


def _add_evidence(connection: Connection, rows: list[Row]) -> None:
    """With its sums. SQLite sorts and adds up the rows far quicker than Python."""
    if not rows:
        return
    run = connection.execute
    run("CREATE TEMP TABLE IF NOT EXISTS added AS SELECT * FROM evidence LIMIT 0")
    _insert_all(connection, "INSERT INTO added", rows)
    run("INSERT INTO evidence SELECT * FROM added ORDER BY hyponym")
    run(
        """INSERT INTO hyponyms SELECT NULL, hyponym, count(*) FROM added GROUP BY hyponym
        ON CONFLICT (hyponym) DO UPDATE SET sentences = sentences + excluded.sentences"""
    )
    run(
        """INSERT INTO pairs SELECT head, id, 1, 1 << pattern
        FROM added CROSS JOIN hyponyms USING (hyponym) ORDER BY head, id
        ON CONFLICT (head, id)
        DO UPDATE SET sentences = sentences + 1, patterns = patterns | excluded.patterns"""
    )
    run("DELETE FROM added")
