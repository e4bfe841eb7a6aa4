"""Long work, on a thread of its own so that look-ups go on. One task runs at a time."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from math import inf
from threading import Lock
from time import monotonic
from traceback import clear_frames
from typing import Any

from colloc_fast.common.console import Progress, watching
from colloc_fast.common.errors import LimitError, argument

MAX_SECONDS = 600
ABANDONED = 10  # seconds without a request for the result, as when its tab was closed
KEPT = 6  # ended tasks, with their results
PATIENCE = 0.3  # seconds that a request waits for the result, before it reports progress

Work = tuple[Hashable, Callable[[], Any]]  # what identifies a task, and what it does


class Unfinished(Exception):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress


class Task:
    def __init__(self, work: Callable[[], Any], pool: ThreadPoolExecutor) -> None:
        self.progress, self.asked_at = Progress("Waiting"), monotonic()
        self.future: Future[Any] = pool.submit(self._run, work)

    def _run(self, work: Callable[[], Any]) -> Any:
        deadline = monotonic() + MAX_SECONDS

        def watch(progress: Progress) -> None:
            if monotonic() - self.asked_at > ABANDONED:
                raise CancelledError
            if monotonic() > deadline:
                raise LimitError(
                    f"stopped after {MAX_SECONDS // 60} minutes; raise {argument('min_count')}, "
                    "or use the command, which has no such limit"
                )
            self.progress = progress._replace(warning=progress.warning or self.progress.warning)

        watch(Progress("Starting"))
        try:
            with watching(watch):
                return work()
        except Exception as error:
            clear_frames(error.__traceback__)  # the error is kept, but the search's memory is not
            raise


class Tasks:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, Task] = {}  # the last asked for is last
        self._pool, self._lock = ThreadPoolExecutor(1), Lock()

    def result(self, key: Hashable, work: Callable[[], Any]) -> Any:
        """Starts the work unless it is known. Raises Unfinished until it has ended."""
        with self._lock:
            task = self._tasks.pop(key) if key in self._tasks else Task(work, self._pool)
            self._tasks[key], task.asked_at = task, monotonic()
            for old in list(self._tasks)[:-KEPT]:
                if self._tasks[old].future.done():
                    del self._tasks[old]
        if not wait([task.future], PATIENCE).done:
            raise Unfinished(task.progress)
        try:
            return task.future.result()
        except CancelledError:  # it was abandoned, so the next request starts it again
            self.cancel(key)
            raise Unfinished(task.progress) from None

    def cancel(self, key: Hashable) -> None:
        with self._lock:
            if task := self._tasks.pop(key, None):
                task.asked_at = -inf  # so that it counts as abandoned
