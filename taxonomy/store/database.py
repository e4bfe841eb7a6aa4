"""Opening a taxonomy database: its version, its transactions and its errors."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any, Self

from colloc_fast.common.errors import CollocError

APPLICATION_ID = int.from_bytes(b"isaT")
VERSION = 1
BUSY_SECONDS = 60
WAIT_SECONDS = 0.1
CACHE_KIB = 8 << 10  # rows are written in order, so more would gain little
MAP_BYTES = 1 << 31


class _Connection(sqlite3.Connection):
    """Waits for a lock in short steps, because Ctrl-C is not seen while SQLite waits."""

    patience: float = BUSY_SECONDS

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        start = time.monotonic()
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() - start >= self.patience:
                    raise
            time.sleep(WAIT_SECONDS / 10)  # SQLite does not wait for every lock


class Database:
    """Use it in a `with` block, which closes it and words SQLite's errors for users."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool = False) -> None:
        """Open the file to query it or, with `create`, to add to it, making it if need be."""
        self.path = Path(path)
        self._writes = create
        if not create and not self.path.exists():
            raise CollocError(
                f"{path}: no such database; run `taxonomy harvest FILE` first, or give --db"
            )
        try:
            self.connection = sqlite3.connect(
                self.path.absolute(),
                WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                factory=_Connection,
            )
        except sqlite3.Error as error:
            raise self._explained(error) from None
        try:
            self._prepare()
        except (sqlite3.Error, CollocError) as error:
            self.connection.close()
            raise self._explained(error) if isinstance(error, sqlite3.Error) else error from None

    def _prepare(self) -> None:
        run = self.connection.execute
        if self._writes and self._is_blank():
            with self.transaction():
                if self._is_blank():  # unless another process was quicker
                    self._create_tables()
        if run("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise self._foreign()
        if (version := run("PRAGMA user_version").fetchone()[0]) != VERSION:
            raise CollocError(
                f"{self.path} has format version {version}, and this release reads {VERSION}; "
                "upgrade colloc-fast"
            )
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        if self._writes:
            # A write-ahead log lets queries run during a harvest.
            run("PRAGMA journal_mode = WAL")
            run("PRAGMA synchronous = NORMAL")
        else:
            run(f"PRAGMA mmap_size = {MAP_BYTES}")

    def _is_blank(self) -> bool:
        tables = self.connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        return not tables and self.path.stat().st_size != 1  # SQLite takes one byte for none

    def _create_tables(self) -> None:
        # executescript would commit the transaction.
        statement = ""
        for line in Path(__file__).with_name("schema.sql").read_text("utf-8").splitlines(True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.connection.execute(statement)
                statement = ""
        self.connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.connection.execute(f"PRAGMA user_version = {VERSION}")

    def _foreign(self) -> CollocError:
        return CollocError(f"{self.path} is not a taxonomy database; name another file with --db")

    def _explained(self, error: sqlite3.Error) -> CollocError:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            return self._foreign()
        advice = {
            "SQLITE_BUSY": "another command is writing to it, so try again when that ends",
            "SQLITE_CORRUPT": "harvest again into a new file",
        }.get(name, "check that its folder exists, can be written to and has room")
        return CollocError(f"{self.path}: {error}; {advice}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All the writes inside happen, or none. An inner transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE" if self._writes else "BEGIN")
        with self.connection:
            yield
            self.connection.execute("COMMIT")  # which may have to wait

    def close(self) -> None:
        if self._writes:
            # Without the log the database is one file, which a read-only folder can hold.
            self.connection.patience = 0
            with suppress(sqlite3.Error):
                self.connection.execute("PRAGMA busy_timeout = 0")
                self.connection.execute("PRAGMA journal_mode = DELETE")
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise self._explained(error) from None
