"""What `--add` takes from the old index: the parses of unchanged documents, and lone documents.

The inputs are read as they would be afresh, but a known document is given to the parser as one
short word, its stand-in. The old sentences then take that word's place.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import run_starts
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.join import concatenate
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Change, Overlay

SENTENCES_AT_ONCE = 1 << 15
_NO_PUNCTUATION = re.compile(r"[^\s。、．，.,！？!?…‥・「」『』（）()]")


class Reuse:
    """The parses in an index, from its sentence `first` on."""

    def __init__(self, old: Corpus, first: int) -> None:
        self._old, self._mark = old, f"x{os.urandom(8).hex()}x"
        self._known = {_key(texts, old.unit): at for at, texts in _documents(old, first)}
        self._found: list[range] = []
        self.names: list[str] = []  # that the documents found had

    def stand_in(self, passages: list[str]) -> list[str]:
        """What is to be parsed of a document."""
        if (sentences := self._known.get(_key(passages, self._old.unit))) is None:
            return passages
        self._found.append(sentences)
        self.names.append(self._old.document_names[self._old.documents[sentences.start]])
        return [f"{self._mark}{len(self._found) - 1}"]

    def spliced(self, fresh: Corpus) -> Iterator[Corpus]:
        """The corpus in parts, with the old sentences for each stand-in."""
        firsts, sizes = np.full(fresh.sentence_count, -1), np.ones(fresh.sentence_count, np.int64)
        for at, text in enumerate(_texts(fresh, 0)):
            if text.startswith(self._mark):
                sentences = self._found[int(text.removeprefix(self._mark))]
                firsts[at], sizes[at] = sentences.start, len(sentences)
        ends = np.cumsum(sizes)
        for start in range(0, ends[-1], SENTENCES_AT_ONCE):
            numbers = np.arange(start, min(start + SENTENCES_AT_ONCE, ends[-1]))
            places = np.searchsorted(ends, numbers, "right")
            olds = np.where(
                firsts[places] < 0, -1, firsts[places] + numbers - (ends - sizes)[places]
            )
            yield self._part(fresh.select(places), olds)

    def _part(self, fresh: Corpus, olds: NDArray[np.int64]) -> Corpus:
        """`olds` has the old sentence that replaces each of these, or -1."""
        if not (is_old := olds >= 0).any():
            return fresh
        part = self._old.select(olds[is_old])
        if not is_old.all():
            order = np.argsort(np.argsort(~is_old, kind="stable"))
            part = concatenate([part, fresh.select(~is_old)]).select(order)
        # An id is the document's number, which may have changed, and the sentence's.
        both = zip(fresh.strings("sentence_id"), part.strings("sentence_id"), strict=True)
        ids = [
            new if new == old else new.partition("-")[0] + old[old.find("-") :] for new, old in both
        ]
        changes: dict[str, Change] = {
            "sentence_id": lambda: Strings.of(ids),
            "document": lambda: fresh.coded("document"),
            "metadata": lambda: fresh.strings("metadata"),
        }
        return Corpus(fresh.unit, fresh.label_kind, Overlay(part.columns, changes))


def lone_documents(old: Corpus, fresh: Iterable[Corpus]) -> Corpus:
    """The old documents but for those of which `fresh` has a version, under a name of their own.

    Paths cannot tell, so a version has the document's name and most of its sentences.
    """
    names = old.document_names.tolist()
    known: dict[str, list[int]] = {}
    for document, name in enumerate(names):
        known.setdefault(name.rpartition("/")[2], []).append(document)
    versions: dict[int, set[int]] = {}
    taken: set[str] = set()
    for part in fresh:
        for sentences, texts in _documents(part, 0):
            taken.add(name := part.document_names[part.documents[sentences.start]])
            for document in known.get(name.rpartition("/")[2], ()):
                versions.setdefault(document, set()).update(map(hash, texts))
    recurring = np.zeros(len(names), np.int64)
    for sentences, texts in _documents(old, 0):
        if new := versions.get(document := int(old.documents[sentences.start])):
            recurring[document] += sum(hash(text) in new for text in texts)
    for document, name in enumerate(names):
        while names[document] in taken:
            names[document] = (
                f"{name} (earlier)" if names[document] == name else f"{names[document]}'"
            )
    renamed = old.with_columns({"document": Coded(old.documents, Strings.of(names))})
    return renamed.select((2 * recurring <= old.frequencies("document"))[old.documents])


def _texts(corpus: Corpus, first: int) -> Iterator[str]:
    for at in range(first, corpus.sentence_count, SENTENCES_AT_ONCE):
        yield from corpus.slice(at, at + SENTENCES_AT_ONCE).strings("text")


def _documents(corpus: Corpus, first: int) -> Iterator[tuple[range, list[str]]]:
    """The sentences of each, by number and as text."""
    texts = _texts(corpus, first)
    starts = (first + np.flatnonzero(run_starts(corpus.documents[first:]))).tolist()
    for start, stop in pairwise([*starts, corpus.sentence_count]):
        yield range(start, stop), list(islice(texts, stop - start))


def _key(texts: list[str], unit: str) -> bytes:
    """A Japanese passage is a sentence, but other languages' are cut by the parser.

    One of punctuation alone has no tree, and so is not in an index.
    """
    joint = "\n" if unit == "bunsetsu" else " "
    text = joint.join(filter(_NO_PUNCTUATION.search, texts))
    return blake2b(text.encode(), digest_size=16).digest()
