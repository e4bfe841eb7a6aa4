"""From a forest to the closed and maximal patterns, with their scores."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import LimitError, argument
from colloc_fast.common.system import memory_limit
from colloc_fast.common.threads import ordered_map
from colloc_fast.mining import core
from colloc_fast.mining._closedness import ClosednessVisitor
from colloc_fast.mining._forest import Forest
from colloc_fast.mining._maximality import MAXIMAL, UNDECIDED, complete, judge
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining._pmi import Scorer
from colloc_fast.mining._table import CountTable
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.search import search
from colloc_fast.mining.settings import Settings

Result = TypeVar("Result")

BATCH = 4096  # patterns judged or scored in one task

# Gives blocks of records: for None, of all that the search visits; else of these patterns.
PatternCounter = Callable[[PatternSet | None], Iterable[bytes]]


@dataclass(frozen=True, eq=False)
class Selection:
    patterns: PatternSet
    counts: NDArray[np.uint64]
    scores: NDArray[np.float64]  # a row of settings.SCORES for each pattern
    # The count under the commonest label of a parent, if that makes a frequent pattern; else 0.
    under_one_label: NDArray[np.uint64]
    any_frequent: bool  # whether some pattern of two nodes or more was

    def take(self, ids: NDArray[np.intp]) -> Selection:
        columns = self.counts[ids], self.scores[ids], self.under_one_label[ids]
        return Selection(self.patterns.take(ids.astype(np.int32)), *columns, self.any_frequent)


def count_patterns(
    forest: Forest,
    only: PatternSet | None,
    settings: Settings,
    jobs: int,
    progress: bool = False,
    seeds: PatternSet | None = None,
    guard: Guard | None = None,
) -> Iterator[bytes]:
    margin = settings.margin if only is None else None
    return search(
        forest,
        lambda: ClosednessVisitor(forest, settings.min_count, margin),
        min_count=settings.min_count,
        max_size=settings.max_size,
        only=only,
        seeds=seeds,
        guard=guard if only is None else None,
        jobs=jobs,
        description="Mining" if only is None else "Counting neighbours",
        progress=progress,
    )


def select(
    count_subset: PatternCounter,
    edge_count: int,
    settings: Settings,
    jobs: int,
    progress: bool = False,
    may_stay: Callable[[PatternSet], NDArray[np.bool_]] | None = None,
) -> Selection:
    """`may_stay` marks patterns that no smaller one can beat, if no larger one competes."""
    table = CountTable(edge_count, ordered=settings.ordered)
    _fill(table, count_subset(None), settings)
    ids = table.closed(settings.min_size)
    verdicts, missing = _judge(table, ids, settings, jobs, progress)
    if may_stay:
        staying = np.flatnonzero(complete(table, ids, core.MAX_DROP))
        staying = staying[may_stay(table.patterns(ids[staying]))]
        verdicts[staying], scorer = MAXIMAL, Scorer(table)
        scorer.score(ids[staying])
        missing.update(scorer.missing)
    undecided = verdicts == UNDECIDED
    if undecided.any() or (may_stay and len(missing)):
        _fill(table, count_subset(missing), settings)
        verdicts[undecided], _ = _judge(table, ids[undecided], settings, jobs, progress)
    ids = ids[verdicts == MAXIMAL]
    scored = _in_batches(lambda batch: Scorer(table).score(batch), ids, jobs, "Scoring", progress)
    counts, scores = map(np.concatenate, zip(*scored, strict=True))
    return Selection(
        table.patterns(ids), counts, scores, table.under_one_label(ids), table.largest > 1
    )


def table_room() -> int:
    """The other half of the memory is for the corpus, the forest and the results."""
    return memory_limit() // 2


def _fill(table: CountTable, blocks: Iterable[bytes], settings: Settings) -> None:
    limit = table_room()
    for block in blocks:
        table.add(block)
        if table.bytes_used > limit:
            raise LimitError(
                f"the first {len(table):,} frequent patterns fill half of the memory. "
                f"Raise {argument('min_count')} above {settings.min_count} or lower "
                f"{argument('max_size')}; if the corpus repeats sentences, "
                f"{argument('dedupe_near', True)} helps too"
            )


def _judge(
    table: CountTable, ids: NDArray[np.int32], settings: Settings, jobs: int, progress: bool
) -> tuple[NDArray[np.uint8], PatternSet]:
    """The verdicts, and the patterns whose counts would settle the undecided ones."""
    limits = (core.LEAST_ASSOC, core.MAX_DROP) if settings.select == "core" else (-np.inf, 0)

    def judge_batch(batch: NDArray[np.int32]) -> tuple[NDArray[np.uint8], PatternSet]:
        scorer = Scorer(table)
        return judge(scorer, batch, *limits), scorer.missing

    verdicts, missing = [], PatternSet()
    for judged, lacked in _in_batches(judge_batch, ids, jobs, "Selecting", progress):
        verdicts.append(judged)
        missing.update(lacked)
    return np.concatenate(verdicts), missing


def _in_batches(
    kernel: Callable[[NDArray[np.int32]], Result],
    ids: NDArray[np.int32],
    jobs: int,
    description: str,
    progress: bool,
) -> Iterator[Result]:
    batches = np.array_split(ids, len(ids) // BATCH + 1)
    with progress_bar(description, unit="pattern", total=len(ids), show=progress) as advance:
        for result, batch in zip(ordered_map(kernel, batches, jobs), batches, strict=True):
            advance(len(batch))
            yield result
