"""Has workers read files piece by piece, so that no file needs to fit in one of them.

A compressed file can only be read from its start. So the worker that read a piece keeps the file
open, and is asked for the next. Any other worker gets the same piece by reading up to it, which
is what happens when a worker is lost.
"""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle, islice
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

from distributed import Future, as_completed, get_worker

from colloc_fast.cluster.connection import Cluster, ClusterError
from colloc_fast.common.errors import InputError
from colloc_fast.common.threads import ordered_map
from colloc_fast.files.inputs import Located, input_name, input_size
from colloc_fast.files.urls import is_url

Item = TypeVar("Item")
Outline = TypeVar("Outline")

RUNS_PER_THREAD = 4
LOOKUPS_AT_ONCE = 16
MAX_OPEN = 64  # cursors that a worker keeps; a stopped run leaves some behind


class File(NamedTuple):
    path: Located
    size: int | None


@dataclass(frozen=True)
class Reader(Generic[Item, Outline]):
    """What workers do with files. Both functions are pure."""

    items: Callable[[Located], Iterable[Item]]
    # Takes one item or more. Gives what stays on the cluster, and an outline for the client.
    pack: Callable[[Iterator[Item]], tuple[Any, Outline]]


def shared_files(names: Iterable[str]) -> list[File]:
    """The files as workers, whose working folders differ, can open them."""
    return list(ordered_map(_shared_file, names, LOOKUPS_AT_ONCE))


def _shared_file(name: str) -> File:
    size = input_size(name)
    if is_url(name):
        return File(Located(name, input_name(name)), size)
    if size is None:
        raise InputError(f"{input_name(name)}: workers cannot read a stream; save it as a file")
    return File(Located(os.path.join(os.getcwd(), name), input_name(name)), size)


def read_pieces(
    cluster: Cluster,
    files: list[File],
    reader: Reader[Item, Outline],
    follow: Callable[[Outline], Callable[[Any], Any]],
    run_bytes: int,
) -> Iterator[tuple[Outline, Future[Any]]]:
    """In file order, each piece's outline, and what `follow`'s function makes of the piece.

    Small files are read together, in runs of up to about `run_bytes`.
    """
    total = sum(file.size or 0 for file in files)
    size = min(run_bytes, total // (RUNS_PER_THREAD * cluster.threads))
    runs = deque(map(_Run[Outline], _grouped(files, size)))
    return _Feeder(cluster, reader, follow, runs).pieces()


def _grouped(files: list[File], most: int) -> Iterator[list[File]]:
    group: list[File] = []
    size = 0
    for file in files:
        if group and (file.size is None or size + file.size > most):
            yield group
            group, size = [], 0
        group.append(file)
        size += most if file.size is None else file.size
    yield group


class _Bookmark(NamedTuple):
    position: int = 0  # in items
    ended: bool = False
    worker: str | None = None


@dataclass
class _Run(Generic[Outline]):
    files: list[File]
    id: str = field(default_factory=lambda: uuid4().hex)
    bookmark: _Bookmark = field(default_factory=_Bookmark)
    pieces: deque[tuple[Outline, Future[Any]]] = field(default_factory=deque)


class _Feeder(Generic[Item, Outline]):
    """Keeps a few tasks for each thread under way, so reading never runs far ahead."""

    def __init__(
        self,
        cluster: Cluster,
        reader: Reader[Item, Outline],
        follow: Callable[[Outline], Callable[[Any], Any]],
        runs: deque[_Run[Outline]],
    ) -> None:
        self.cluster, self.reader, self.follow, self.runs = cluster, reader, follow, runs
        self.ready = runs.copy()
        self.reading: dict[Future[Any], tuple[_Run[Outline], Future[Any]]] = {}
        self.following: set[Future[Any]] = set()
        self.events = as_completed(loop=cluster.client.loop)
        self.turns = cycle(cluster.workers)

    def pieces(self) -> Iterator[tuple[Outline, Future[Any]]]:
        while self.runs:
            first = self.runs[0]
            self._hand_out()
            if first.pieces and first.pieces[0][1] not in self.following:
                yield first.pieces.popleft()
            elif first.bookmark.ended and not first.pieces:
                self.runs.popleft()
            elif (done := next(self.events)) in self.reading:
                self._receive(*self.reading.pop(done), *done.result())
            else:
                self.following.remove(done)

    def _hand_out(self) -> None:
        threads = self.cluster.threads
        while self.ready and len(self.reading) <= threads and len(self.following) < 2 * threads:
            run = self.ready.popleft()
            piece = self.cluster.submit(
                _read_piece,
                near=run.bookmark.worker,
                priority=1,
                run=run.id,
                files=run.files,
                reader=self.reader,
                position=run.bookmark.position,
            )
            receipt = self.cluster.submit(_receipt, piece, priority=2)
            self.reading[receipt] = run, piece
            self.events.add(receipt)

    def _receive(
        self, run: _Run[Outline], piece: Future[Any], outline: Outline, bookmark: _Bookmark
    ) -> None:
        run.bookmark = bookmark
        if not bookmark.ended:
            self.ready.appendleft(run)
        # With fewer files left than workers, pieces are dealt round. Otherwise they stay.
        is_spread = len(self.ready) + len(self.reading) >= len(self.cluster.workers)
        near = bookmark.worker if is_spread else next(self.turns)
        result = self.cluster.submit(_use_piece, piece, near=near, use=self.follow(outline))
        run.pieces.append((outline, result))
        self.following.add(result)
        self.events.add(result)


class _Cursor(Generic[Item]):
    """Items with their number, and a look ahead to tell the end."""

    def __init__(self, items: Iterator[Item]) -> None:
        self.items, self.position = items, 0
        self.ahead = list(islice(items, 1))

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        if not self.ahead:
            raise StopIteration
        [item], self.ahead = self.ahead, list(islice(self.items, 1))
        self.position += 1
        return item


_cursors: dict[str, _Cursor[Any]] = {}  # of this worker, by run


def _read_piece(
    run: str, files: list[File], reader: Reader[Item, Outline], position: int
) -> tuple[Any, Outline, _Bookmark]:
    cursor = _cursors.pop(run, None)
    if cursor is None or cursor.position > position:
        cursor = _Cursor(item for file in files for item in reader.items(_seen(file)))
    deque(islice(cursor, position - cursor.position), maxlen=0)
    payload, outline = reader.pack(cursor)
    if cursor.ahead:
        _cursors[run] = cursor
        for stale in list(_cursors)[:-MAX_OPEN]:
            _cursors.pop(stale, None)
    return payload, outline, _Bookmark(cursor.position, not cursor.ahead, get_worker().address)


def _seen(file: File) -> Located:
    size = None
    with suppress(InputError):
        if (size := input_size(file.path)) == file.size:
            return file.path
    cause = "cannot see this file" if size is None else "sees a file of another size here"
    raise ClusterError(
        f"{file.path.name}: the worker at {get_worker().address} {cause}; put it where "
        f"every worker can read it, as {input_name(file.path.place)} or by another path or URL"
    )


def _receipt(piece: tuple[Any, Outline, _Bookmark]) -> tuple[Outline, _Bookmark]:
    return piece[1:]


def _use_piece(piece: tuple[Any, object, _Bookmark], use: Callable[[Any], Any]) -> Any:
    return use(piece[0])
