"""The collocations of a corpus: the whole path from trees to ranked rows."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.occurrences import locate
from colloc_fast.mining.planting import Alphabet, prune
from colloc_fast.mining.selection import Selection, select, survey
from colloc_fast.mining.settings import Settings
from colloc_fast.report._listing import Printer
from colloc_fast.report.wording import Wording, find_wordings

DEFAULTS = Settings()


class Collocation(NamedTuple):
    text: str
    count: int  # type: ignore[assignment]  # hides tuple.count
    assoc: float
    size: int
    pattern: str
    documents: int
    log_dice: float
    log_likelihood: float


class Collocations(list[Collocation]):
    """Best first. If there are none, `why_empty` says what to change."""

    def __init__(self, rows: Iterable[Collocation] = (), why_empty: str = "") -> None:
        super().__init__(rows)
        self.why_empty = why_empty


def mine(
    corpus: Corpus,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: bool = False,
) -> Collocations:
    """The corpus's collocations. The result does not depend on `jobs`, the number of threads."""
    jobs = job_count(jobs)
    alphabet, forest = prune(corpus, settings, jobs)
    surveyor = partial(survey, forest, settings=settings, jobs=jobs, progress=progress)
    selection = select(surveyor, corpus.edge_count, settings, jobs)
    del forest, surveyor  # finding the wordings takes a forest of its own
    occurrences = locate(
        corpus, alphabet, selection.patterns, ordered=settings.ordered, jobs=jobs, progress=progress
    )
    wordings = find_wordings(corpus, occurrences, jobs)
    content = content_ranks(corpus, alphabet) if settings.select == "core" else None
    return rank(selection, wordings, alphabet, content, settings)


def content_ranks(corpus: Corpus, alphabet: Alphabet) -> NDArray[np.bool_]:
    """For each rank, whether more than half of its label's nodes are content nodes."""
    size = len(corpus.vocabulary)
    nodes = np.bincount(corpus.labels, minlength=size)
    content = np.bincount(corpus.labels[corpus.is_content != 0], minlength=size)
    return (2 * content > nodes)[alphabet.labels]


def rank(
    selection: Selection,
    wordings: dict[int, Wording],
    alphabet: Alphabet,
    content: NDArray[np.bool_] | None,
    settings: Settings,
) -> Collocations:
    """Apply the filters that come after judging, and sort."""
    patterns, sizes = Printer(alphabet).texts(selection.patterns), selection.patterns.sizes()
    commonest = [wordings[id].spellings[0] for id in range(len(patterns))]
    documents = [wordings[id].documents for id in range(len(patterns))]
    gapped = np.array([spelling.gapped for spelling in commonest], bool)
    keep = np.ones(len(patterns), bool)
    why_empty = ""
    filters = [
        (
            keep,
            "no frequent pattern of that size passes the tests; "
            "lower --min-count, --margin or --min-size"
            if selection.any_frequent
            else f"no two linked nodes occur {settings.min_count} times; lower --min-count",
        ),
        (
            keep if content is None else _has_content(selection, content, gapped),
            "none has enough content words; lower --min-count or use --select paper",
        ),
        (gapped | (not settings.gapped), "none has a gap; lower --min-count or drop --gapped"),
        (
            np.array(documents) >= settings.min_docs,
            f"none is in {settings.min_docs} documents; lower --min-docs",
        ),
    ]
    for passes, reason in filters:
        keep = keep & passes
        if not keep.any():
            why_empty = why_empty or reason
    assoc, log_dice, log_likelihood = selection.scores.T.tolist()
    rows = map(
        Collocation,
        (spelling.text for spelling in commonest),
        selection.counts.tolist(),
        assoc,
        sizes.tolist(),
        patterns,
        documents,
        log_dice,
        log_likelihood,
    )
    result = Collocations((row for row, kept in zip(rows, keep, strict=True) if kept), why_empty)
    score = attrgetter(settings.sort)
    # Scores that differ only by rounding are ties.
    result.sort(key=lambda row: (-round(score(row), 9), -row.count, row.text, row.pattern))
    return result


def _has_content(
    selection: Selection, content: NDArray[np.bool_], gapped: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Two content nodes, or one in a gapped pattern of three nodes or more."""
    depths, ranks = selection.patterns.items().T
    owners = np.cumsum(depths == 0) - 1
    found = np.bincount(owners[content[ranks]], minlength=len(gapped))
    enough: NDArray[np.bool_] = found >= np.where(gapped & (selection.patterns.sizes() >= 3), 1, 2)
    return enough
