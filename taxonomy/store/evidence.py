"""Putting batches in and taking them out, so that `evidence` follows from what is left."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from hashlib import sha256
from itertools import groupby
from sqlite3 import Connection
from typing import Any, NamedTuple

from colloc_fast.common.inputs import PathName, input_name
from colloc_fast.common.paths import slashed
from colloc_fast.common.urls import is_url
from taxonomy.extraction import VERSION, Evidence, Pattern, Statement
from taxonomy.extraction.language import head, term_key, wording

MAX_PARAMETERS = 900  # SQLite before 3.32 takes 999

# Hyponym key, head noun, pattern, doubts, and the two terms as spelt.
_Match = tuple[str, str, int, int, str, str]
# For each sentence, each of its statements' extractor and matches.
_Readings = dict[int, list[tuple[int, list[_Match]]]]
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def digest(content: bytes) -> int:
    return int.from_bytes(sha256(content).digest()[:8], signed=True)


class Kind(StrEnum):
    FILE = "file"
    STREAM = "stream"  # it has no versions, so what comes through it adds up
    PAGE = "page"  # found by a search
    TEXT = "text"  # given to `Store.add`
    MIGRATED = "migrated"  # a document of format 1, which kept no full paths


class Origin(NamedTuple):
    """A source: what is harvested, replaced and forgotten as a whole."""

    id: int
    kind: Kind
    place: str  # what tells it from the others of its kind
    name: str

    @classmethod
    def at(cls, kind: Kind, place: str, name: str | None = None) -> Origin:
        return cls(digest(f"{kind} {place}".encode()), kind, place, place if name is None else name)


def place_of(path: PathName, resolve: Callable[[str], str] = os.path.realpath) -> str:
    """What identifies a file, however it is named."""
    if is_url(path := os.fspath(path)):
        return input_name(path)
    return os.fsencode(slashed(resolve(path))).decode(errors="backslashreplace")


class Document(NamedTuple):
    id: int
    name: str
    statements: list[Statement]


class Batch(NamedTuple):
    """Part of a source, as read."""

    origin: Origin
    digest: int
    size: int  # in documents, with or without statements
    documents: list[Document]
    finished: bool = True
    extractor: int = VERSION


def document_of(evidence: Evidence, scope: str = "") -> Document:
    """A name alone means one document everywhere; a `Source`, one within the scope."""
    source = evidence.source
    name, key = (source, source) if isinstance(source, str) else (source.name, scope + source.key)
    return Document(digest(key.encode()), name, evidence.statements)


def select_in(
    connection: Connection, sql: str, values: Iterable[object]
) -> Iterator[tuple[Any, ...]]:
    """The rows of a query whose `IN ({})` is to hold any number of values."""
    values = list(values)
    for start in range(0, len(values), MAX_PARAMETERS):
        some = values[start : start + MAX_PARAMETERS]
        yield from connection.execute(sql.format(",".join("?" * len(some))), some)


def insert(connection: Connection, batches: Sequence[Batch]) -> int:
    """Returns how many sightings were new."""
    first = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM batches").fetchone()[0]
    sources, rows, documents, appearances = {}, [], {}, []
    statements: dict[tuple[int, int], tuple[int, str, str]] = {}
    added: _Readings = defaultdict(list)
    for number, batch in enumerate(batches, first):
        source, extractor = batch.origin.id, batch.extractor
        sources[source] = batch.origin
        rows.append((number, source, batch.digest, extractor, batch.finished, batch.size))
        local = batch.origin.kind is not Kind.PAGE
        for document in batch.documents:
            for text, found in document.statements:
                documents[document.id] = document.name
                matches = [
                    (term_key(word), head(term_key(kind)), int(pattern), doubts, word, kind)
                    for word, kind, pattern, doubts in found
                ]
                packed = _to_json(matches)
                sentence = digest(wording(text).encode())
                key = sentence, digest(f"{extractor} {text}{packed}".encode())
                appearances.append((*key, document.id, number, local))
                if key not in statements:
                    statements[key] = extractor, text, packed
                    added[sentence].append((extractor, matches))
    before = _readings(connection, added)
    run = connection.executemany
    # Rows are sorted, so that each page of the file is visited once.
    run(
        "INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?)",
        sorted(sources.values()),
    )
    run("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?)", rows)
    run(
        "INSERT INTO documents VALUES (?, ?, 0) "
        "ON CONFLICT (id) DO UPDATE SET name = excluded.name",
        sorted(documents.items()),
    )
    run(
        "INSERT OR IGNORE INTO statements VALUES (?, ?, ?, ?, ?)",
        sorted(key + row for key, row in statements.items()),
    )
    run("INSERT OR IGNORE INTO appearances VALUES (?, ?, ?, ?, ?)", sorted(appearances))
    for sentence, readings in before.items():
        added[sentence] += readings
    return _revise(connection, before, added)


def remove(connection: Connection, batches: Iterable[int], document: int | None = None) -> None:
    """Take out the batches, or only one document's part of them."""
    where = "WHERE batch = ?1 AND (?2 IS NULL OR document = ?2)"
    rows = [(batch, document) for batch in batches]
    for row in rows:  # one at a time, so that memory stays bounded
        found = connection.execute(f"SELECT sentence FROM appearances {where}", row)
        sentences = {sentence for (sentence,) in found}
        before = _readings(connection, sentences)
        connection.execute(f"DELETE FROM appearances {where}", row)
        _revise(connection, before, _readings(connection, sentences))
        if document is None:
            connection.execute("DELETE FROM batches WHERE id = ?", row[:1])
        else:
            sql = "UPDATE batches SET finished = 0, documents = max(documents - 1, 0) WHERE id = ?"
            connection.execute(sql, row[:1])


def _readings(connection: Connection, sentences: Collection[int]) -> _Readings:
    readings: _Readings = defaultdict(list)
    sql = "SELECT sentence, extractor, matches FROM statements WHERE sentence IN ({})"
    for sentence, extractor, matches in select_in(connection, sql, sorted(sentences)):
        readings[sentence].append((extractor, list(map(tuple, json.loads(matches)))))
    return readings


def _revise(connection: Connection, before: _Readings, after: _Readings) -> int:
    """Change the evidence from what some sentences said to what they say now."""
    old, new = _evidence(before), _evidence(after)
    connection.executemany(
        "DELETE FROM evidence WHERE hyponym = ? AND head = ? AND sentence = ? AND pattern = ?",
        sorted(key for key, row in old.items() if new.get(key) != row),
    )
    connection.executemany(
        "INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?)",
        sorted(key + row for key, row in new.items() if old.get(key) != row),
    )
    return sum(key not in old for key in new)


def _evidence(sentences: _Readings) -> dict[tuple[str, str, int, int], tuple[int, str, str]]:
    """The newest extractor's readings. Of those that state a relation, the best alone counts."""
    rows: dict[tuple[str, str, int, int], tuple[int, str, str]] = {}
    for sentence, readings in sentences.items():
        matches = readings[0][1] if len(readings) == 1 else _best_matches(readings)
        for hyponym, noun, pattern, doubts, word, kind in matches:
            key, row = (hyponym, noun, sentence, pattern), (doubts, word, kind)
            if rows.setdefault(key, row) > row:
                rows[key] = row
    return rows


def _best_matches(readings: list[tuple[int, list[_Match]]]) -> list[_Match]:
    newest = max(extractor for extractor, _ in readings)
    rivals: defaultdict[tuple[str, str], list[list[_Match]]] = defaultdict(list)
    for extractor, matches in readings:
        if extractor == newest:
            for relation, group in groupby(sorted(matches), lambda match: match[:2]):
                rivals[relation].append(list(group))
    return [match for groups in rivals.values() for match in min(groups, key=_rank)]


def _rank(matches: list[_Match]) -> tuple[bool, list[_Match]]:
    # A sentence that opens its own file does not open a joined copy.
    return all(match[2] != Pattern.FIRST_SENTENCE for match in matches), matches
