"""The parts of speech in uses: for ranking, and for `--shape`."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import Flags, has
from colloc_fast.corpus.slicing import gathered
from colloc_fast.wording.spread import MARKED_TAGS
from colloc_fast.wording.uses import Uses


def marks_of(corpus: Corpus, jobs: int) -> NDArray[np.uint8]:
    """For each node, a bit if it has one of the MARKED_TAGS."""
    if not corpus.has("upos"):
        return np.zeros(corpus.node_count, np.uint8)

    def marked(part: Corpus) -> list[NDArray[np.uint8]]:
        ids, tags = part.coded("upos")
        marks = np.zeros(len(ids), np.uint8)
        for bit, tag in enumerate(MARKED_TAGS):  # comparing is several times as fast as looking up
            marks |= (ids == tags.find(tag)).view(np.uint8) * np.uint8(1 << bit)
        return [marks]

    return gathered(corpus, marked, corpus.node_count, jobs)[0]


def have_shape(corpus: Corpus, uses: Uses, tags: list[str]) -> Flags:
    """Whose content words have just these tags, in any order. ADP and the like count if named."""
    if not corpus.has("upos"):
        raise CollocError(f"{argument('shape')} needs parts of speech, and this corpus has none")
    counted = (corpus.is_content[uses.nodes] != 0) | has(corpus, "upos", tags, uses.nodes)
    fits: Flags = counted.sum(axis=1) == len(tags)
    for tag in set(tags):
        fits &= has(corpus, "upos", (tag,), uses.nodes).sum(axis=1) == tags.count(tag)
    return fits
