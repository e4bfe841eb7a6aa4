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

from colloc_fast.common.arrays import Integers, run_starts
from colloc_fast.corpus._ranges import ranges_holding
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import slices

_NO_PUNCTUATION = re.compile(r"[^\s。、．，.,！？!?…‥・「」『』（）()]")


class Reuse:
    """The parses of some sentences of an index."""

    def __init__(self, old: Corpus, sentences: Integers) -> None:
        self._old, self._mark = old, f"x{os.urandom(8).hex()}x"
        found = _documents(old.select(sentences))
        self._known = {_key(texts, old.unit): sentences[own] for own, texts in found}
        self._found: list[Integers] = []

    def stand_in(self, passages: list[str]) -> list[str]:
        """What is to be parsed of a document."""
        if not self._known or (own := self._known.get(_key(passages, self._old.unit))) is None:
            return passages
        self._found.append(own)
        return [f"{self._mark}{len(self._found) - 1}"]

    def expanded(self, fresh: Corpus) -> tuple[Integers, Integers]:
        """For each sentence, once the stand-ins are replaced: its fresh one, and its old or -1."""
        places, found = list[int](), list[Integers]()
        for before, part in slices(fresh) if self._found else ():
            texts = part.strings("text")
            own = ranges_holding(*texts.buffers, self._mark.encode(), False, True)
            places += (before + own).tolist()
            found += (self._found[int(text.removeprefix(self._mark))] for text in texts.take(own))
        sizes = np.zeros(fresh.sentence_count, np.int64)
        sizes[places] = list(map(len, found))
        sentences = np.repeat(np.arange(len(sizes)), np.maximum(sizes, 1))
        olds = np.full(len(sentences), -1)
        olds[sizes[sentences] > 0] = np.concatenate([olds[:0], *found])
        return sentences, olds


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
        for sentences, texts in _documents(part):
            taken.add(name := part.document_names[part.documents[sentences.start]])
            for document in known.get(name.rpartition("/")[2], ()):
                versions.setdefault(document, set()).update(map(hash, texts))
    recurring = np.zeros(len(names), np.int64)
    for sentences, texts in _documents(old):
        if new := versions.get(document := int(old.documents[sentences.start])):
            recurring[document] += sum(hash(text) in new for text in texts)
    for document, name in enumerate(names):
        while names[document] in taken:
            names[document] = (
                f"{name} (earlier)" if names[document] == name else f"{names[document]}'"
            )
    renamed = old.with_columns({"document": Coded(old.documents, Strings.of(names))})
    return renamed.select((2 * recurring <= old.frequencies("document"))[old.documents])


def _documents(corpus: Corpus) -> Iterator[tuple[slice, list[str]]]:
    """The sentences of each, by number and as text."""
    texts = (text for _, part in slices(corpus) for text in part.strings("text"))
    starts = np.flatnonzero(run_starts(corpus.documents)).tolist()
    for start, stop in pairwise([*starts, corpus.sentence_count]):
        yield slice(start, stop), list(islice(texts, stop - start))


def _key(texts: list[str], unit: str) -> bytes:
    """A Japanese passage is a sentence, but other languages' are cut by the parser.

    One of punctuation alone has no tree, and so is not in an index.
    """
    joint = "\n" if unit == "bunsetsu" else " "
    text = joint.join(filter(_NO_PUNCTUATION.search, texts))
    return blake2b(text.encode(), digest_size=16).digest()
