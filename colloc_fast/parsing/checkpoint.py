"""What lets a run resume: a SQLite file of the batches to parse, and of the parses so far.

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
from pathlib import Path

from colloc_fast.common.errors import CollocError

VERSION = 1  # part of each hash; raise it when the same model's output is written otherwise

_SCHEMA = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS parses (key BLOB PRIMARY KEY, sentences BLOB NOT NULL);
DROP TABLE IF EXISTS batches;
CREATE TABLE batches (document INTEGER, key BLOB, characters INTEGER, passages BLOB);
"""
_UNPARSED = "FROM batches WHERE key NOT IN (SELECT key FROM parses)"


class Checkpoint:
    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._database = database
        self._fingerprint = fingerprint

    def add_batch(self, document: int, passages: Sequence[str]) -> None:
        row = (document, self._key(passages), sum(map(len, passages)), _pack(passages))
        self._database.execute("INSERT INTO batches VALUES (?, ?, ?, ?)", row)

    def remaining(self) -> tuple[int, int]:
        """How many batches are still to parse, and how many characters they have."""
        query = f"SELECT count(*), total(characters) {_UNPARSED}"
        batches, characters = self._database.execute(query).fetchone()
        return batches, int(characters)

    def unparsed(self) -> Iterator[list[str]]:
        # One query a batch: a cursor left open would keep SQLite from emptying its log.
        query = f"SELECT rowid, passages {_UNPARSED} AND rowid > ? ORDER BY rowid LIMIT 1"
        place = 0
        while rows := self._database.execute(query, (place,)).fetchall():
            [(place, passages)] = rows
            yield _unpack(passages)

    def save(self, passages: Sequence[str], sentences: Sequence[str]) -> None:
        with self._database:
            row = (self._key(passages), _pack(sentences))
            self._database.execute("INSERT OR IGNORE INTO parses VALUES (?, ?)", row)

    def sentences(self) -> Iterator[tuple[int, str]]:
        """Each sentence's document and CoNLL-U, in the order of the input."""
        query = "SELECT document, sentences FROM batches JOIN parses USING (key)"
        for document, sentences in self._database.execute(f"{query} ORDER BY batches.rowid"):
            for sentence in _unpack(sentences):
                yield document, sentence

    def _key(self, passages: Sequence[str]) -> bytes:
        return hashlib.sha256(json.dumps([VERSION, self._fingerprint, passages]).encode()).digest()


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
