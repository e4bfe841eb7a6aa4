"""Where the uses of a query fall: in which documents, and how far into each."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, number, run_starts
from colloc_fast.corpus.model import Corpus
from colloc_fast.results.frames import Table
from colloc_fast.search.concordance import Concordance


class Dispersion(NamedTuple):
    """How often a query is used in one document, and where in it."""

    document: str
    uses: int
    per_million: float  # of the document's nodes
    document_number: int
    parts: list[int]  # those of its equal parts, from 0, in which a sentence with a use begins


def dispersion(lines: Concordance, parts: int = 200) -> Table[Dispersion]:
    """A row for each document that has a line, those with the most first."""
    corpus, sentences = lines.corpus, lines.uses[:, 0]
    sizes, depths = corpus.cached(_depths)
    documents = corpus.documents[sentences]
    places = depths[sentences].astype(np.int64) * parts // sizes[documents]
    distinct = number(documents, places)[1]
    opens = np.flatnonzero(run_starts(documents[distinct]))
    found = documents[distinct[opens]]
    uses, listed = np.bincount(documents)[found], places[distinct].tolist()
    rows = map(
        Dispersion,
        corpus.document_names.take(found).tolist(),
        uses.tolist(),
        (uses * 1e6 / sizes[found]).tolist(),
        found.tolist(),
        (listed[first:stop] for first, stop in pairwise([*opens.tolist(), len(listed)])),
    )
    ranked = sorted(rows, key=lambda row: (-row.uses, row.document))
    return Table(ranked, Dispersion._fields[:3], lines.why_empty)


def _depths(corpus: Corpus) -> tuple[Integers, Integers]:
    """The nodes of each document, and those of its own that come before each sentence."""
    lengths = np.diff(corpus.sentence_start)
    sizes = np.bincount(corpus.documents, lengths).astype(np.int64)
    # A document's sentences need not be next to each other.
    order = corpus.documents.argsort(kind="stable")
    before = np.empty_like(lengths)
    before[order] = np.cumsum(lengths[order]) - lengths[order]
    return sizes, (before - (np.cumsum(sizes) - sizes)[corpus.documents]).astype(np.int32)
