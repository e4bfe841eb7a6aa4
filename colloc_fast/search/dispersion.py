"""Where the uses of a query fall: in which documents, and how far into each."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import number, run_starts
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
    lengths = np.diff(corpus.sentence_start)
    sizes = np.bincount(corpus.documents, lengths).astype(np.int64)
    # A document's sentences need not be next to each other.
    order = corpus.documents.argsort(kind="stable")
    before = np.empty_like(lengths)
    before[order] = np.cumsum(lengths[order]) - lengths[order]
    documents = corpus.documents[sentences]
    depths = before[sentences] - (np.cumsum(sizes) - sizes)[documents]
    places = depths * parts // sizes[documents]
    distinct = number(documents, places)[1]
    opens = np.flatnonzero(run_starts(documents[distinct]))
    found = documents[distinct[opens]]
    uses = np.bincount(documents)[found]
    rows = map(
        Dispersion,
        corpus.document_names.take(found).tolist(),
        uses.tolist(),
        (uses * 1e6 / sizes[found]).tolist(),
        found.tolist(),
        (piece.tolist() for piece in np.split(places[distinct], opens[1:])),
    )
    ranked = sorted(rows, key=lambda row: (-row.uses, row.document))
    return Table(ranked, Dispersion._fields[:3], lines.why_empty)
