"""Runs kernels, which release the GIL, on a pool of threads."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.system import WAIT_SECONDS, core_count

Item = TypeVar("Item")
Result = TypeVar("Result")


def job_count(jobs: int | None) -> int:
    """The number asked for or, for None, the cores that this process may use."""
    if jobs is None:
        return core_count()
    if jobs < 1:
        raise CollocError(f"{argument('jobs')} must be 1 or more, not {jobs}")
    return jobs


def awaited(future: Future[Result]) -> Result:
    """Its result, in a wait that Ctrl-C can end."""
    while not wait([future], WAIT_SECONDS).done:
        pass
    return future.result()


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
    return lambda: awaited(outcome)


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
    return awaited(tasks.popleft()[1])
