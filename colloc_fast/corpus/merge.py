"""Puts parsed blocks back together: line numbers, documents, and the verdict on each file."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from colloc_fast.common.errors import InputError, LimitError
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.blocks import Part
from colloc_fast.corpus.join import Joiner
from colloc_fast.corpus.model import Corpus, Reading, Strings


class Whole(NamedTuple):
    """An input that is a corpus already: an index."""

    file: str
    corpus: Corpus
    is_last: bool = True  # a cluster reads an index in slices


def merge_parts(
    parts: Iterable[Part | Whole],
    *,
    strict: bool = False,
    dedupe: bool = False,
    keep_text: bool = False,
) -> Corpus:
    """The corpus of these parts, which come in file order. `dedupe` needs their text."""
    joiner = Joiner(keep_text=keep_text, dedupe=dedupe)
    first: tuple[str, Corpus] | None = None
    file = None
    for part in parts:
        first = first or (part.file, part.corpus.slice(0, 0))
        _check_alike(*first, part)
        file = file or _File(part.file, joiner.document_names)
        joiner.add(file.place(part, strict) if isinstance(part, Part) else file.adopt(part.corpus))
        if part.is_last:
            file = None
    corpus = joiner.corpus()
    if first and not corpus.sentence_count:
        raise InputError(f"{first[0]}: no sentence has anything but punctuation")
    return corpus


def _check_alike(file: str, corpus: Corpus, part: Part | Whole) -> None:
    if corpus.unit != part.corpus.unit:
        raise InputError(
            f"{file} holds trees of {corpus.unit}, but {part.file} holds trees of "
            f"{part.corpus.unit}; their counts cannot be mixed, so mine them separately"
        )
    if corpus.label_kind != part.corpus.label_kind:
        raise InputError(
            f"{file} is labelled by {corpus.label_kind}, but {part.file} by "
            f"{part.corpus.label_kind}; index them with the same --label"
        )


class _File:
    """What carries over from one block of a file to the next."""

    def __init__(self, name: str, known_documents: StringTable) -> None:
        self._name = name
        self._known, self._from_other_files = known_documents, len(known_documents)
        self._document = name
        self._unnamed = self._lines = self._good = self._skipped = self._stray_lines = 0
        self._first_problem = ""

    def adopt(self, corpus: Corpus) -> Corpus:
        """Ids such as "doc1" are often reused, so no document spans two files."""
        ids = self._known.find(corpus.document_names)
        taken = (ids >= 0) & (ids < self._from_other_files)
        if not taken.any():
            return corpus
        names = [corpus.document_names[at] for at in range(len(ids))]
        for at in np.flatnonzero(taken):
            names[at] += f" ({self._name})"
        return replace(corpus, document_names=Strings.of(names))

    def place(self, part: Part, strict: bool) -> Corpus:
        problems = tuple(
            f"{self._name}:{self._lines + line}: {cause}" for line, cause in part.problems
        )
        if part.foreign:
            line, format = part.foreign
            raise InputError(
                f"{self._name}:{self._lines + line}: the file changes from {part.format.name} "
                f"to {format.name} here; keep one format to a file"
            )
        self._lines += part.lines
        if part.fatal:
            raise LimitError(f"{self._name}:{self._lines}: {part.fatal}; split it into sentences")
        if strict and problems:
            raise InputError(f"{problems[0]}; mend it, or leave out --strict to skip it")
        self._first_problem = self._first_problem or "".join(problems[:1])
        self._good += part.good
        self._skipped += part.skipped
        self._stray_lines += part.stray_lines
        if part.is_last:
            self._judge(part.format.name)
        reading = Reading((part.format.name,), part.skipped, problems, 0, part.stray_lines)
        names = self._document_names(part)
        return self.adopt(replace(part.corpus, document_names=names, reading=reading))

    def _document_names(self, part: Part) -> Strings:
        marked = part.corpus.document_names
        names = [self._document]
        for at in range(1, len(marked)):
            self._unnamed += not (name := marked[at])
            names.append(name or f"{self._name}#{self._unnamed}")
        self._document = names[-1]
        return Strings.of(names)

    def _judge(self, format: str) -> None:
        if self._skipped > self._good:
            raise InputError(
                f"{self._first_problem}; {self._skipped:,} of the file's "
                f"{self._skipped + self._good:,} sentences are bad, so check that it is {format}"
            )
        if not self._good:
            raise InputError(f"{self._name}: the file holds no sentences")
        if 2 * self._stray_lines > self._lines:
            raise InputError(
                f"{self._name}: {self._stray_lines:,} of its {self._lines:,} lines are not "
                f"{format}; remove them or, if they are raw text, run `colloc parse` on them"
            )
