"""The corpus that a command line names, and what is said about it afterwards."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from colloc_fast.common.console import counted, note
from colloc_fast.corpus import read_corpus
from colloc_fast.corpus.model import Corpus, LabelKind

if TYPE_CHECKING:
    from distributed import Client

    from colloc_fast.cluster import ShardedCorpus

AnyCorpus = TypeVar("AnyCorpus", bound="Corpus | ShardedCorpus")


@dataclass(frozen=True)
class Source:
    paths: tuple[str, ...]
    label: LabelKind | None
    dedupe: bool
    strict: bool
    encoding: str | None
    jobs: int | None

    def read(self, *, keep_text: bool = False) -> Corpus:
        return self._read(partial(read_corpus, jobs=self.jobs), keep_text)

    def read_on(self, client: Client, *, keep_text: bool) -> ShardedCorpus:
        from colloc_fast import cluster

        return self._read(partial(cluster.read_corpus, client), keep_text)

    def _read(self, reader: Callable[..., AnyCorpus], keep_text: bool) -> AnyCorpus:
        corpus = reader(
            self.paths,
            label=self.label,
            encoding=self.encoding,
            strict=self.strict,
            dedupe=self.dedupe,
            keep_text=keep_text,
            progress=True,
        )
        for problem in corpus.reading.problems:
            note(f"Skipped {problem}")
        return corpus


def summarise(corpus: Corpus | ShardedCorpus, result: str, why_empty: str = "") -> None:
    """Print the one-line summary, and why the result is empty if it is."""
    reading = corpus.reading
    kind = ", ".join([*reading.formats, corpus.unit])
    parts = [f"{result} from {counted(corpus.sentence_count, 'sentence')} ({kind})"]
    for number, noun, fate in (
        (reading.skipped, "bad sentence", "skipped"),
        (reading.duplicates, "duplicate", "dropped"),
        (reading.stray_lines, "stray line", "ignored"),
    ):
        if number:
            parts.append(f"{counted(number, noun)} {fate}")
    note("; ".join(parts) + ".")
    if why_empty:
        note(f"Nothing was found: {why_empty}.")
