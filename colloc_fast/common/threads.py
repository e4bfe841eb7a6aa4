"""Runs kernels, which release the GIL, on a pool of threads."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path
from threading import Thread
from typing import TypeVar

from colloc_fast.common.errors import CollocError, argument

Item = TypeVar("Item")
Result = TypeVar("Result")

CGROUP = Path("/sys/fs/cgroup")
QUOTA_FILES = (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"])  # versions 2 and 1


def job_count(jobs: int | None) -> int:
    """The number asked for or, for None, the cores that this process may use."""
    if jobs is None:
        affinity = getattr(os, "sched_getaffinity", None)
        return min([len(affinity(0)) if affinity else os.cpu_count() or 1, *_container_cores()])
    if jobs < 1:
        raise CollocError(f"{argument('jobs')} must be 1 or more, not {jobs}")
    return jobs


def _container_cores() -> Iterator[int]:
    """A container sees all of its host's cores, but is held to a quota of time in each period."""
    # loky.cpu_count does this too, but importing loky would slow every command's start.
    for files in QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file, or "max"
            quota, period = (int(n) for file in files for n in (CGROUP / file).read_text().split())
            if quota > 0:
                yield ceil(quota / period)


@contextmanager
def thread_pool(jobs: int) -> Iterator[ThreadPoolExecutor]:
    """A pool that drops its queue on the way out, so Ctrl-C waits for one task at most."""
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def meanwhile(work: Callable[[], Result], jobs: int) -> Callable[[], Result]:
    """Starts the work, if there is a second core, and gives a function that waits for its result.

    The thread is a daemon, so neither Ctrl-C nor the caller's error waits for it.
    """
    if jobs == 1:
        return work
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:  # raised in the thread that waits
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """`map` on threads. It reads only a few items ahead, so memory stays bounded.

    The caller is one of the threads. As an extra one it would get too little of a core to keep
    the others fed.
    """
    if jobs == 1:
        yield from map(function, items)
        return
    tasks: deque[tuple[Item, Future[Result]]] = deque()
    with thread_pool(jobs - 1) as pool:
        for item in items:
            tasks.append((item, pool.submit(function, item)))
            if len(tasks) > 4 * jobs:
                yield _first_result(function, tasks)
        while tasks:
            yield _first_result(function, tasks)


def _first_result(
    function: Callable[[Item], Result], tasks: deque[tuple[Item, Future[Result]]]
) -> Result:
    """Rather than wait for it, take over tasks that have not started."""
    for at in range(len(tasks)):
        item, task = tasks[at]
        if tasks[0][1].done():
            break
        if task.cancel():
            tasks[at] = item, (task := Future())
            try:
                task.set_result(function(item))
            except Exception as error:  # raised in its turn
                task.set_exception(error)
    return tasks.popleft()[1].result()
