"""From text files to one CoNLL-U file: read everything, parse what is missing, then write."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Literal

from colloc_fast.common.console import printable, progress_bar
from colloc_fast.common.errors import InputError
from colloc_fast.common.inputs import PathName, find_inputs, input_name
from colloc_fast.common.outputs import check_output, is_device, open_output
from colloc_fast.common.processes import map_in_order, process_pool
from colloc_fast.common.threads import job_count
from colloc_fast.parsing.checkpoint import Checkpoint, checkpoint_path, open_checkpoint
from colloc_fast.parsing.parser import GINZA, Model, find_model, parse_batch
from colloc_fast.parsing.texts import Script, read_passages

# About a second of GiNZA's work. Batches depend on the text alone, so the output does too.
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
    jobs: int | None = None,
    progress: bool = False,
    executor: Executor | None = None,
) -> ParseSummary:
    """Parse text files and folders into CoNLL-U at `output`, or on standard output for None.

    `model` is a spaCy pipeline's package or folder; without it the text must be Japanese, for
    GiNZA. After an interruption, the same call resumes. `executor` replaces the local processes,
    and `jobs` then says how many workers it has.
    """
    files = find_inputs(texts)
    target = None if output is None else Path(output)
    check_output(target, files, (".conllu", *_COMPRESSIONS))
    jobs = job_count(jobs)
    parser = find_model(os.fspath(model or GINZA))
    saved = checkpoint_path(target) if target and not is_device(target) else None
    with open_checkpoint(saved, parser.fingerprint) as checkpoint:
        # Reading first finds a bad file in seconds, not after hours of parsing those before it.
        characters = 0
        with progress_bar("Reading", unit="char", show=progress) as advance:
            for document, file in enumerate(files):
                passages = read_passages(file, parser.language, encoding)
                for batch in _batches(_checked(passages, file, must_be_japanese=not model)):
                    checkpoint.add_batch(document, batch)
                    characters += sum(map(len, batch))
                    advance(sum(map(len, batch)))
        parsed = _parse_remaining(checkpoint, parser, jobs, executor, progress)
        sentences = _write(checkpoint, _document_names(files), target)
    return ParseSummary(parser.name, len(files), sentences, characters, characters - parsed)


def _checked(passages: Iterable[str], file: str, *, must_be_japanese: bool) -> Iterator[str]:
    script = Script()
    is_empty = True
    for passage in passages:
        script.add(passage)
        is_empty = False
        yield passage
    if is_empty:
        raise InputError(f"{input_name(file)}: the file is empty; leave it out")
    if must_be_japanese and script.is_foreign():
        raise InputError(
            f"{input_name(file)}: this is not Japanese; leave it out, or name a spaCy pipeline "
            f"for its language, as in --model en_core_web_sm (--model {GINZA} parses it anyway)"
        )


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
) -> int:
    """Returns the number of characters that were left to parse."""
    batches, characters = checkpoint.remaining()
    if not batches:
        return 0
    with (
        nullcontext(executor) if executor else process_pool(min(jobs, batches)) as pool,
        progress_bar("Parsing", unit="char", total=characters, show=progress) as advance,
    ):
        parse = partial(parse_batch, model)
        for passages, sentences in map_in_order(pool, parse, checkpoint.unparsed(), 4 * jobs):
            checkpoint.save(passages, sentences)
            advance(sum(map(len, passages)))
    return characters


def _document_names(files: list[str]) -> list[str]:
    """Paths from the folder that holds all the files, so that a corpus can be passed on."""
    files = list(map(input_name, files))
    folder = os.path.commonpath([os.path.dirname(os.path.abspath(file)) for file in files])
    return [printable(Path(os.path.relpath(file, folder)).as_posix()) for file in files]


def _write(checkpoint: Checkpoint, names: list[str], output: Path | None) -> int:
    """Returns the number of sentences."""
    written = 0
    with ExitStack() as stack:
        stream = stack.enter_context(open_output(output))
        if compression := _COMPRESSIONS.get(output.suffix.lower() if output else ""):
            from xopen import xopen

            stream = stack.enter_context(xopen(stream, "wb", format=compression, threads=0))
        for document, rows in groupby(checkpoint.sentences(), key=lambda row: row[0]):
            stream.write(f"# newdoc id = {names[document]}\n".encode())
            for number, (_, sentence) in enumerate(rows, 1):
                stream.write(f"# sent_id = {document + 1}-{number}\n{sentence}".encode())
                written += 1
    return written
