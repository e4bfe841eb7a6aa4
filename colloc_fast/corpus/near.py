"""Near duplicates: sentences made almost wholly of runs of words that earlier ones have."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.console import progress_bar
from colloc_fast.corpus._runs import SeenRuns
from colloc_fast.corpus.model import Corpus

RUN = 7  # nodes
SHARE = 0.8
_BATCH = 100_000  # sentences


def near_duplicates(corpus: Corpus, progress: bool = False) -> NDArray[np.bool_]:
    """Which sentences have SHARE of their nodes in runs of RUN forms that came before."""
    forms = corpus.coded("form").ids if corpus.has("form") else corpus.labels
    start, total = corpus.sentence_start, corpus.sentence_count
    lengths = np.diff(start)
    seen = SeenRuns(RUN, int(np.maximum(lengths - RUN + 1, 0).sum()))
    covered = np.empty(total, np.int32)
    with progress_bar("Comparing", unit="sentence", total=total, show=progress) as advance:
        for first in range(0, total, _BATCH):
            batch = covered[first : first + _BATCH]
            seen.cover(forms, start[first : first + len(batch) + 1], batch)
            advance(len(batch))
    return covered >= SHARE * lengths


def without_near_duplicates(corpus: Corpus, progress: bool = False) -> Corpus:
    repeats = near_duplicates(corpus, progress)
    reading = corpus.reading._replace(duplicates=corpus.reading.duplicates + int(repeats.sum()))
    return replace(corpus.select(~repeats), reading=reading)
