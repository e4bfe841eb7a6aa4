"""Files to store: read records, extract batches of them on all cores, and write in order."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import InputError
from colloc_fast.common.inputs import PathName, find_inputs
from colloc_fast.common.threads import job_count
from taxonomy.extraction import Evidence, extract
from taxonomy.extraction.tagging import load_tagger
from taxonomy.sources.files import read_records
from taxonomy.sources.html import check_nesting
from taxonomy.sources.records import Kind, Record, parse
from taxonomy.store import Store, digest

if TYPE_CHECKING:
    from collections.abc import Generator

    from distributed import Client

Item = TypeVar("Item")

BATCH_BYTES = 1 << 19
COMMIT_SECONDS = 3.0
COMMIT_SIGHTINGS = 15_000
NAMED_PROBLEMS = 20


class Batch(NamedTuple):
    """Neighbouring records of one file."""

    id: int  # a digest of all that decides the result
    records: list[Record]


class Yield(NamedTuple):
    """What a batch gave."""

    batch: int
    file: str
    documents: int
    cue_sentences: int
    evidence: list[Evidence]
    problems: list[str]


class Known(NamedTuple):
    """A batch that an earlier run finished."""

    file: str
    documents: int


@dataclass
class HarvestReport:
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


def harvest(
    paths: PathName | Iterable[PathName],
    database: PathName = "taxonomy.db",
    *,
    encoding: str | None = None,
    spacy_model: str | None = None,
    jobs: int | None = None,
    client: Client | None = None,
    progress: bool = False,
) -> HarvestReport:
    """Add the is-a evidence in files and folders to a database.

    A file that cannot be read does not stop the others: check the report's `failures`.
    With a Dask `client`, its workers read and extract, in place of `jobs` local processes.
    """
    own_files = {os.path.realpath(database) + end for end in ("", "-wal", "-shm", "-journal")}
    files = [file for file in find_inputs(paths) if os.path.realpath(file) not in own_files]
    if not files:
        raise InputError(f"{database} is the database; name the files to add to it")
    load_tagger(spacy_model)
    report = HarvestReport()
    total = sum(map(os.path.getsize, files)) if all(map(os.path.isfile, files)) else None
    with (
        Store(database, create=True) as store,
        progress_bar("harvesting", unit="B", total=total, show=progress) as advance,
    ):
        if client is None:
            items = (
                item for file in files for item in read_file(file, encoding, spacy_model, advance)
            )
            batches = _noted((unless_finished(item, store.has_batch) for item in items), report)
            yields = _extracted(batches, spacy_model, job_count(jobs))
        else:
            from taxonomy.cluster import extract_on

            outcomes = extract_on(client, files, encoding, spacy_model, store.has_batch, advance)
            yields = _noted(outcomes, report)
        with closing(yields):
            write_yields(yields, store, report)
    return report


def read_batches(
    path: PathName,
    encoding: str | None,
    spacy_model: str | None,
    advance: Callable[[int], object] = int,
) -> Iterator[Batch]:
    """A file's records in batches, which are the same on every run."""
    records: list[Record] = []
    size = 0
    try:
        for record in read_records(path, encoding, advance):
            records.append(record)
            size += len(record.content) + 100
            if size >= BATCH_BYTES:
                yield _batch(records, spacy_model)
                records, size = [], 0
    except InputError:
        if records:  # what came before the damage is sound
            yield _batch(records, spacy_model)
        raise
    if records:
        yield _batch(records, spacy_model)


def _batch(records: list[Record], spacy_model: str | None) -> Batch:
    names = [(record.file, record.address, record.charset) for record in records]
    contents = [ascii((spacy_model, names)).encode(), *(record.content for record in records)]
    return Batch(digest(b"\0".join(contents)), records)


def extract_batch(batch: Batch, spacy_model: str | None = None) -> Yield:
    """A pure function, which any process may run."""
    evidence, problems = [], []
    documents = cue_sentences = 0
    for record in batch.records:
        try:
            if record.kind is Kind.HTML:
                check_nesting(record.content)
            document = parse(record)
        except InputError as error:
            problems.append(f"{record.file}{record.place}: {error}")
            continue
        found = extract(*document, spacy_model=spacy_model)
        documents += record.opens_document
        cue_sentences += found.cue_sentences
        if found.statements:
            evidence.append(found)
    file = batch.records[0].file
    return Yield(batch.id, file, documents, cue_sentences, evidence, problems)


def write_yields(yields: Iterable[Yield], store: Store, report: HarvestReport) -> None:
    """Store each batch whole, with the mark that it is finished."""
    waiting: list[Yield] = []
    written, deadline = report.sightings, time.monotonic() + COMMIT_SECONDS
    for result in yields:
        waiting.append(result)
        _count(result, report)
        # A commit rewrites every page that it touches, so many batches share one.
        if report.sightings - written >= COMMIT_SIGHTINGS or time.monotonic() > deadline:
            _commit(waiting, store, report)
            waiting.clear()
            written, deadline = report.sightings, time.monotonic() + COMMIT_SECONDS
    _commit(waiting, store, report)


def _commit(yields: list[Yield], store: Store, report: HarvestReport) -> None:
    with store.transaction():
        report.new_sightings += store.add(found for result in yields for found in result.evidence)
        for result in yields:
            # A batch with a problem or no cue is read again, so that each run reports it.
            if result.cue_sentences and not result.problems:
                store.finish_batch(result.batch)


def _count(result: Yield, report: HarvestReport) -> None:
    report.documents += result.documents
    report.cue_sentences += result.cue_sentences
    report.sightings += sum(len(s.matches) for found in result.evidence for s in found.statements)
    report.has_cue[result.file] = report.has_cue.get(result.file) or result.cue_sentences > 0
    report.skipped += len(result.problems)
    if result.problems:
        report.damaged.add(result.file)
    report.problems += result.problems[: NAMED_PROBLEMS - len(report.problems)]


def read_file(
    path: PathName,
    encoding: str | None,
    spacy_model: str | None,
    advance: Callable[[int], object] = int,
) -> Iterator[Batch | InputError]:
    """A file's batches and, if it is damaged, the error. That does not stop a harvest."""
    try:
        yield from read_batches(path, encoding, spacy_model, advance)
    except InputError as error:
        yield error


def unless_finished(
    item: Batch | InputError, is_finished: Callable[[int], bool]
) -> Batch | Known | InputError:
    if isinstance(item, Batch) and is_finished(item.id):
        return Known(item.records[0].file, sum(record.opens_document for record in item.records))
    return item


def _noted(
    items: Iterable[Item | Known | InputError], report: HarvestReport
) -> Generator[Item, None, None]:
    """The items that need work. The others go into the report."""
    for item in items:
        if isinstance(item, Known):
            report.known_documents += item.documents
            report.has_cue[item.file] = True
        elif isinstance(item, InputError):
            report.failures.append(str(item))
        else:
            yield item


def _extracted(
    batches: Iterator[Batch], spacy_model: str | None, jobs: int
) -> Generator[Yield, None, None]:
    """Each batch's yield, in order. Only a few are read ahead, so memory stays bounded."""
    work = partial(extract_batch, spacy_model=spacy_model)
    opening = list(islice(batches, jobs))
    batches = chain(opening, batches)
    if len(opening) < 2:
        yield from map(work, batches)
        return
    from colloc_fast.common.processes import map_in_order, process_pool

    with process_pool(len(opening)) as pool:
        yield from (result for _, result in map_in_order(pool, work, batches, 4 * jobs))
