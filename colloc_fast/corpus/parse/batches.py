"""Passages in batches, which wait in a temporary file until all the input has been checked.

A passage's own hash says whether a batch ends with it. So batches depend on the text alone, and an
edit changes only those near it: the others are still found in a checkpoint.
"""

from __future__ import annotations

import hashlib
import marshal
from typing import IO, NamedTuple
from zlib import crc32

from colloc_fast.corpus.parse.models import Model

VERSION = 3  # part of each key; raise it when the same model's output is written otherwise


class Batch(NamedTuple):
    key: bytes  # of its passages and the model
    characters: int
    place: int  # in the file


class Batches:
    def __init__(self, file: IO[bytes], model: Model) -> None:
        self.model = model
        self.all: list[Batch] = []
        self.documents = self.characters = 0
        self.fields: dict[str, None] = {}  # the other columns of tables, which go with their rows
        self._file = file
        self._digest = hashlib.sha256(f"{VERSION} {model.fingerprint} {model.terms}\0".encode())
        self._usual = model.batch_characters
        self._passages: list[str] = []
        self._openings: dict[int, str] = {}
        self._size = 0

    def add_document(self, comments: str) -> None:
        self.documents += 1
        self._openings[len(self._passages)] = comments

    def add_passage(self, text: str) -> None:
        self._passages.append(text)
        self.characters += len(text)
        self._size += len(text)
        if 2 * self._size >= self._usual and (
            crc32(text.encode()) % self._usual < 2 * len(text) or self._size >= 4 * self._usual
        ):
            self.end_batch()

    def end_batch(self) -> None:
        if self._passages:
            text, digest = "\n".join(self._passages).encode(), self._digest.copy()
            digest.update(text)
            self.all.append(Batch(digest.digest(), self._size, self._file.tell()))
            marshal.dump((text, self._openings), self._file)
            self._passages, self._openings, self._size = [], {}, 0

    def passages(self, batch: Batch) -> list[str]:
        return self._load(batch)[0].decode().split("\n")

    def openings(self, batch: Batch) -> dict[int, str]:
        """The comments of the documents that open in it, by the number of their first passage."""
        return self._load(batch)[1]

    def _load(self, batch: Batch) -> tuple[bytes, dict[int, str]]:
        self._file.seek(batch.place)
        stored: tuple[bytes, dict[int, str]] = marshal.load(self._file)
        return stored
