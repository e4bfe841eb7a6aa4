"""The collocations that set one corpus apart from another (Rayson and Garside, 2000)."""

from __future__ import annotations

from math import copysign, log, log2
from typing import Literal, NamedTuple

import numpy as np

from colloc_fast.collocations.comparability import Counted, comparable, false_zeros
from colloc_fast.collocations.fragments import whole_phrases
from colloc_fast.collocations.ranked import count_wordings, rank, select_patterns
from colloc_fast.common.arrays import count_distinct
from colloc_fast.common.console import note
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.lemmas import printed_like
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._listing import Printer
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.settings import Settings
from colloc_fast.results.frames import Table
from colloc_fast.search.query import parse_query
from colloc_fast.search.words import find_words
from colloc_fast.wording.occurrences import locate

Ranking = Literal["log_likelihood", "log_ratio", "uses"]
RANKINGS = ("log_likelihood", "log_ratio", "uses")
DEFAULTS = Settings(select="core")


class KeyPhrase(NamedTuple):
    """A collocation with its uses in a corpus and in the reference, and how far they differ."""

    text: str
    uses: int
    reference_uses: int
    log_ratio: float
    log_likelihood: float  # negative if the reference corpus has it more
    pattern: str
    documents: int
    query: str  # finds exactly these uses, in either corpus


def keyness(
    corpus: Corpus,
    reference: Corpus,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    *,
    sort: Ranking = "log_likelihood",
    jobs: int | None = None,
    progress: bool = False,
) -> Table[KeyPhrase]:
    """The corpus's collocations, with their exact uses in the reference, most typical first.

    Unless the settings say otherwise, the selection is "core", and a collocation must be in
    several documents: a tenth of them, but at least two and at most five.
    """
    if sort not in RANKINGS:
        raise CollocError(f"{argument('sort')} must be one of {', '.join(RANKINGS)}")
    if not reference.node_count:
        raise CollocError("the reference corpus is empty")
    corpus, reference = comparable(corpus, reference)
    documents = np.count_nonzero(np.bincount(corpus.documents))
    spread = min(max(int(documents) // 10, 2), 5) if documents > 1 else 1
    settings = settings.over(Settings(select=DEFAULTS.select, min_docs=spread))
    jobs = job_count(jobs)

    alphabet, selection = select_patterns(corpus, settings, jobs, progress)
    usage = count_wordings(corpus, alphabet, selection.patterns, settings, jobs, progress)
    collocations = rank(selection, usage, alphabet, settings)
    if settings.select == "core":
        collocations = whole_phrases(
            corpus, collocations, selection.patterns, alphabet, usage.is_content
        )
    if corpus.label_kind == "lemma":
        reference = printed_like(reference, corpus)
    counts = _uses(reference, alphabet, selection.patterns, settings.ordered, jobs)
    elsewhere = dict(zip(Printer(alphabet).texts(selection.patterns), counts, strict=True))
    sizes = corpus.node_count, reference.node_count
    rows = [
        KeyPhrase(
            row.text,
            row.uses,
            elsewhere[row.pattern],
            log_ratio(row.uses, elsewhere[row.pattern], *sizes),
            log_likelihood(row.uses, elsewhere[row.pattern], *sizes),
            row.pattern,
            row.documents,
            str(parse_query(row.pattern).on_column(corpus.label_kind)),
        )
        for row in collocations
    ]
    if missed := false_zeros(
        corpus, reference, [Counted(row.text, row.uses, row.reference_uses) for row in rows]
    ):
        note(
            f"Left out, as the reference has them but parsed otherwise: {', '.join(sorted(missed))}"
        )
        rows = [row for row in rows if row.text not in missed]
    rows.sort(key=lambda row: (-getattr(row, sort), -row.uses, row.text, row.pattern))
    return Table(rows, KeyPhrase._fields, collocations.why_empty)


def log_ratio(uses: int, other_uses: int, size: int, other_size: int) -> float:
    return log2((uses or 0.5) * other_size / ((other_uses or 0.5) * size))


def log_likelihood(uses: int, other_uses: int, size: int, other_size: int) -> float:
    """G², negative if the other's rate is the higher."""
    rate = (uses + other_uses) / (size + other_size)
    cells = (uses, size), (other_uses, other_size)
    score = 2 * sum(seen * log(seen / (rate * total)) for seen, total in cells if seen)
    return copysign(score, uses * other_size - other_uses * size)


def _uses(
    corpus: Corpus, alphabet: Alphabet, patterns: PatternSet, ordered: bool, jobs: int
) -> list[int]:
    """The uses of another corpus's patterns. The miner finds them all in one search."""
    labels = np.array(
        find_words(corpus.vocabulary, alphabet.vocabulary.take(alphabet.labels).tolist()), np.int32
    )
    ranks = np.full(len(corpus.vocabulary), -1, np.int32)
    ranks[labels[labels >= 0]] = np.flatnonzero(labels >= 0)
    translated = Alphabet(alphabet.vocabulary, alphabet.labels, ranks)
    uses = np.zeros(len(patterns), np.int64)
    for found in locate(corpus, translated, patterns, ordered=ordered, jobs=jobs):
        uses += count_distinct(found.rows, found.tops, len(patterns))
    counts: list[int] = uses.tolist()
    return counts
