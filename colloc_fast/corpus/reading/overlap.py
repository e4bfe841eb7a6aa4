"""Tells when an index is read together with text that it holds already."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from colloc_fast.common.errors import InputError, argument
from colloc_fast.common.lazy import np
from colloc_fast.corpus.model import Corpus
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
            index = part.file if isinstance(part, Whole) else ""
            number = self._indexes.setdefault(index, len(self._indexes))
            self._runs.append((number, part.corpus.sentence_count))
            yield item

    def refuse_overlap(self, corpus: Corpus) -> None:
        """It is an error if most of a source file's text is both in an index and outside it."""
        if len({number for number, _ in self._runs}) < 2:
            return
        origins = np.repeat(*np.array(self._runs).T)
        others = _other_origins(corpus, origins)
        # A document's record opens with the file that was read, and its folder.
        sources: dict[tuple[str, ...], int] = {}
        openings = (tuple(record.split("\n", 2)[:2]) for record in corpus.strings("metadata"))
        source_of = np.array([sources.setdefault(opening, len(sources)) for opening in openings])
        files, sizes = source_of[corpus.documents], np.diff(corpus.sentence_start)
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


def _other_origins(corpus: Corpus, origins: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each sentence, another origin that has the same tree, or -1."""
    starts = corpus.sentence_start[:-1]
    nodes = (corpus.labels.astype(np.uint64) << np.uint64(24)) + (corpus.heads + 2).astype(
        np.uint64
    )
    for _ in range(2):  # mixes the bits, so that their sum tells trees apart
        nodes *= np.uint64(0x9E3779B97F4A7C15)
        nodes ^= nodes >> np.uint64(32)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(nodes)))
    _, trees = np.unique(sums[corpus.sentence_start[1:]] - sums[starts], return_inverse=True)
    lowest, highest = np.full(len(trees), origins.max()), np.zeros(len(trees), np.int64)
    np.minimum.at(lowest, trees, origins)
    np.maximum.at(highest, trees, origins)
    other = np.where(lowest[trees] == origins, highest[trees], lowest[trees])
    return np.where(other == origins, -1, other)
