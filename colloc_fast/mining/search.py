"""Shares a depth-first search among threads, and yields its results in depth-first order."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Generic, TypeVar

from colloc_fast.common.console import progress_bar
from colloc_fast.common.system import WAIT_SECONDS
from colloc_fast.common.threads import thread_pool
from colloc_fast.mining._forest import Forest
from colloc_fast.mining._freqt import Freqt
from colloc_fast.mining._miner import Frontier, Miner, Visitor
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining._trie import PatternTrie
from colloc_fast.mining._unot import Unot
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.sampling import Draw, sample

Result = TypeVar("Result")

# A task lasts a few milliseconds: long beside the cost of handing it out, short beside a run.
TASK_STEPS = 1_000_000
TASK_NODES = 50_000
# Finished tasks that may wait for an earlier one, for each thread. This bounds memory.
BACKLOG = 32


def search(
    forest: Forest,
    make_visitor: Callable[[], Visitor[Result]],
    *,
    min_count: int,
    max_size: int = 0,
    only: PatternSet | None = None,
    seeds: PatternSet | None = None,
    guard: Guard | None = None,
    jobs: int,
    description: str = "Mining",
    progress: bool = False,
) -> Iterator[Result]:
    """What visitors gather from the frequent patterns, or from `only` these.

    `seeds` are two-node patterns. They limit the search to the patterns that start with one.
    """
    trie = None if only is None else PatternTrie(only)
    local = threading.local()

    def own_miner() -> Miner[Result]:
        if not hasattr(local, "miner"):
            rule = Freqt if forest.ordered else Unot
            local.miner = rule(forest, make_visitor(), min_count, max_size, trie, seeds)
        miner: Miner[Result] = local.miner
        return miner

    def explore(frontier: Frontier) -> tuple[Result, int, int]:
        miner = own_miner()
        return miner.explore(frontier, TASK_STEPS), miner.visited, miner.steps

    def starts() -> Iterator[Frontier]:
        for first, stop, edges in forest.label_ranges(TASK_NODES):
            if guard:
                guard.earn(edges)
            yield Frontier(forest, first, stop)

    # How many patterns are frequent is not known until the end, so a full search has no total.
    total = None if only is None else len(only)
    with (
        progress_bar(description, unit="pattern", total=total, show=progress) as advance,
        thread_pool(jobs) as pool,
    ):
        agenda = _Agenda(starts(), lambda part: pool.submit(explore, part), jobs)

        def draw(seed: int) -> Iterator[list[Draw[Result]]]:
            return sample(agenda.unexplored(), own_miner(), seed, lambda: advance(0))

        for result, visited, steps in agenda.results():
            advance(visited)
            if guard:
                guard.spend(steps, draw)
            yield result


class _Agenda(Generic[Result]):
    """Tasks and the frontiers that wait for one, in the order of their results.

    Threads always get the earliest waiting work, so few results are held back.
    """

    def __init__(
        self, starts: Iterator[Frontier], submit: Callable[[Frontier], Future[Result]], jobs: int
    ) -> None:
        self.starts, self.submit, self.jobs = starts, submit, jobs
        self.entries: deque[Future[Result] | Frontier] = deque()
        self.running: dict[Future[Result], Frontier] = {}

    def results(self) -> Iterator[Result]:
        self._hand_out()
        while self.running:
            for task in wait(self.running, WAIT_SECONDS, FIRST_COMPLETED).done:
                task.result()  # an error ends the search at once
                if rest := self.running.pop(task):
                    self.entries.insert(self.entries.index(task) + 1, rest)
            finished = []
            while self.entries and isinstance(first := self.entries[0], Future):
                if first in self.running:
                    break
                finished.append(first)
                self.entries.popleft()
            self._hand_out()
            for task in finished:
                yield task.result()

    def unexplored(self) -> list[Frontier]:
        """What is left of the work that was started, once the tasks in hand have ended."""
        wait(self.running)
        waiting = (entry for entry in self.entries if isinstance(entry, Frontier))
        return [*self.running.values(), *waiting]

    def _hand_out(self) -> None:
        at = tasks = 0
        # Twice as many tasks as threads, so that none idles while this one is woken.
        while len(self.running) < 2 * self.jobs and tasks < BACKLOG * self.jobs:
            if at == len(self.entries):
                if (start := next(self.starts, None)) is None:
                    return
                self.entries.append(start)
                self._start(at, start)
            elif isinstance(waiting := self.entries[at], Frontier):
                if len(waiting) > 1:
                    waiting = waiting.split(TASK_NODES)
                    self.entries.insert(at, waiting)
                self._start(at, waiting)
            at += 1
            tasks += 1

    def _start(self, at: int, frontier: Frontier) -> None:
        self.entries[at] = task = self.submit(frontier)
        self.running[task] = frontier
