"""Puts parsed blocks back together: line numbers, documents, and the verdict on each file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from colloc_fast.common.errors import InputError, LimitError, argument
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import FIELDS, TEXT_COLUMNS, Coded, Strings
from colloc_fast.corpus.join import Joiner, Sink
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus, ReadReport
from colloc_fast.corpus.reading.blocks import Part
from colloc_fast.corpus.store import Columns
from colloc_fast.corpus.views.metadata import file_records

_FEW_FAULTS = 4
_OF_TEXT = {*TEXT_COLUMNS, *(name for name, field in FIELDS.items() if field.kind == "byte")}


class Whole(NamedTuple):
    """An input that is a corpus already: an index."""

    file: str
    corpus: Corpus
    is_last: bool = True  # a cluster reads an index in slices


class Parts(NamedTuple):
    """Whole files without a fault, parsed as one. Each has the documents from its first on."""

    files: list[str]
    firsts: list[int]
    part: Part


def merge_parts(
    parts: Iterable[Part | Whole | Parts],
    *,
    strict: bool = False,
    dedupe: bool = False,
    keep_text: bool = True,
    cite: Callable[[str], str] = str,
    sink: Sink | None = None,
) -> Corpus:
    """The corpus of these parts, which come in file order. `dedupe` needs their text.

    `cite` gives what a file is called in the names of its documents.
    """
    joiner = Joiner(omit=() if keep_text else _OF_TEXT, dedupe=dedupe, sink=sink)
    first: tuple[str, str, str] | None = None
    file = None
    for item in parts:
        part = item.part if isinstance(item, Parts) else item
        first = first or (part.file, part.corpus.unit, part.corpus.label_kind)
        _check_alike(*first, part)
        if isinstance(item, Parts):
            joiner.add(_place_all(item, joiner.document_names, cite))
            continue
        if not file:
            record = next(file_records([part.file]))
            file = _File(part.file, cite(part.file), record, joiner.document_names)
        joiner.add(file.place(part, strict) if isinstance(part, Part) else file.adopt(part.corpus))
        if part.is_last:
            file = None
    corpus = joiner.corpus()
    if first and not corpus.sentence_count:
        raise InputError(f"{first[0]}: no sentence has anything but punctuation")
    return corpus


def _check_alike(file: str, unit: str, label: str, part: Part | Whole) -> None:
    if unit != part.corpus.unit:
        raise InputError(
            f"{file} holds trees of {unit}, but {part.file} holds trees of "
            f"{part.corpus.unit}; their counts cannot be mixed, so mine them separately"
        )
    if label != part.corpus.label_kind:
        raise InputError(
            f"{file} is labelled by {label}, but {part.file} by {part.corpus.label_kind}; "
            f"name one with {argument('label')}"
        )


def with_documents(corpus: Corpus, documents: Coded, records: Strings) -> Corpus:
    columns = {name: corpus.columns.buffered(name) for name in corpus.columns}
    return replace(corpus, columns=Columns(columns | {"document": documents, "metadata": records}))


def _place_all(parts: Parts, known: StringTable, cite: Callable[[str], str]) -> Corpus:
    """What `_File.place` would give for each file, end to end."""
    corpus = parts.part.corpus
    given, comments = corpus.document_names.tolist(), corpus.strings("metadata").tolist()
    names, records, files = [""], [""], [""]  # document 0 has no sentences
    ranges = pairwise([*parts.firsts, len(given)])
    for file, record, (first, stop) in zip(
        map(cite, parts.files), file_records(parts.files), ranges, strict=True
    ):
        if stop == first + 1 and not comments[first]:  # the usual case: it is one document
            named, described = [file], [record]
        else:
            owner = _File(file, file, record, known)
            named, described = owner.describe(given[first:stop], comments[first:stop])
        names += named
        records += described
        files += [file] * len(named)
    is_taken, owners = set(known.among(Strings.of(names), len(known))), dict[str, str]()
    for at in dict.fromkeys(corpus.buffer("document").tolist()):
        if at in is_taken or owners.get(names[at], files[at]) != files[at]:
            names[at] += f" ({files[at]})"
        owners.setdefault(names[at], files[at])
    corpus = replace(corpus, reading=ReadReport((parts.part.format.name,)))
    return with_documents(
        corpus, Coded(corpus.buffer("document"), Strings.of(names)), Strings.of(records)
    )


class _File:
    """What carries over from one block of a file to the next."""

    def __init__(self, name: str, cited: str, record: str, known_documents: StringTable) -> None:
        self._name, self._cited = name, cited
        self._known, self._from_other_files = known_documents, len(known_documents)
        self._document = cited
        self._record = record
        self._comments: dict[str, str] = {}  # the metadata of the documents that have any
        self._unnamed = self._lines = self._good = self._skipped = self._stray_lines = 0
        self._unparsed = self._wordless = 0
        self._first_problem = ""

    def adopt(self, corpus: Corpus) -> Corpus:
        """Ids such as "doc1" are often reused, so no document spans two files."""
        if not (taken := self._known.among(corpus.document_names, self._from_other_files)):
            return corpus
        names = corpus.document_names.tolist()
        for at in taken:
            names[at] += f" ({self._cited})"
        documents = Coded(corpus.buffer("document"), Strings.of(names))
        return with_documents(corpus, documents, corpus.strings("metadata"))

    def place(self, part: Part, strict: bool) -> Corpus:
        cause = f"a line that is no part of {part.format.name}"
        strays = [(line, cause) for line in part.strays[:MAX_PROBLEMS]]
        problems = tuple(map(self._located, sorted(part.problems + strays)[:MAX_PROBLEMS]))
        self._first_problem = self._first_problem or "".join(map(self._located, part.problems[:1]))
        if part.foreign:
            line, format = part.foreign
            change = f"from {part.format.name} to {format.name}"
            raise InputError(
                f"{self._name}:{self._lines + line}: the file changes "
                f"{'its columns' if format.name == part.format.name else change} here; "
                "keep one format to a file"
            )
        self._lines += part.lines
        if part.fatal:
            raise LimitError(f"{self._name}:{self._lines}: {part.fatal}; split it into sentences")
        if strict and problems:
            raise InputError(
                f"{problems[0]}; mend it, or leave out {argument('strict')} to skip it"
            )
        self._good += part.good
        self._skipped += part.skipped
        self._stray_lines += len(part.strays)
        self._unparsed += part.unparsed
        self._wordless += part.wordless
        if part.is_last:
            self._judge(part.format.name)
        reading = ReadReport((part.format.name,), part.skipped, problems, 0, len(part.strays))
        return self.adopt(replace(self._named(part.corpus), reading=reading))

    def _located(self, problem: tuple[int, str]) -> str:
        return f"{self._name}:{self._lines + problem[0]}: {problem[1]}"

    def _named(self, corpus: Corpus) -> Corpus:
        described = self.describe(corpus.document_names.tolist(), corpus.strings("metadata"))
        names, records = map(Strings.of, described)
        return with_documents(corpus, Coded(corpus.buffer("document"), names), records)

    def describe(self, given: list[str], comments: Iterable[str]) -> tuple[list[str], list[str]]:
        """The full names and the metadata of a block's documents."""
        names = [self._document]
        for name in given[1:]:
            self._unnamed += not name
            names.append(name or f"{self._cited}#{self._unnamed}")
        self._document = names[-1]
        for name, record in zip(names, comments, strict=True):
            if record and record not in (known := self._comments.get(name, "")):
                self._comments[name] = known + record
        return names, [self._record + self._comments.get(name, "") for name in names]

    def _judge(self, format: str) -> None:
        if 2 * self._wordless > self._good + self._skipped:
            raise InputError(
                f"{self._name}: the words were removed from this treebank (every FORM is _); "
                "its README should say how to get them"
            )
        if 2 * self._unparsed > self._good + self._skipped:
            raise InputError(
                f"{self._name}: the file is not parsed: its heads are missing, or just count up "
                "with no relations. Run a dependency parser, such as `colloc parse`"
            )
        # So many faults have one cause, which has spoilt the other sentences unseen.
        if self._skipped > min(self._good, max(_FEW_FAULTS, self._good // 4)):
            raise InputError(
                f"{self._first_problem}; {self._skipped:,} of the file's "
                f"{self._skipped + self._good:,} sentences are bad, so the others cannot be "
                f"trusted; check that it is {format}"
            )
        if not self._good:
            raise InputError(f"{self._name}: the file holds no sentences")
        if 2 * self._stray_lines > self._lines:
            raise InputError(
                f"{self._name}: {self._stray_lines:,} of its {self._lines:,} lines are not "
                f"{format}; remove them or, if they are raw text, run `colloc parse` on them"
            )
