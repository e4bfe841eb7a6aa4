"""The collocations that set one corpus apart from another (Rayson and Garside, 2000)."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial
from math import copysign, log, log2
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.comparability import (
    KeyPhrase,
    Sample,
    check_schemes,
    comparable,
    false_zeros,
    sampling_step,
)
from colloc_fast.collocations.phrases import Phrases, Tally, check_sort, list_phrases
from colloc_fast.common.console import counted, note
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.lemmas import printed_like
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.settings import Settings
from colloc_fast.results.frames import Table
from colloc_fast.search.groups import Groups, group_documents

Ranking = Literal["log_likelihood", "log_ratio", "uses"]
RANKINGS = ("log_likelihood", "log_ratio", "uses")
MOST_GROUPS = 500


class GroupPhrase(NamedTuple):
    """A KeyPhrase of the documents with one value of a field, against the rest."""

    text: str
    uses: int
    reference_uses: int
    log_ratio: float
    log_likelihood: float
    pattern: str
    documents: int
    query: str
    value: str


class KeyPhrasesByGroup(Table[GroupPhrase]):
    """`values` and `sizes`, in nodes, go with `group_uses`. The value "" has no rows."""

    def __init__(
        self,
        rows: Iterable[GroupPhrase],
        why_empty: str,
        groups: Groups,
        uses: dict[str, NDArray[np.int32]],
    ) -> None:
        super().__init__(rows, GroupPhrase._fields, why_empty)
        self.values, self.sizes, self._uses = groups.names, groups.sizes.tolist(), uses

    def group_uses(self, row: GroupPhrase) -> list[int]:
        uses: list[int] = self._uses[row.pattern].tolist()
        return uses


def keyness(
    corpus: Corpus,
    reference: Corpus,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    *,
    words: bool = False,
    sort: Ranking = "log_likelihood",
    jobs: int | None = None,
    progress: bool = False,
) -> Table[KeyPhrase]:
    """The corpus's collocations or `words`, with their uses in the reference, most typical first.

    Unless the settings say otherwise, the selection is "core", and a collocation must be in
    several documents: a tenth of them, but at least two and at most five.
    """
    check_sort(sort, RANKINGS)
    if not reference.node_count:
        raise CollocError("the reference corpus is empty")
    corpus, reference = comparable(corpus, reference)
    if not words:
        check_schemes(corpus, reference)
    jobs = job_count(jobs)
    phrases = list_phrases(corpus, settings, words, jobs, progress)
    if corpus.label_kind == "lemma":
        reference = printed_like(reference, corpus)
    as_one = np.zeros(len(reference.document_names), np.int32)
    uses = Tally([phrases], corpus.vocabulary).by_group(
        reference, as_one, 1, settings.ordered, jobs
    )
    sample = Sample(reference, sampling_step(reference.node_count))
    rows = _scored(corpus, phrases, uses[:, 0].tolist(), reference.node_count, sample, sort)
    return Table(rows, KeyPhrase._fields, phrases.why_empty)


def keyness_by(
    corpus: Corpus,
    by: str,
    settings: Settings = Settings(),  # noqa: B008 (it is frozen)
    *,
    period: str | int | None = None,
    words: bool = False,
    sort: Ranking = "log_likelihood",
    jobs: int | None = None,
    progress: bool = False,
) -> KeyPhrasesByGroup:
    """What `keyness` gives for each value of a field against the rest, one value after another."""
    check_sort(sort, RANKINGS)
    groups, jobs = compared_groups(corpus, by, period), job_count(jobs)
    of_sentence = groups.of_document[corpus.documents]
    parts, lists = {}, {}
    for at, name in enumerate(groups.names):
        if name:
            parts[at] = corpus.select(of_sentence == at)
            if not words:
                check_schemes(parts[at], corpus.select(of_sentence != at))
            lists[at] = list_phrases(parts[at], settings, words, jobs, progress)
    tally = Tally(list(lists.values()), corpus.vocabulary)
    uses = tally.by_group(corpus, groups.of_document, len(groups.names), settings.ordered, jobs)
    rows, totals, sample = [], uses.sum(axis=1).tolist(), cache(partial(Sample, corpus))
    for at, phrases in lists.items():
        elsewhere = [totals[tally.numbers[row.pattern]] - row.uses for row in phrases.rows]
        size = corpus.node_count - int(groups.sizes[at])
        rest = sample(sampling_step(size)).without(groups.of_document == at)
        own = _scored(parts.pop(at), phrases, elsewhere, size, rest, sort, groups.names[at])
        rows += [GroupPhrase(*row, groups.names[at]) for row in own]
    why_empty = "" if rows else next(iter(lists.values())).why_empty
    return KeyPhrasesByGroup(rows, why_empty, groups, dict(zip(tally.numbers, uses, strict=True)))


def compared_groups(corpus: Corpus, by: str, period: str | int | None) -> Groups:
    groups = group_documents(corpus, by, period)
    if not 1 < (count := len(groups.names)) <= MOST_GROUPS:
        raise CollocError(
            f"{by} makes {counted(count, 'group')}, and keyness compares from 2 to {MOST_GROUPS}; "
            f"choose another field, or another {argument('period')}"
        )
    return groups


def _scored(
    corpus: Corpus,
    phrases: Phrases,
    elsewhere: list[int],
    reference_size: int,
    reference_text: Sample,
    sort: Ranking,
    value: str = "",
) -> list[KeyPhrase]:
    sizes = corpus.node_count, reference_size
    rows = [
        KeyPhrase(
            row.text,
            row.uses,
            other_uses,
            log_ratio(row.uses, other_uses, *sizes),
            log_likelihood(row.uses, other_uses, *sizes),
            row.pattern,
            row.documents,
            row.query,
        )
        for row, other_uses in zip(phrases.rows, elsewhere, strict=True)
    ]
    if missed := false_zeros(corpus, reference_text, rows):
        whose = f" for {value}" * bool(value)
        names = ", ".join(sorted(missed))
        note(f"Left out{whose}, as the reference has them but parsed otherwise: {names}")
        rows = [row for row in rows if row.text not in missed]
    rows.sort(key=lambda row: (-getattr(row, sort), -row.uses, row.text, row.pattern))
    return rows


def log_ratio(uses: int, other_uses: int, size: int, other_size: int) -> float:
    return log2((uses or 0.5) * other_size / ((other_uses or 0.5) * size))


def log_likelihood(uses: int, other_uses: int, size: int, other_size: int) -> float:
    """G², negative if the other's rate is the higher."""
    rate = (uses + other_uses) / (size + other_size)
    cells = (uses, size), (other_uses, other_size)
    score = 2 * sum(seen * log(seen / (rate * total)) for seen, total in cells if seen)
    return copysign(score, uses * other_size - other_uses * size)
