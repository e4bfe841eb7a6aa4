"""Opening a taxonomy database: its version, its transactions and its errors.

It keeps SQLite's rollback journal: a write-ahead log needs shared memory, and so one host.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from colloc_fast.common.console import note
from colloc_fast.common.errors import CollocError, argument
from taxonomy.store import migration

APPLICATION_ID = int.from_bytes(b"isaT")
VERSION = 3
BUSY_SECONDS = 300
WAIT_SECONDS = 0.1
CACHE_KIB = 8 << 10  # rows are written in order, so more would gain little
MAP_BYTES = 1 << 31
SCHEMA = Path(__file__).with_name("schema.sql").read_text("utf-8")
FILE_ENDINGS = ("", "-journal", "-wal", "-shm")  # the database, and what SQLite puts beside it


class _Connection(sqlite3.Connection):
    """Waits for a lock in short steps, because Ctrl-C is not seen while SQLite waits."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        start = time.monotonic()
        while True:
            try:
                return super().execute(sql, parameters)
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() - start >= BUSY_SECONDS:
                    raise
            time.sleep(WAIT_SECONDS / 10)  # SQLite does not wait for every lock


class Database:
    def __init__(self, path: str | os.PathLike[str], *, create: bool = False) -> None:
        """Open the file to query it or, with `create`, to add to it, making it if need be."""
        self.path = Path(path)
        self._writes = create
        if not create and not self.path.exists():
            raise CollocError(
                f"{path}: no such database; run `taxonomy harvest FILE` first, "
                f"or give another {argument('path', flag='--db')}"
            )
        self._cleanup = ExitStack()
        with self._cleanup:
            try:
                self._open()
            except sqlite3.Error as error:
                raise self._explained(error) from None
            self._cleanup = self._cleanup.pop_all()

    def _open(self) -> None:
        try:
            self._connect(self.path)
        except sqlite3.OperationalError as error:
            is_read_only = error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
            if self._writes or not is_read_only:
                raise
            # An upgrade, or the repair after a killed run, has to write.
            self._cleanup.close()
            self._connect(self._copy())
            self.connection.execute("PRAGMA query_only = ON")
            note(f"{self.path} is read-only, so a temporary copy was brought up to date.")

    def _copy(self) -> Path:
        folder = self._cleanup.enter_context(TemporaryDirectory())
        try:
            for end in FILE_ENDINGS:
                if os.path.exists(file := f"{self.path.resolve()}{end}"):
                    shutil.copyfile(file, f"{folder}/copy{end}")
        except OSError as error:
            raise CollocError(f"{error.filename}: {error.strerror}") from None
        return Path(folder, "copy")

    def _connect(self, path: Path) -> None:
        self.connection = sqlite3.connect(
            path.absolute(),
            WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=_Connection,
        )
        self._cleanup.callback(self.connection.close)
        run = self.connection.execute
        if self._writes and not self.value("PRAGMA application_id") and self._is_blank():
            with self.transaction():
                if self._is_blank():  # unless another process was quicker
                    self._create_tables()
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self._foreign()
        if self.value("PRAGMA user_version") == 1:
            self._upgrade()
        if self.value("PRAGMA user_version") == 2:
            with self.transaction(write=True):
                if self.value("PRAGMA user_version") == 2:  # unless another process was quicker
                    run("ALTER TABLE batches ADD COLUMN fields TEXT")
                    run("ALTER TABLE batches ADD COLUMN places INTEGER")
                    run("PRAGMA user_version = 3")
        if (version := self.value("PRAGMA user_version")) != VERSION:
            raise CollocError(
                f"{self.path} has format version {version}, and this release reads {VERSION}; "
                "upgrade colloc-fast"
            )
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        if self._writes:
            run("PRAGMA temp_store = MEMORY")  # for one commit's rows
        else:
            run(f"PRAGMA mmap_size = {MAP_BYTES}")

    def _upgrade(self) -> None:
        run = self.connection.execute
        # With this, SQLite before 3.35 passes over format 1's trigger, which it cannot parse.
        run("PRAGMA writable_schema = ON")
        run(f"PRAGMA cache_size = -{CACHE_KIB}")
        # A stopped run may have left a write-ahead log, which is not safe across hosts.
        run("PRAGMA journal_mode = DELETE")
        with self.transaction(write=True):
            if self.value("PRAGMA user_version") == 1:  # unless another process was quicker
                migration.set_aside(self.connection)
                note(f"Upgrading {self.path} from format 1.")
                self._create_tables()
                migration.carry_over(self.connection)
        run("PRAGMA writable_schema = OFF")
        with suppress(sqlite3.OperationalError):  # without room for this, the file is only larger
            run("VACUUM")

    def _is_blank(self) -> bool:
        tables = self.connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        return not tables and self.path.stat().st_size != 1  # SQLite takes one byte for none

    def _create_tables(self) -> None:
        # executescript would commit the transaction.
        statement = ""
        for line in SCHEMA.splitlines(True):
            statement += line
            if sqlite3.complete_statement(statement):
                self.connection.execute(statement)
                statement = ""
        self.connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.connection.execute(f"PRAGMA user_version = {VERSION}")

    def _foreign(self) -> CollocError:
        return CollocError(
            f"{self.path} is not a taxonomy database; give another {argument('path', flag='--db')}"
        )

    def _explained(self, error: sqlite3.Error) -> CollocError:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_NOTADB":
            return self._foreign()
        advice = {
            "SQLITE_BUSY": "another command is using it, so try again when that ends",
            "SQLITE_CORRUPT": "harvest again into a new file",
        }.get(name, "check that its folder exists, can be written to and has room")
        return CollocError(f"{self.path}: {error}; {advice}")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """All the writes inside happen, or none. An inner transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        # A writer waits for readers here, and not each time that its cache fills.
        self.connection.execute("BEGIN EXCLUSIVE" if write or self._writes else "BEGIN")
        with self.connection:
            yield

    def value(self, sql: str, *parameters: object) -> Any:
        row = self.connection.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def close(self, error: object = None) -> None:
        """If SQLite's `error` is the cause, raises it in words for users."""
        self._cleanup.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise self._explained(error) from None
