"""The collocations of a corpus: the whole path from trees to ranked rows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.errors import CollocError
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.matching.occurrences import locate
from colloc_fast.matching.wording import Wordings, find_wordings
from colloc_fast.mining._listing import Printer
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.core import LabelCounts, count_labels
from colloc_fast.mining.forest import Alphabet, prune
from colloc_fast.mining.selection import Selection, count_patterns, select
from colloc_fast.mining.settings import SCORES, Settings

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


@dataclass(frozen=True, eq=False)
class Usage:
    """All that `rank` needs from a corpus. Those of shards that share no document add up."""

    wordings: Wordings
    label_counts: LabelCounts | None  # for the core selection

    def __add__(self, other: Usage) -> Usage:
        label_counts = (
            self.label_counts and other.label_counts and self.label_counts + other.label_counts
        )
        return Usage(self.wordings + other.wordings, label_counts)


def mine(
    corpus: Corpus,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: bool = False,
) -> Collocations:
    """The corpus's collocations. The result does not depend on `jobs`, the number of threads."""
    settings, jobs = settings.over(DEFAULTS), job_count(jobs)
    alphabet, selection = select_patterns(corpus, settings, jobs, progress)
    usage = count_wordings(corpus, alphabet, selection.patterns, settings, jobs, progress)
    return rank(selection, usage, alphabet, settings)


def select_patterns(
    corpus: Corpus, settings: Settings, jobs: int, progress: bool = False
) -> tuple[Alphabet, Selection]:
    """The closed and maximal patterns."""
    alphabet, forest = prune(corpus, settings, jobs)
    count_subset = partial(count_patterns, forest, settings=settings, jobs=jobs, progress=progress)
    return alphabet, select(count_subset, corpus.edge_count, settings, jobs)


def count_wordings(
    corpus: Corpus,
    alphabet: Alphabet,
    patterns: PatternSet,
    settings: Settings,
    jobs: int,
    progress: bool = False,
) -> Usage:
    """How a corpus, or a shard of one, uses these patterns."""
    label_counts, as_written = None, False
    if settings.select == "core":
        label_counts, as_written = count_labels(corpus, alphabet, patterns), _is_quoted(corpus)
    occurrences = locate(
        corpus, alphabet, patterns, ordered=settings.ordered, jobs=jobs, progress=progress
    )
    wordings = find_wordings(corpus, occurrences, len(patterns), jobs, as_written=as_written)
    return Usage(wordings, label_counts)


def _is_quoted(corpus: Corpus) -> bool:
    """Whether core wordings come from the text. Tags, and trees with no text, stay labels."""
    if corpus.unit == "nodes" or corpus.label_kind == "pos":
        return False
    if corpus.text is None and corpus.reading.formats:
        raise CollocError(
            'select="core" words collocations as in the text; read the corpus with keep_text=True'
        )
    return corpus.text is not None


def rank(
    selection: Selection, usage: Usage, alphabet: Alphabet, settings: Settings
) -> Collocations:
    """Apply the filters that come after judging, and sort."""
    spellings, written = usage.wordings.commonest(), usage.wordings.texts()
    texts = [written[spelling] if written else spelling[1] for spelling in spellings]
    gapped = np.array([gapped for _, _, gapped in spellings], bool)
    documents, label_counts = usage.wordings.documents, usage.label_counts
    keep = np.ones(len(texts), bool)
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
            label_counts.admits(selection.patterns, selection.counts, alphabet, spellings, texts)
            if label_counts
            else keep,
            "none has enough content words; lower --min-count or use --select paper",
        ),
        (gapped | (not settings.gapped), "none has a gap; lower --min-count or drop --gapped"),
        (
            documents >= settings.min_docs,
            f"none is in {settings.min_docs} documents; lower --min-docs",
        ),
    ]
    for passes, reason in filters:
        keep = keep & passes
        if not keep.any():
            why_empty = why_empty or reason
    patterns = Printer(alphabet).texts(selection.patterns)
    order = _best_first(np.flatnonzero(keep), selection, texts, patterns, settings.sort)
    assoc, log_dice, log_likelihood = selection.scores[order].T.tolist()
    rows = map(
        Collocation,
        map(texts.__getitem__, order.tolist()),
        selection.counts[order].tolist(),
        assoc,
        selection.patterns.sizes()[order].tolist(),
        map(patterns.__getitem__, order.tolist()),
        documents[order].tolist(),
        log_dice,
        log_likelihood,
    )
    return Collocations(rows, why_empty)


def _best_first(
    ids: NDArray[np.intp], selection: Selection, texts: list[str], patterns: list[str], sort: str
) -> NDArray[np.intp]:
    """By score, then count, text and pattern. Scores that differ only by rounding are ties."""
    by_text = sorted(ids.tolist(), key=patterns.__getitem__)
    by_text.sort(key=texts.__getitem__)
    ids = np.array(by_text, np.intp)
    keys = [~selection.counts[ids]]
    if sort in SCORES:
        keys.append(-selection.scores[ids, SCORES.index(sort)].round(9))
    return ids[np.lexsort(keys)]
