"""The occurrences of a large corpus's pairs, in batches that each have all of some pairs'.

They are found slice by slice, and wait in a file by narrow bands of their governors' ids. Those
follow the corpus, so a band's rare words lie together.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from colloc_fast.common.arrays import Integers, Ints
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import slices
from colloc_fast.wording.excerpts import even_batches

BANDS_PER_OCTAVE = 32  # ids fall with frequency, so each octave has about as many uses
BANDS = 32 * BANDS_PER_OCTAVE


def in_batches(
    corpus: Corpus, find: Callable[[Corpus], list[Ints]], keys: int, jobs: int, folder: Path | None
) -> Iterator[tuple[int, Ints]]:
    """Each with its relation's place, which has one at least. The file is in `folder`.

    `find` gives each relation's occurrences as lines: the governor and other `keys`, the sentence,
    and nodes.
    """
    origins = corpus.sentence_start

    def banded(placed: tuple[int, Corpus]) -> list[tuple[Ints, Integers]]:
        blocks = []
        for lines in find(placed[1]):
            lines[keys] += placed[0]
            lines[keys + 1 :] += origins[placed[0]]
            mantissas, octaves = np.frexp(lines[0] + 1)
            bands = ((octaves + 2 * mantissas - 2) * BANDS_PER_OCTAVE).astype(np.int16)
            starts = np.bincount(bands + 1, minlength=BANDS + 1).cumsum()
            blocks.append((lines.T.take(bands.argsort(kind="stable"), axis=0), starts))
        return blocks

    with TemporaryFile(dir=folder) as spool:
        places, widths = [], []  # in the file: by slice, relation and band
        for blocks in ordered_map(banded, slices(corpus), jobs):
            places.append(own := list[Integers]())
            widths = [records.shape[1] for records, _ in blocks]
            for records, starts in blocks:
                own.append(spool.tell() + 4 * records.shape[1] * starts)
                spool.write(records.reshape(-1).data)
        bounds = np.array(places)
        loads = np.diff(bounds).sum(axis=0) // (4 * np.array(widths))[:, np.newaxis]
        batches = (
            (first, stop, at) for at, load in enumerate(loads) for first, stop in even_batches(load)
        )
        for first, stop, at in sorted(batches):
            records = np.empty((loads[at, first:stop].sum(), widths[at]), np.int32)
            room = records.reshape(-1).view(np.uint8).data
            for start, end in bounds[:, at, [first, stop]].tolist():
                spool.seek(start)
                room = room[spool.readinto(room[: end - start]) :]
            yield at, records.T
