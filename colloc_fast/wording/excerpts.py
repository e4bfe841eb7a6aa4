"""Work on rows' uses, on all cores and with no more than an excerpt of an index in memory."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Integers
from colloc_fast.common.cache import cached_property
from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.columns import FIELDS, Coded, Column
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import own_tags
from colloc_fast.corpus.slicing import gathered, is_one_slice
from colloc_fast.corpus.store import Change, Columns, Overlay
from colloc_fast.wording.uses import Uses

MOST_NODES = 1 << 24  # of an excerpt, which takes 30 bytes for each
BATCH_USES = 1 << 16  # so few that the work on them stays in the processor's cache
WORDING = ("form", "lemma", "class", "span_start", "span_end", "upos", "rel", "tag")
_NARROW = {
    "span_start": "i2",
    "span_end": "i2",
    "upos": "u1",
    "rel": "u1",
    "tag": "u1",
}  # if they fit

Given = TypeVar("Given")
Result = TypeVar("Result")


class Excerpts:
    """If work `needs_most` of the sentences, they are read once for all of it, where they fit."""

    def __init__(self, corpus: Corpus, jobs: int, needs_most: bool = True) -> None:
        self.corpus, self.jobs = corpus, jobs
        self._is_whole = "index" not in corpus.reading.formats or (
            needs_most and corpus.node_count <= MOST_NODES
        )

    @cached_property
    def whole(self) -> Corpus:
        """The corpus, in memory if it fits."""
        return in_memory(self.corpus, self.jobs) if self._is_whole else self.corpus

    def map(
        self, work: Callable[[Corpus, Uses, Given], Result], batches: Iterable[tuple[Uses, Given]]
    ) -> Iterator[Result]:
        """`work` gets an excerpt, and a batch's uses as they are numbered there.

        Batches that share sentences should come together.
        """
        if self._is_whole:
            whole = self.whole
            yield from ordered_map(lambda batch: work(whole, *batch), batches, self.jobs)
            return
        waiting, sizes = [], np.diff(self.corpus.sentence_start).astype(np.int32)
        is_used = np.zeros(len(sizes), bool)
        for batch in batches:
            waiting.append(batch)
            is_used[batch[0].sentences] = True
            if sizes.sum(where=is_used) > MOST_NODES:
                yield from self._on_excerpt(np.flatnonzero(is_used), work, waiting)
                waiting, is_used[:] = [], False
        if waiting:
            yield from self._on_excerpt(np.flatnonzero(is_used), work, waiting)

    def _on_excerpt(
        self,
        sentences: Integers,
        work: Callable[[Corpus, Uses, Given], Result],
        batches: list[tuple[Uses, Given]],
    ) -> Iterator[Result]:
        part = in_memory(self.corpus.select(sentences), self.jobs)
        shifts = part.sentence_start[:-1] - self.corpus.sentence_start[sentences]
        places = np.empty(self.corpus.sentence_count, np.int32)
        places[sentences] = np.arange(len(sentences))

        def moved(batch: tuple[Uses, Given]) -> Result:
            (rows, _, tops, nodes), own = batch[0], places[batch[0].sentences]
            shift = shifts[own]
            return work(part, Uses.of(rows, own, tops + shift, nodes + shift[:, None]), batch[1])

        return ordered_map(moved, batches, self.jobs)


def even_batches(loads: Integers) -> list[tuple[int, int]]:
    """One or more ranges of some items, of about BATCH_USES each."""
    before = (np.cumsum(loads) - loads) // BATCH_USES
    return list(pairwise([0, *(np.flatnonzero(np.diff(before)) + 1).tolist(), len(loads)]))


def in_memory(corpus: Corpus, jobs: int, wanted: Collection[str] = WORDING) -> Corpus:
    """An index's trees, text and these columns of nodes, in a copy that leaves none loaded."""
    if "index" not in corpus.reading.formats or is_one_slice(corpus):
        return corpus
    names = [n for n in corpus.columns if n in (*wanted, corpus.label_kind, "head", "is_content")]
    values = {name: corpus.values(name) for name in names if FIELDS[name].kind == "coded"}
    if "tag" in wanted and corpus.has("token_xpos", "first_token"):
        names.append("tag")
        values["tag"] = corpus.values("token_xpos")

    def read(part: Corpus) -> list[NDArray[Any]]:
        arrays = []
        for name in names:
            if name in corpus.columns:
                cells = part.buffer(name)
            else:
                sentences = np.repeat(np.arange(part.sentence_count), np.diff(part.sentence_start))
                cells = own_tags(part, sentences, np.arange(part.node_count)).ids
            dtype = _NARROW.get(name, cells.dtype)
            arrays.append(
                cells.astype(dtype, copy=False) if cells.max() <= np.iinfo(dtype).max else cells
            )
        return arrays

    columns: dict[str, Column] = {
        name: Coded(cells, values[name]) if name in values else cells
        for name, cells in zip(names, gathered(corpus, read, corpus.node_count, jobs), strict=True)
    }
    own = corpus.slice(0, corpus.sentence_count).columns  # which goes with the copy
    columns |= {name: corpus.columns[name] for name in ("sentence_start", "document", "metadata")}
    texts = (name for name in ("text", "sentence_id") if name in own)
    later: dict[str, Change] = {name: partial(own.__getitem__, name) for name in texts}
    return Corpus(corpus.unit, corpus.label_kind, Overlay(Columns(columns), later))
