"""What lets a run resume: a SQLite file of the batches parsed so far.

A batch is filed under a hash of its text and its model. Work on other text, or by another model,
is therefore never found, and nothing has to be invalidated.
"""

from __future__ import annotations

import marshal
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.parse.models import Parses

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LEVEL = 1  # of Zstandard; zlib at its fastest takes as long as parsing
_SCHEMA = """
PRAGMA page_size = 32768;
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS batches (key BLOB PRIMARY KEY, parses BLOB NOT NULL);
"""


class Checkpoint:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def keys(self) -> set[bytes]:
        return {key for (key,) in self._database.execute("SELECT key FROM batches")}

    def load(self, key: bytes) -> Parses:
        [(packed,)] = self._database.execute("SELECT parses FROM batches WHERE key = ?", (key,))
        try:
            parses: Parses = marshal.loads(zstd.decompress(packed))
        except (zstd.ZstdError, ValueError, EOFError) as error:
            raise sqlite3.DatabaseError(error) from None
        return parses

    def save(self, key: bytes, parses: Parses) -> None:
        options: dict[int, int] = {
            zstd.CompressionParameter.compression_level: _LEVEL,
            zstd.CompressionParameter.checksum_flag: 1,
        }
        packed = zstd.compress(marshal.dumps(parses), options=options)
        with self._database:
            self._database.execute("INSERT OR IGNORE INTO batches VALUES (?, ?)", (key, packed))


def checkpoint_path(output: Path) -> Path:
    """Hidden, so that it is not read as text when the output is in the input's folder."""
    return output.with_name(f".{output.name}.resume")


@contextmanager
def open_checkpoint(path: Path) -> Iterator[Checkpoint]:
    """The file outlives the block only if that fails with parses to keep."""
    is_needed = True
    try:
        with closing(sqlite3.connect(path, timeout=0)) as database:
            database.executescript(_SCHEMA)
            try:
                yield Checkpoint(database)
            except BaseException:
                is_needed = bool(database.execute("SELECT 1 FROM batches LIMIT 1").fetchall())
                raise
            is_needed = False
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            advice = "another colloc parse is writing this output; wait for it, or change -o"
        elif isinstance(error, sqlite3.OperationalError):
            advice = f"{error}; check that the folder is writable and has room, then run again"
        else:
            advice = f"{error}; delete it to start afresh"
        raise CollocError(f"{path}: {advice}") from None
    finally:
        if not is_needed:
            path.unlink(missing_ok=True)
