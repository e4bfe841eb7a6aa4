"""Tells when an index is read together with text that it holds already."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from zlib import crc32

from colloc_fast.common.errors import InputError, argument
from colloc_fast.common.lazy import np
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.reading.blocks import Part
from colloc_fast.corpus.reading.merge import Parts, Whole

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FEW_NODES = 30  # a file as short as this may equal another by chance


class Origins:
    """Watches parts on their way to `merge_parts`, to know the index that each sentence is of."""

    def __init__(self) -> None:
        self._indexes = {"": 0}  # all other inputs are one
        self._runs: list[tuple[int, int]] = []  # an index's number, and so many sentences

    def watched(self, parts: Iterable[Part | Whole | Parts]) -> Iterator[Part | Whole | Parts]:
        for item in parts:
            part = item.part if isinstance(item, Parts) else item
            self._runs.append((self.number(part), part.corpus.sentence_count))
            yield item

    def number(self, part: Part | Whole) -> int:
        index = part.file if isinstance(part, Whole) else ""
        return self._indexes.setdefault(index, len(self._indexes))

    def refuse_overlap(self, corpus: Corpus) -> None:
        if len({number for number, _ in self._runs}) > 1:
            origins = np.repeat(*np.array(self._runs).T)
            self.check(origins, *fingerprints(corpus), corpus.documents, corpus.strings("metadata"))

    def check(
        self,
        origins: NDArray[np.int64],
        trees: NDArray[np.uint64],
        sizes: NDArray[np.int64],
        documents: NDArray[np.int32],
        records: Strings,
    ) -> None:
        """It is an error if most of a source file's text is both in an index and outside it.

        Each array has a value for each sentence.
        """
        others = _other_origins(trees, origins)
        # A document's record opens with the file that was read, and its folder.
        sources: dict[tuple[str, ...], int] = {}
        openings = (tuple(record.split("\n", 2)[:2]) for record in records)
        source_of = np.array([sources.setdefault(opening, len(sources)) for opening in openings])
        files = source_of[documents]
        parts = files * len(self._indexes) + origins
        total, shared = np.bincount(parts, sizes), np.bincount(parts, sizes * (others >= 0))
        is_namesake = np.bincount(np.unique(parts) // len(self._indexes)) > 1
        is_twice = (2 * shared > total)[parts] & (others >= 0)
        is_twice &= (total[parts] > _FEW_NODES) | is_namesake[files]
        if is_twice.any():
            at = np.flatnonzero(is_twice)[-1]
            file = list(sources)[files[at]][0].removeprefix("file\t") or "some of the other input"
            index = list(self._indexes)[others[at] or origins[at]]
            raise InputError(
                f"{index}: this index holds the text of {file} already, which would count twice; "
                f"leave one of them out, or give {argument('dedupe', True)}"
            )


def fingerprints(corpus: Corpus) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
    """Each tree's hash, which is the same in any corpus, and its size."""
    labels = np.array([crc32(label.encode()) for label in corpus.vocabulary], np.uint64)
    nodes = (labels[corpus.labels] << np.uint64(24)) + (corpus.heads + 2).astype(np.uint64)
    for _ in range(2):  # mixes the bits, so that their sum tells trees apart
        nodes *= np.uint64(0x9E3779B97F4A7C15)
        nodes ^= nodes >> np.uint64(32)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(nodes)))
    return np.diff(sums[corpus.sentence_start]), np.diff(corpus.sentence_start)


def _other_origins(hashes: NDArray[np.uint64], origins: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each sentence, another origin that has the same tree, or -1."""
    _, trees = np.unique(hashes, return_inverse=True)
    lowest, highest = np.full(len(trees), origins.max()), np.zeros(len(trees), np.int64)
    np.minimum.at(lowest, trees, origins)
    np.maximum.at(highest, trees, origins)
    other = np.where(lowest[trees] == origins, highest[trees], lowest[trees])
    return np.where(other == origins, -1, other)
