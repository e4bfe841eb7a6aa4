"""Processes to parse on. spaCy holds the GIL, so threads would not do."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import TypeVar

from colloc_fast.common.errors import CollocError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each process has one core, and sums in one order however many cores there are.
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("BLIS", "MKL", "OMP", "OPENBLAS")} | {
    "VECLIB_MAXIMUM_THREADS": "1"
}


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Workers that end at once when the block is left, or when this process is killed."""
    # Unlike the standard pool, loky's can kill its workers, and does not rerun the user's script.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    try:
        _start_workers(pool)
        yield pool
    except BrokenExecutor:
        raise CollocError(
            "a parser process was killed, perhaps for lack of memory; "
            "run again with fewer --jobs to resume"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _start_workers(pool: Executor) -> None:
    """Workers inherit a blocked Ctrl-C, which would else print a traceback while they start."""
    if sys.platform == "win32":
        return
    resource_tracker.ensure_running()  # starting it later would lift the block
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        pool.submit(int)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    threading.Thread(target=end_with_parent, daemon=True).start()


def map_in_order(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result. Only `ahead` more are handed out, so memory stays bounded."""
    running: deque[tuple[Item, Future[Result]]] = deque()
    for item in items:
        running.append((item, executor.submit(function, item)))
        if len(running) > ahead:
            oldest, future = running.popleft()
            yield oldest, future.result()
    for item, future in running:
        yield item, future.result()
