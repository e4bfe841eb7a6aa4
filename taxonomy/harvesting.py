"""Files to store: read them in pieces, extract those on all cores, and write in order."""

from __future__ import annotations

import os
import stat
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import InputError
from colloc_fast.common.threads import job_count
from colloc_fast.documents import TextFields
from colloc_fast.files.inputs import (
    Located,
    PathName,
    cited_names,
    find_inputs,
    given_paths,
    input_name,
)
from colloc_fast.files.urls import is_url
from taxonomy.batches import (
    End,
    Item,
    Key,
    Known,
    Options,
    Outcome,
    Piece,
    Unopened,
    Unread,
    Yield,
    extract_piece,
    named_texts,
    read_file,
    take_piece,
    without_finished,
)
from taxonomy.extraction.language import load_tagger
from taxonomy.store import Store
from taxonomy.store.database import FILE_ENDINGS
from taxonomy.store.evidence import Batch, Origin, OriginKind, document_of, place_of
from taxonomy.store.writer import Move, Replacement, Version, Writer

if TYPE_CHECKING:
    from distributed import Client

PIECE_BYTES = 1 << 19
SMALL_FILE_BYTES = 1 << 15
FILE_BYTES = 500  # what a file costs beside its content
COMMIT_SECONDS = 3.0
COMMIT_SIGHTINGS = 15_000
NAMED_PROBLEMS = 20


@dataclass
class HarvestReport:
    """What a harvest added, and which files (`failures`) and records (`problems`) it skipped."""

    documents: int = 0
    cue_sentences: int = 0
    sightings: int = 0  # of a relation in a sentence
    new_sightings: int = 0
    known_documents: int = 0  # passed over, because an earlier run finished them
    skipped: int = 0  # broken records and lines
    problems: list[str] = field(default_factory=list)  # the first of those, named
    failures: list[str] = field(default_factory=list)  # files that could not be read to the end
    has_cue: dict[str, bool] = field(default_factory=dict)  # for each file
    damaged: set[str] = field(default_factory=set)  # files with a skipped record
    replaced: list[Replacement] = field(default_factory=list)  # files that had changed
    gone: list[str] = field(default_factory=list)  # from a given folder, but they still count
    own_outputs: list[str] = field(default_factory=list)  # exports and the like, passed over
    remarks: dict[str, str] = field(default_factory=dict)  # each guess, and its first file


def harvest(
    paths: PathName | Iterable[PathName],
    database: PathName = "taxonomy.db",
    *,
    encoding: str | None = None,
    text_field: TextFields = None,
    spacy_model: str | None = None,
    jobs: int | None = None,
    client: Client | None = None,
    progress: bool = False,
) -> HarvestReport:
    """Add the is-a evidence in files and folders to a database, in place of their earlier versions.

    A file that cannot be read does not stop the others: check the report's `failures`.
    With a Dask `client`, its workers read and extract, in place of `jobs` local processes.
    """
    report = HarvestReport()
    paths = given_paths(paths)
    files = _without_database(find_inputs(paths, report.failures), database)
    options = Options(encoding, spacy_model, text_field)
    load_tagger(spacy_model)
    total = _size(files) if progress and sys.stderr.isatty() else None
    with (
        Store(database, create=True) as store,
        progress_bar("harvesting", unit="B", total=total, show=progress) as advance,
    ):
        recorder = _Recorder(store.writer, report, options, cited_names(files, paths))
        if client is None:
            items = _items(files, recorder.origins, options, advance)
            outcomes = _extracted(_pieces(items, recorder), options, job_count(jobs))
        else:
            from taxonomy.cluster import extract_on

            outcomes = extract_on(client, files, options, recorder.finished_among, advance)
        with closing(outcomes):
            recorder.write(outcomes)
        folders = filter(os.path.isdir, paths)
        report.gone = sorted({lost.place for f in folders for lost in store.writer.lost_files(f)})
    return report


def _without_database(files: list[str], database: PathName) -> list[str]:
    """Closing one of its files after reading it would also drop this process's locks on it."""
    own = {os.path.realpath(database) + end for end in FILE_ENDINGS}
    names = {os.path.basename(file) for file in own}
    others = [
        file
        for file in files
        if not (os.path.basename(file) in names or os.path.islink(file))
        or os.path.realpath(file) not in own
    ]
    if files and not others:
        raise InputError(f"{database} is the database; name the files to add to it")
    return others


def _size(files: list[str]) -> int | None:
    return sum(map(os.path.getsize, files)) if all(map(os.path.isfile, files)) else None


def _items(
    paths: list[str], origins: _Origins, options: Options, advance: Callable[[int], object]
) -> Iterator[Item]:
    for path in paths:
        file = Located(path, input_name(path))
        size = origins.enter(file)
        if size is not None and size <= SMALL_FILE_BYTES:
            advance(size)
            yield Unopened(file, size + FILE_BYTES)
        else:
            yield from read_file(file, options, advance)


def _pieces(items: Iterator[Item], recorder: _Recorder) -> Iterator[Piece]:
    while True:
        piece, keys = take_piece(items, PIECE_BYTES)
        if not piece:
            return
        finished = recorder.finished_of([item.file for item in piece if isinstance(item, Unopened)])
        yield [
            item._replace(finished=finished[item.file])
            if isinstance(item, Unopened) and item.file in finished
            else item
            for item in without_finished(piece, recorder.finished_among(keys))
        ]


def _extracted(
    pieces: Iterator[Piece], options: Options, jobs: int
) -> Generator[list[Outcome], None, None]:
    """What becomes of each piece, in order. Only a few are read ahead, so memory stays bounded."""
    work = partial(extract_piece, options=options)
    opening: list[Piece] = []
    for piece in pieces:
        if opening or any(isinstance(item, (Unread, Unopened)) for item in piece):
            opening.append(piece)
            if len(opening) == jobs:
                break
        else:  # no worker is started for what is finished
            yield work(piece)
    pieces = chain(opening, pieces)
    if len(opening) < 2:
        yield from map(work, pieces)
        return
    from colloc_fast.common.processes import map_in_order, process_pool

    with process_pool(len(opening)) as pool:
        yield from (result for _, result in map_in_order(pool, work, pieces, 4 * jobs))


class _Origins(dict[Located, Origin]):
    """What each file is to the store."""

    def __init__(self) -> None:
        self.archives: set[Path] = set()
        self._real_folder = cache(lambda folder: os.path.join(os.path.realpath(folder), ""))

    def __missing__(self, file: Located) -> Origin:
        self.enter(file)
        return self[file]

    def enter(self, file: Located) -> int | None:
        """Returns the size of a plain file on disk, which any process here can open."""
        path = file.place
        with suppress(OSError):
            if path != "-" and stat.S_ISREG((status := os.lstat(path)).st_mode):
                self[file] = Origin.at(OriginKind.FILE, place_of(path, self._real_path), file.name)
                return status.st_size
        is_file = os.path.isfile(path)
        if path == "-" or (not is_file and os.path.exists(path)):
            self[file] = Origin.at(OriginKind.STREAM, file.name)
        else:
            self[file] = Origin.at(OriginKind.FILE, place_of(path), file.name)
            if not is_file and not is_url(path):
                self.archives.update(filter(os.path.isfile, Path(path).parents))
        return None

    def _real_path(self, path: str) -> str:
        folder, name = os.path.split(path)  # many files share one
        return self._real_folder(folder) + name


class _Recorder:
    """Stores each batch whole, and drops a file's earlier version when its end is reached."""

    def __init__(
        self, store: Writer, report: HarvestReport, options: Options, cited: dict[str, str]
    ) -> None:
        self._cited = cited
        self.report = report
        self._options = options
        self._store = store
        self.origins = _Origins()
        self._batches: list[Batch] = []
        self._moves: list[Move] = []
        self._ended: dict[Origin, Version] = {}

    def finished_among(self, keys: list[Key]) -> set[Key]:
        with self._store.transaction():  # one lock for all
            return {k for k in keys if self._store.is_finished(self.origins[k.file], k.digest)}

    def finished_of(self, files: list[Located]) -> dict[Located, set[int]]:
        """The digests of the finished batches, for each file that has any."""
        found = self._store.finished_batches(self.origins[file].id for file in files)
        return {file: found[key] for file in files if (key := self.origins[file].id) in found}

    def write(self, pieces: Iterable[list[Outcome]]) -> None:
        report = self.report
        written, deadline = 0, time.monotonic() + COMMIT_SECONDS
        for outcomes in pieces:
            for outcome in outcomes:
                if isinstance(outcome, Yield):
                    self._add(outcome)
                elif isinstance(outcome, Known):
                    self._keep(outcome)
                else:
                    self._end(outcome)
            # A commit rewrites every page that it touches, so many batches share one.
            pending = report.sightings + report.known_documents - written
            if pending >= COMMIT_SIGHTINGS or time.monotonic() > deadline:
                self._commit()
                written, deadline = written + pending, time.monotonic() + COMMIT_SECONDS
        self._commit()
        for archive in sorted(self.origins.archives):
            report.replaced += self._store.drop_lost_members(archive)

    def _keep(self, known: Known) -> None:
        key = known.key
        self._moves.append(Move(self.origins[key.file], key.digest, key.places, known.numbers()))
        self.report.known_documents += known.documents
        self.report.has_cue[key.file.name] = True

    def _add(self, result: Yield) -> None:
        key, report = result.key, self.report
        origin = self.origins[key.file]
        documents = [document_of(*each, origin.scope) for each in result.evidence]
        # A batch with a problem or no cue is read again, so that each run reports it.
        finished = result.cue_sentences > 0 and not result.problems
        cited = self._cited.get(origin.name, "")
        self._batches.append(
            Batch(
                origin,
                key.digest,
                result.documents,
                documents,
                finished,
                fields=key.fields,
                cited=cited,
                places=key.places,
            )
        )
        report.documents += result.documents
        report.cue_sentences += result.cue_sentences
        report.sightings += result.sightings
        report.has_cue[origin.name] = report.has_cue.get(origin.name) or result.cue_sentences > 0
        if result.problems:
            report.skipped += len(result.problems)
            report.damaged.add(origin.name)
            report.problems += result.problems[: NAMED_PROBLEMS - len(report.problems)]

    def _end(self, end: End) -> None:
        origin, failure = self.origins[end.file], end.failure
        for remark in end.remarks:
            self.report.remarks.setdefault(remark, origin.name)
        if not (end.digests or failure or end.is_own_output):  # such as a table without rows
            self.report.has_cue.setdefault(origin.name, False)
        if end.is_own_output:
            self.report.own_outputs.append(origin.name)
        elif origin.kind is OriginKind.STREAM:
            self._commit()
            self._store.close_stream(origin, end.digests)
        else:
            if not failure or (os.path.isfile(end.file) and not os.path.getsize(end.file)):
                self._ended[origin] = Version(end.digests, end.fields)
            elif self._store.has_other_version(origin, end.digests):
                failure += "; the evidence of its earlier version stays until it can be read"
        if failure:
            self.report.failures.append(failure)

    def _commit(self) -> None:
        with self._store.transaction():
            self._store.renumber(self._moves)
            self.report.new_sightings += self._store.add_batches(self._batches)
            self.report.replaced += self._store.keep_latest(self._ended, self._read_again)
        self._batches, self._moves, self._ended = [], [], {}

    def _read_again(self, origin: Origin) -> Iterator[tuple[str, str]]:
        return named_texts(Located(origin.place, origin.name), self._options)
