"""Inputs, with the options that choose and label their sentences."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from colloc_fast.common.console import first_few, note
from colloc_fast.corpus.columns import COLUMNS, RELABELLING
from colloc_fast.corpus.join import Sink, concatenate
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus, LabelKind, ReadReport
from colloc_fast.corpus.reading.read import read_corpus
from colloc_fast.files.inputs import PathName
from colloc_fast.files.rereading import Rereading


@dataclass(frozen=True)
class Source:
    paths: tuple[str, ...]
    label: LabelKind | None = None
    dedupe: bool = False
    strict: bool = False
    encoding: str | None = None
    jobs: int | None = None
    where: tuple[str, ...] = ()
    metadata: str | None = None
    open: tuple[str, ...] = ()
    classes: str | None = None
    dedupe_near: bool = False
    model: str | None = None
    terms: str | None = None
    text_field: tuple[str, ...] = ()
    progress: bool = False
    besides: tuple[PathName, ...] = ()  # the command's other files, which a folder may hold too

    def __post_init__(self) -> None:
        for name in ("where", "open", "text_field"):  # from Python, one may come by itself
            value = getattr(self, name) or ()
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))

    @property
    def has_view(self) -> bool:
        """Whether any option needs the whole corpus before it can apply."""
        return bool(self.where or self.metadata or self.open or self.classes or self.dedupe_near)

    @property
    def lasts(self) -> bool:
        """Whether it can be read again, as a pipe cannot."""
        return all(os.path.isfile(path) or os.path.isdir(path) for path in self.paths)

    @property
    def drops_copies_early(self) -> bool:
        """A sentence that --where keeps must not be dropped for a copy that it leaves out."""
        return self._drops_copies and not self.where

    @property
    def _drops_copies(self) -> bool:
        return self.dedupe or self.dedupe_near

    @property
    def inputs(self) -> tuple[str, ...]:
        """All that is read, which no output may replace."""
        files = self.metadata, self.classes, self.terms  # from Python, the terms may be a list
        return (*self.paths, *(file for file in files if isinstance(file, str | os.PathLike)))

    @property
    def named_files(self) -> list[str]:
        """What an output that is among `besides` may still not replace."""
        return [path for path in self.inputs if not os.path.isdir(path)]

    def read(self, *columns: str, keep_text: bool = False) -> Corpus:
        """The corpus as the options choose and label it, with these columns where it has them."""
        return self.view(self._whole(columns, keep_text))

    def pour(self, sink: Sink, rereading: Rereading | None = None) -> Corpus:
        """Hands over all the columns, before any `view`. Returns the documents."""
        return self._whole(COLUMNS, True, sink=sink, rereading=rereading)

    def view(self, whole: Corpus) -> Corpus:
        corpus = self._described(whole)
        return self._relabelled(corpus.where(*self.where) if self.where else corpus)

    def parser(self) -> str:
        """A digest of all that decides a parse."""
        from hashlib import sha256

        from colloc_fast.corpus.parse.models import find_model
        from colloc_fast.corpus.parse.terms import read_terms

        model = find_model(self.model, read_terms(self.terms))
        return sha256(f"{model.fingerprint} {model.terms}".encode()).hexdigest()

    def read_split(self, *columns: str, keep_text: bool = False) -> tuple[Corpus, Corpus]:
        """What `read` gives, and the documents that --where leaves out."""
        chosen, rest = self._described(self._whole(columns, keep_text)).split(*self.where)
        return self._relabelled(chosen), self._relabelled(rest)

    def _whole(self, columns: tuple[str, ...], keep_text: bool, **hooks: Any) -> Corpus:
        if self.open or self.classes:
            columns += RELABELLING
        if self.where and self._drops_copies:
            columns += ("text",)
        if self.dedupe_near:
            columns += ("form",)
        corpus = read_corpus(
            self.paths, jobs=self.jobs, **self.arguments(columns, keep_text), **hooks
        )
        self.report(corpus.reading)
        return corpus

    def _described(self, corpus: Corpus) -> Corpus:
        return corpus.with_metadata(self.metadata) if self.metadata else corpus

    def arguments(self, columns: tuple[str, ...], keep_text: bool) -> dict[str, Any]:
        return {
            "label": self.label,
            "columns": columns,
            "model": self.model,
            "terms": self.terms,
            "text_field": self.text_field,
            "encoding": self.encoding,
            "strict": self.strict,
            "dedupe": self.drops_copies_early,
            "keep_text": keep_text,
            "progress": self.progress,
            "besides": (*self.besides, *filter(None, (self.metadata, self.classes))),
        }

    def _relabelled(self, corpus: Corpus) -> Corpus:
        if self.where and self._drops_copies:
            corpus = concatenate([corpus], dedupe=True)
        if self.dedupe_near:
            from colloc_fast.corpus.near import without_near_duplicates

            corpus = without_near_duplicates(corpus, progress=self.progress)
        tags = [tag for given in self.open for tag in given.split(",")]
        return (
            corpus.relabelled(open=tags, classes=self.classes) if tags or self.classes else corpus
        )

    def report(self, reading: ReadReport) -> None:
        if not self.progress:
            return
        if names := reading.passed_over:
            note(f"Passed over, as no parsed corpus: {first_few(names, 2 * MAX_PROBLEMS)}")
        for problem in reading.problems:
            note(f"Skipped {problem}")
