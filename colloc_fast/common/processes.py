"""Processes for parsing and tagging, which hold the GIL, so that threads would not do."""

from __future__ import annotations

import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from colloc_fast.common.errors import CollocError, Interface, argument, interface, set_interface
from colloc_fast.common.memory import collect_rarely
from colloc_fast.common.system import interrupts_held, outlive
from colloc_fast.common.threads import awaited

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

    pool = ProcessPoolExecutor(
        jobs, initializer=_serve, initargs=(os.getpid(), interface()), env=_ONE_THREAD
    )
    try:
        with warnings.catch_warnings():
            # spaCy's vocabulary grows without end, so it is welcome that loky renews a worker.
            warnings.filterwarnings("ignore", "A worker (was restarted|stopped)", UserWarning)
            yield pool
    except BrokenExecutor:
        raise CollocError(
            "a worker process was killed, perhaps for lack of memory; "
            f"run again with fewer {argument('jobs')} to resume"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _serve(parent: int, used: Interface) -> None:
    def end_with_parent() -> None:
        outlive(parent)
        os._exit(1)

    set_interface(used)
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    threading.Thread(target=end_with_parent, daemon=True).start()


def map_in_order(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[tuple[Item, Result]]:
    """Each item with its result. Only `ahead` more are handed out, so memory stays bounded."""
    running: deque[tuple[Item, Future[Result]]] = deque()
    for item in items:
        with interrupts_held():
            running.append((item, executor.submit(function, item)))
        if len(running) > ahead:
            oldest, future = running.popleft()
            yield oldest, awaited(future)
    for item, future in running:
        yield item, awaited(future)
