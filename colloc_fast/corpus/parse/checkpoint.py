"""What lets a run resume: a SQLite file of the passages to parse, and of the parses so far.

A parse is filed under a hash of its text and its model. Work on other text, or by another model,
is therefore never found, and nothing has to be invalidated.
"""

from __future__ import annotations

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from colloc_fast.common.errors import CollocError

VERSION = 2  # part of each hash; raise it when the same model's output is written otherwise

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, sentences BLOB NOT NULL);
DROP TABLE IF EXISTS documents;
DROP TABLE IF EXISTS passages;
DROP TABLE IF EXISTS unparsed;
CREATE TABLE documents (id INTEGER PRIMARY KEY, comments TEXT);
CREATE TABLE passages (document INTEGER, key BLOB);
CREATE TABLE unparsed (key BLOB UNIQUE, text TEXT);
"""


class Checkpoint:
    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._database = database
        self._prefix = f"{VERSION} {fingerprint} "
        self.documents = self.characters = 0
        self.resumed_characters = 0  # of those, the ones that an interrupted run had parsed

    def add_document(self, comments: str) -> None:
        self.documents += 1
        self._database.execute("INSERT INTO documents VALUES (?, ?)", (self.documents, comments))

    def add_passage(self, text: str) -> None:
        """Adds to the last document. A passage that comes again is still parsed once."""
        key, execute = self._key(text), self._database.execute
        execute("INSERT INTO passages VALUES (?, ?)", (self.documents, key))
        self.characters += len(text)
        if execute("SELECT 1 FROM parses WHERE key = ?", (key,)).fetchall():
            self.resumed_characters += len(text)
        else:
            execute("INSERT OR IGNORE INTO unparsed VALUES (?, ?)", (key, text))

    def unparsed_characters(self) -> int:
        return int(self._database.execute("SELECT total(length(text)) FROM unparsed").fetchone()[0])

    def unparsed(self) -> Iterator[str]:
        # Many short queries: a cursor left open would keep SQLite from emptying its log.
        query = "SELECT rowid, text FROM unparsed WHERE rowid > ? ORDER BY rowid LIMIT 100"
        place = 0
        while rows := self._database.execute(query, (place,)).fetchall():
            place = rows[-1][0]
            yield from (text for _, text in rows)

    def save(self, passages: Sequence[str], parses: Sequence[Sequence[str]]) -> None:
        rows = zip(map(self._key, passages), map(_pack, parses), strict=True)
        with self._database:
            self._database.executemany("INSERT INTO parses VALUES (?, ?)", rows)

    def parsed_documents(self) -> Iterator[tuple[str, Iterator[str]]]:
        """Each document's comments, and its sentences' CoNLL-U, in the order of the input."""
        query = "SELECT document, sentences FROM passages JOIN parses USING (key)"
        parses = groupby(self._database.execute(f"{query} ORDER BY passages.rowid"), itemgetter(0))
        documents = self._database.execute("SELECT comments FROM documents ORDER BY id")
        for (comments,), (_, rows) in zip(documents, parses, strict=True):
            yield comments, (sentence for _, packed in rows for sentence in _unpack(packed))

    def _key(self, passage: str) -> bytes:
        return hashlib.sha256((self._prefix + passage).encode()).digest()


def checkpoint_path(output: Path) -> Path:
    """Hidden, so that it is not read as text when the output is in the input's folder."""
    return output.with_name(f".{output.name}.resume")


@contextmanager
def open_checkpoint(path: Path | None, fingerprint: str) -> Iterator[Checkpoint]:
    """The file outlives the block only if that fails with parses to keep. None keeps nothing."""
    is_needed = True
    try:
        with closing(sqlite3.connect(path or "", timeout=0)) as database:
            database.executescript(_SCHEMA)
            try:
                yield Checkpoint(database, fingerprint)
            except BaseException:
                is_needed = bool(database.execute("SELECT 1 FROM parses LIMIT 1").fetchall())
                raise
            is_needed = False
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            advice = "another colloc parse is writing this output; wait for it, or change -o"
        elif isinstance(error, sqlite3.OperationalError):
            advice = f"{error}; check that the folder is writable and has room, then run again"
        else:
            advice = f"{error}; delete it to start afresh"
        raise CollocError(f"{path or 'the temporary file'}: {advice}") from None
    finally:
        if path and not is_needed:
            path.unlink(missing_ok=True)


def _pack(texts: Sequence[str]) -> bytes:
    return zlib.compress(json.dumps(texts, ensure_ascii=False).encode(), 1)


def _unpack(data: bytes) -> list[str]:
    texts: list[str] = json.loads(zlib.decompress(data))
    return texts
