"""From documents to a stream of CoNLL-U: check all the input, then parse it batch by batch."""

from __future__ import annotations

from collections.abc import Collection, Generator, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Literal

from colloc_fast.common.console import note, progress_bar
from colloc_fast.common.processes import map_in_order, process_pool
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.parse.batches import Batch, Batches
from colloc_fast.corpus.parse.checkpoint import Checkpoint, checkpoint_path, open_checkpoint
from colloc_fast.corpus.parse.models import BUILT_IN, Parses, find_model, parse_batch
from colloc_fast.corpus.parse.terms import TermList, read_terms
from colloc_fast.corpus.parse.texts import TextReader
from colloc_fast.documents import TextFields
from colloc_fast.files.inputs import PathName, given_paths, leaving_out, survey_inputs
from colloc_fast.files.outputs import (
    check_output,
    copied_fields,
    is_device,
    naming_full_disk,
    open_output,
)
from colloc_fast.files.rereading import Rereading

BATCHES_PER_WORKER = 8  # the built-in parser does fewer in the time that a process takes to start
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
    terms: TermList = None,
    encoding: str | None = None,
    text_field: TextFields = None,
    jobs: int | None = None,
    progress: bool = False,
    executor: Executor | None = None,
) -> ParseSummary:
    """Parse files, folders and archives into CoNLL-U at `output`, or standard output for None.

    `model` is a spaCy pipeline's package or folder; without it the text must be Japanese, for the
    built-in parser. Each of `terms`, a file or a list, is kept as one word. After an interruption,
    the same call resumes. `executor` replaces the local processes, and `jobs` then says how many
    workers it has. `text_field` names the text in tables and JSON Lines. What is guessed or passed
    over is said on standard error.
    """
    given = given_paths(texts)
    files = list(leaving_out(survey_inputs(given), set(given), [terms]))
    target = None if output is None else Path(output)
    listed = [terms] if isinstance(terms, str | Path) else []
    check_output(target, [*files, *listed], (".conllu", *_COMPRESSIONS))
    parsing = Parsing(model, terms, encoding, text_field, jobs, progress, executor)
    saved = checkpoint_path(target) if target and not is_device(target) else None
    with ExitStack() as stack:
        checkpoint = stack.enter_context(open_checkpoint(saved)) if saved else None
        batches = stack.enter_context(parsing.read(files, given))
        for remark in copied_fields(batches.fields):
            note(remark)
        run = stack.enter_context(closing(Run(parsing, batches, checkpoint)))
        stream = stack.enter_context(open_output(target))
        if compression := _COMPRESSIONS.get(target.suffix.lower() if target else ""):
            from xopen import xopen

            stream = stack.enter_context(xopen(stream, "wb", format=compression, threads=0))
        for chunk in run:
            stream.write(chunk)
    return run.summary()


@dataclass(frozen=True)
class Parsing:
    """How documents are to be parsed: the arguments of `parse_text`."""

    model: PathName | None = None
    terms: TermList = None
    encoding: str | None = None
    text_field: TextFields = None
    jobs: int | None = None
    progress: bool = False
    executor: Executor | None = None
    rereading: Rereading = field(default_factory=Rereading)

    @contextmanager
    def read(self, files: list[str], given: Collection[str]) -> Iterator[Batches]:
        """Reading all first finds a bad file in seconds, not after parsing those before it."""
        model = find_model(self.model, read_terms(self.terms))
        with TemporaryFile() as spool:
            batches = Batches(spool, model)
            with (
                progress_bar("Reading", unit="char", show=self.progress) as advance,
                naming_full_disk("a temporary file"),
            ):
                reader = TextReader(
                    batches,
                    model.language,
                    not self.model,
                    self.encoding,
                    self.text_field,
                    advance,
                    self.rereading,
                )
                reader.read(files, set(given))
                batches.end_batch()
            for message in reader.notes():
                note(message)
            yield batches


class Numbering:
    """Puts documents' comments and sentences' ids among the parses of one batch after another."""

    def __init__(self) -> None:
        self.sentences = self._document = self._number = 0

    def joined(self, openings: dict[int, str], parses: Parses) -> bytes:
        document, number, pieces = self._document, self._number, []
        for passage, sentences in enumerate(parses):
            if passage in openings:
                document, number = document + 1, 0
                pieces.append(openings[passage].encode())
            for sentence in sentences:
                number += 1
                pieces += b"# sent_id = %d-%d\n" % (document, number), sentence
        self._document, self._number = document, number
        self.sentences += sum(map(len, parses))
        return b"".join(pieces)


class Run:
    """Iterates over the CoNLL-U of each batch, in the order of the input."""

    def __init__(
        self, parsing: Parsing, batches: Batches, checkpoint: Checkpoint | None = None
    ) -> None:
        self._batches, self._checkpoint, self._numbering = batches, checkpoint, Numbering()
        self._kept = checkpoint.keys() if checkpoint else set()
        missing = [batch for batch in batches.all if batch.key not in self._kept]
        self._unparsed = sum(batch.characters for batch in missing)
        self._parses = self._parse(
            missing, job_count(parsing.jobs), parsing.executor, parsing.progress
        )

    def __iter__(self) -> Iterator[bytes]:
        for batch in self._batches.all:
            yield self._numbering.joined(self._batches.openings(batch), self._parses_of(batch))

    def close(self) -> None:
        self._parses.close()

    def summary(self) -> ParseSummary:
        batches = self._batches
        counts = self._numbering.sentences, batches.characters, batches.characters - self._unparsed
        return ParseSummary(batches.model.name, batches.documents, *counts)

    def _parses_of(self, batch: Batch) -> Parses:
        if self._checkpoint and batch.key in self._kept:
            return self._checkpoint.load(batch.key)
        parses = next(self._parses)
        if self._checkpoint:
            self._checkpoint.save(batch.key, parses)
        return parses

    def _parse(
        self, missing: list[Batch], jobs: int, executor: Executor | None, progress: bool
    ) -> Generator[Parses, None, None]:
        model = self._batches.model
        parse, texts = partial(parse_batch, model), map(self._batches.passages, missing)
        is_built_in = model.name == BUILT_IN
        workers = min(jobs, len(missing) // (BATCHES_PER_WORKER if is_built_in else 1))
        # spaCy needs a process even alone, in which its sums can be held to one thread.
        is_inline = is_built_in and workers < 2
        with (
            nullcontext(executor) if executor or is_inline else process_pool(workers) as pool,
            progress_bar("Parsing", unit="char", total=self._unparsed, show=progress) as advance,
        ):
            if pool:
                results = (parses for _, parses in map_in_order(pool, parse, texts, 4 * jobs))
            for batch, parses in zip(missing, results if pool else map(parse, texts), strict=True):
                advance(batch.characters)
                yield parses
