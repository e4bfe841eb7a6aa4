"""From documents to one CoNLL-U file: read everything, parse what is missing, then write."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from colloc_fast.common.console import note, progress_bar
from colloc_fast.common.processes import map_in_order, process_pool
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.parse.checkpoint import Checkpoint, checkpoint_path, open_checkpoint
from colloc_fast.corpus.parse.parser import GINZA, Model, find_model, parse_batch
from colloc_fast.corpus.parse.texts import Reading
from colloc_fast.documents import TextFields
from colloc_fast.files.inputs import PathName, find_inputs, given_paths
from colloc_fast.files.outputs import check_output, is_device, open_output

# About half a second of GiNZA's work. Batches depend on the text alone, so the output does too.
BATCH_CHARACTERS = 3000
_COMPRESSIONS: dict[str, Literal["gz", "bz2", "xz", "zst"]] = {
    ".gz": "gz",
    ".bz2": "bz2",
    ".xz": "xz",
    ".zst": "zst",
}


@dataclass(frozen=True)
class ParseSummary:
    model: str
    documents: int
    sentences: int
    characters: int
    resumed_characters: int  # of those, the ones that an interrupted run had parsed


def parse_text(
    texts: PathName | Iterable[PathName],
    output: PathName | None,
    *,
    model: PathName | None = None,
    encoding: str | None = None,
    text_field: TextFields = None,
    jobs: int | None = None,
    progress: bool = False,
    executor: Executor | None = None,
) -> ParseSummary:
    """Parse files, folders and archives into CoNLL-U at `output`, or standard output for None.

    `model` is a spaCy pipeline's package or folder; without it the text must be Japanese, for
    GiNZA. After an interruption, the same call resumes. `executor` replaces the local processes,
    and `jobs` then says how many workers it has. `text_field` names the text in tables and JSON
    Lines. What is guessed or passed over is said on standard error.
    """
    given = given_paths(texts)
    files = find_inputs(given)
    target = None if output is None else Path(output)
    check_output(target, files, (".conllu", *_COMPRESSIONS))
    jobs = job_count(jobs)
    parser = find_model(os.fspath(model or GINZA))
    saved = checkpoint_path(target) if target and not is_device(target) else None
    with open_checkpoint(saved, parser.fingerprint) as checkpoint:
        # Reading first finds a bad file in seconds, not after hours of parsing those before it.
        with progress_bar("Reading", unit="char", show=progress) as advance:
            reading = Reading(checkpoint, parser.language, not model, encoding, text_field, advance)
            reading.read(files, set(given))
        for message in reading.notes():
            note(message)
        _parse_remaining(checkpoint, parser, jobs, executor, progress)
        sentences = _write(checkpoint, target)
    counts = checkpoint.characters, checkpoint.resumed_characters
    return ParseSummary(parser.name, checkpoint.documents, sentences, *counts)


def _batches(passages: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for passage in passages:
        batch.append(passage)
        size += len(passage)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _parse_remaining(
    checkpoint: Checkpoint, model: Model, jobs: int, executor: Executor | None, progress: bool
) -> None:
    if not (characters := checkpoint.unparsed_characters()):
        return
    workers = min(jobs, 1 + characters // BATCH_CHARACTERS)
    with (
        nullcontext(executor) if executor else process_pool(workers) as pool,
        progress_bar("Parsing", unit="char", total=characters, show=progress) as advance,
    ):
        parse, batches = partial(parse_batch, model), _batches(checkpoint.unparsed())
        for passages, parses in map_in_order(pool, parse, batches, 4 * jobs):
            checkpoint.save(passages, parses)
            advance(sum(map(len, passages)))


def _write(checkpoint: Checkpoint, output: Path | None) -> int:
    """Returns the number of sentences."""
    written = 0
    with ExitStack() as stack:
        stream = stack.enter_context(open_output(output))
        if compression := _COMPRESSIONS.get(output.suffix.lower() if output else ""):
            from xopen import xopen

            stream = stack.enter_context(xopen(stream, "wb", format=compression, threads=0))
        for document, (comments, sentences) in enumerate(checkpoint.parsed_documents(), 1):
            stream.write(comments.encode())
            for number, sentence in enumerate(sentences, 1):
                stream.write(f"# sent_id = {document}-{number}\n{sentence}".encode())
                written += 1
    return written
