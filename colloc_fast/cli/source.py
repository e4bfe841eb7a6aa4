"""The corpus that a command line names, and what is said about it afterwards."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus import concatenate, read_corpus
from colloc_fast.corpus.columns import RELABELLING
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus, LabelKind, ReadReport

if TYPE_CHECKING:
    from distributed import Client

    from colloc_fast.cluster import ShardedCorpus


@dataclass(frozen=True)
class Source:
    paths: tuple[str, ...]
    label: LabelKind | None
    dedupe: bool
    strict: bool
    encoding: str | None
    jobs: int | None
    where: tuple[str, ...] = ()
    metadata: str | None = None
    open: tuple[str, ...] = ()
    classes: str | None = None
    dedupe_near: bool = False
    model: str | None = None
    terms: str | None = None
    text_field: tuple[str, ...] = ()

    @property
    def _drops_copies(self) -> bool:
        return self.dedupe or self.dedupe_near

    @property
    def inputs(self) -> tuple[str, ...]:
        """All that is read, which no output may replace."""
        return (*self.paths, *filter(None, (self.metadata, self.classes, self.terms)))

    def read(self, *columns: str, keep_text: bool = False) -> Corpus:
        """The corpus as the options choose and label it, with these columns where it has them."""
        corpus = self._whole(columns, keep_text)
        return self._view(corpus.where(*self.where) if self.where else corpus)

    def read_split(self, *columns: str, keep_text: bool = False) -> tuple[Corpus, Corpus]:
        """What `read` gives, and the documents that --where leaves out."""
        chosen, rest = self._whole(columns, keep_text).split(*self.where)
        return self._view(chosen), self._view(rest)

    def read_on(self, client: Client, *columns: str, keep_text: bool) -> ShardedCorpus:
        from colloc_fast import cluster

        if self.where or self.metadata or self.open or self.classes or self.dedupe_near:
            raise CollocError(
                "--where, --metadata, --open, --classes and --dedupe-near do not work with "
                "--cluster; apply them with `colloc index`, and give the cluster that index"
            )
        corpus = cluster.read_corpus(client, self.paths, **self._arguments(columns, keep_text))
        _report(corpus.reading)
        return corpus

    def _whole(self, columns: tuple[str, ...], keep_text: bool) -> Corpus:
        if self.open or self.classes:
            columns += RELABELLING
        if self.where and self._drops_copies:
            columns += ("text",)
        if self.dedupe_near:
            columns += ("form",)
        corpus = read_corpus(self.paths, jobs=self.jobs, **self._arguments(columns, keep_text))
        _report(corpus.reading)
        return corpus.with_metadata(self.metadata) if self.metadata else corpus

    def _arguments(self, columns: tuple[str, ...], keep_text: bool) -> dict[str, Any]:
        return {
            "label": self.label,
            "columns": columns,
            "model": self.model,
            "terms": self.terms,
            "text_field": self.text_field,
            "encoding": self.encoding,
            "strict": self.strict,
            # A sentence that --where keeps must not be dropped for a copy that it leaves out.
            "dedupe": self._drops_copies and not self.where,
            "keep_text": keep_text,
            "progress": True,
        }

    def _view(self, corpus: Corpus) -> Corpus:
        if self.where and self._drops_copies:
            corpus = concatenate([corpus], dedupe=True)
        if self.dedupe_near:
            from colloc_fast.corpus.near import without_near_duplicates

            corpus = without_near_duplicates(corpus, progress=True)
        tags = [tag for given in self.open for tag in given.split(",")]
        return (
            corpus.relabelled(open=tags, classes=self.classes) if tags or self.classes else corpus
        )


def _report(reading: ReadReport) -> None:
    if names := reading.passed_over:
        more = len(names) - 2 * MAX_PROBLEMS
        listed = ", ".join(names[: 2 * MAX_PROBLEMS]) + (f" and {more:,} more" if more > 0 else "")
        note(f"Passed over, as no parsed corpus: {listed}")
    for problem in reading.problems:
        note(f"Skipped {problem}")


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
