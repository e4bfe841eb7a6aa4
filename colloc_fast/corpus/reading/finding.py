"""Sorts the inputs into parsed corpora, documents to parse, and what a folder holds besides."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from colloc_fast.common.errors import InputError
from colloc_fast.corpus.index import MAGIC
from colloc_fast.corpus.model import ReadReport
from colloc_fast.corpus.reading.formats import is_parsed
from colloc_fast.files.inputs import (
    Glance,
    Inputs,
    Peeked,
    input_name,
    input_size,
    leaving_out,
    read_chunks,
    survey_inputs,
)
from colloc_fast.files.urls import is_url

DOCUMENTS = "documents"  # among a report's formats
_CORPUS = re.compile(r"\.(conll\w*|cupt|cabocha|knp|trees|colloc)(\.\w+)?$")
# What a treebank comes with.
_NO_CORPUS = re.compile(
    r"(^|/)(readme|licen[cs]e|copying|contributing|changelog|citation)([-_.][^/]*)?$"
    r"|/not-to-release/|\.(md|xml|log|html|pdf|json|ya?ml|py|pl|sh|bib)$",
    re.IGNORECASE,
)


class Found(NamedTuple):
    corpora: Inputs
    documents: list[str]
    passed_over: tuple[str, ...]  # by name

    def reported(self, reading: ReadReport) -> ReadReport:
        """The documents were read last, as CoNLL-U that the user never saw."""
        formats = reading.formats
        if self.documents:
            is_theirs = formats[-1:] == ("CoNLL-U",) and (len(formats) > 1 or not self.corpora)
            formats = (*formats[: len(formats) - is_theirs], DOCUMENTS)
        return reading._replace(formats=formats, passed_over=self.passed_over)


def find_corpora(given: list[str], besides: Iterable[object]) -> Found:
    """A folder holds documents unless it holds a parsed corpus, which they may be the text of."""
    found = leaving_out(survey_inputs(given), named := set(given), besides)
    folders = [path.removesuffix("/") + "/" for path in given if path not in found]
    groups: dict[str, list[str]] = {}
    for file in found:
        folder = "" if file in named else next(filter(file.startswith, folders), "")
        groups.setdefault(folder or file, []).append(file)
    corpora: Inputs = {}
    documents, passed_over = [], []
    for folder, files in groups.items():
        if folder in found:
            files = kept = [_rereadable(folder, found[folder])]
        else:
            kept = [file for file in files if not _is_no_corpus(file, folder, found)]
        if any(_holds_parses(file, found[file]) for file in kept):
            inside = {file: found[file] for file in kept}
            if 0 < len(indexes := indexes_among(inside)) < len(inside):
                raise InputError(
                    f"{indexes[0]}: this index lies among other inputs, which it may count a "
                    "second time; name the index alone, or move it out of the folder"
                )
            corpora |= inside
            passed_over += [input_name(file) for file in files if file not in inside]
        else:
            documents += files
    return Found(corpora, documents, tuple(passed_over))


def joint_name(documents: list[str]) -> str:
    """Documents are read as one file, which has the name and so the folder of the topmost."""
    return min(map(input_name, documents), key=lambda name: name.count("/"), default="")


def indexes_among(files: Inputs) -> list[str]:
    return [file for file, glance in files.items() if glance and glance.magic.startswith(MAGIC)]


def stored_size(file: str, glance: Glance | None) -> int | None:
    return glance.size if glance else input_size(file)


def _is_no_corpus(file: str, folder: str, found: Inputs) -> bool:
    """A treebank's papers, the raw text beside a parsed file, or an empty file."""
    below = "/" + file.removeprefix(folder)
    is_raw = file.endswith(".txt") and file.removesuffix("txt") + "conllu" in found
    is_corpus = _CORPUS.search(below) and "/not-to-release/" not in below
    if is_raw or (not is_corpus and _NO_CORPUS.search(below)):
        return True
    return not is_url(file) and stored_size(file, found[file]) == 0


def _rereadable(file: str, glance: Glance | None) -> str:
    is_stream = not (glance or is_url(file)) and input_size(file) is None
    return Peeked(file) if is_stream else file


def _holds_parses(file: str, glance: Glance | None) -> bool:
    """A file with a corpus's name counts, so that any damage to it is reported."""
    if _CORPUS.search(file) or (glance and glance.magic.startswith(MAGIC)):
        return True
    if isinstance(file, Peeked):
        head = file.head
    else:
        with closing(read_chunks(file)) as chunks:
            head = next(chunks, b"")
    return head.startswith(MAGIC) or is_parsed(head)
