"""Reaching a Dask cluster, checking its workers, and saying what went wrong on it."""

from __future__ import annotations

import asyncio
import hashlib
import logging
import sys
import sysconfig
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import dask
from distributed import Client, Future, KilledWorker, LocalCluster, Security
from distributed.client import ClosedClientError
from distributed.comm.core import CommClosedError
from distributed.versions import VersionMismatchWarning

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import CollocError, Interface, argument, interface, set_interface
from colloc_fast.common.system import interrupts_held
from colloc_fast.common.threads import job_count

Result = TypeVar("Result")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60
STOP_SECONDS = 0.3
IDLE_BYTES = 128 << 20  # what a worker holds before it has any work
BYTES_PER_NODE = 400  # a task's peak, with room for the data that waits beside it
TASK_NODES = (50_000, 32_000_000)
_SAME_EVERYWHERE = "install the same everywhere, and restart the cluster"
_LOCAL_SETTINGS = {
    # Nobody reads the profile. Dask's allocator setting would fault in every array anew.
    "distributed.worker.profile.enabled": False,
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}


class ClusterError(CollocError):
    """The cluster cannot do the work, whatever the input."""


@contextmanager
def connect(address: str, jobs: int | None = None) -> Iterator[Client]:
    """A client of the scheduler at this address or, for "local", of `jobs` new processes."""
    if not address.strip():
        raise ClusterError(
            f"{argument('address', flag='--cluster')} is empty; give it `local` or a scheduler's"
        )
    with ExitStack() as stack:
        # Failures arrive as exceptions, so Dask's own account of them is noise.
        for logger in _dask_loggers():
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore", VersionMismatchWarning)
        warnings.filterwarnings("ignore", "Sending large graph")
        if address == "local":
            with interrupts_held():
                stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
                local = stack.enter_context(_local_cluster(jobs))
                stack.callback(local.sync, _stop_workers, local)
                client = stack.enter_context(local.get_client())
            yield client
            return
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            cause = str(error.__cause__ or error).rpartition(">: ")[2]
            raise ClusterError(
                f"no Dask scheduler answers at {address} ({cause}); give the "
                f"address that `dask scheduler` printed, or `local`"
            ) from None
        yield stack.enter_context(client)


def _dask_loggers() -> list[logging.Logger]:
    """Those of its event loop too. Some have their own level, and so ignore their parent's."""
    libraries = ("distributed", "tornado", "asyncio")
    names = list(logging.root.manager.loggerDict)
    return [logging.getLogger(name) for name in names if name.partition(".")[0] in libraries]


def _local_cluster(jobs: int | None) -> LocalCluster:
    """Whoever reaches a scheduler can run code on it, so this one takes loopback and a key."""
    return LocalCluster(
        n_workers=job_count(jobs),
        threads_per_worker=1,
        host="127.0.0.1",
        security=Security.temporary(),
        # Dask serves health checks even with no dashboard.
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL + 1,
    )


async def _stop_workers(local: LocalCluster) -> None:
    """They hold nothing worth waiting for."""
    closing = (nanny.close(timeout=STOP_SECONDS) for nanny in local.workers.values())
    await asyncio.gather(*closing, return_exceptions=True)


@contextmanager
def explained() -> Iterator[None]:
    """Turns the loss of a cluster's parts into messages."""
    try:
        yield
    except KilledWorker:
        raise ClusterError(
            "one task killed every worker that tried it, probably for lack of memory; give the "
            f"workers more, or, when mining, raise {argument('min_count')} "
            f"or use {argument('dedupe', True)}"
        ) from None
    except (CancelledError, CommClosedError, ClosedClientError):
        raise ClusterError("the scheduler was lost; start it again and rerun") from None


class Cluster:
    """A client whose workers run this very code: colloc_fast, and any other `packages`."""

    def __init__(self, client: Client, *packages: str) -> None:
        self.client, self._packages = client, packages
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise ClusterError(
                f"the scheduler has had no worker for {WORKER_SECONDS} seconds; "
                "start some with `dask worker ADDRESS`"
            ) from None
        _check_installations(client, packages)
        found = client.scheduler_info(n_workers=-1)["workers"]
        self.workers: list[str] = sorted(found)
        self.threads: int = sum(worker["nthreads"] for worker in found.values())
        self.task_bytes: int = min(
            max((worker["memory_limit"] or sys.maxsize) - IDLE_BYTES, IDLE_BYTES)
            // worker["nthreads"]
            for worker in found.values()
        )
        self.task_nodes = min(max(self.task_bytes // BYTES_PER_NODE, TASK_NODES[0]), TASK_NODES[1])

    def submit(
        self,
        function: Callable[..., Result],
        *inputs: Future[Any] | list[Future[Any]],
        near: str | None = None,
        priority: int = 0,
        **values: Any,
    ) -> Future[Result]:
        """Call the function on the results of `inputs`. Dask does not look inside `values`.

        The function must be pure: if its worker is lost, it runs again on another.
        """
        name = dask.utils.funcname(function).strip("_")
        future: Future[Result] = self.client.submit(
            checked(partial(function, **values), self._packages),
            *inputs,
            key=f"{name}-{uuid4().hex}",
            workers=near and [near],
            allow_other_workers=bool(near),
            priority=priority,
        )
        return future

    def share(self, value: Result) -> Future[Result]:
        """Unlike `scatter`, this outlives the workers, since the scheduler keeps it."""
        return self.submit(_shared, value=value)

    def results(
        self, futures: list[Future[Result]], description: str, progress: bool
    ) -> Iterator[Result]:
        """Takes the futures off the list one by one, so that each is freed once it is used."""
        futures.reverse()
        with progress_bar(description, unit="part", total=len(futures), show=progress) as advance:
            while futures:
                yield futures.pop().result()
                advance(1)


def _shared(value: Result) -> Result:
    return value


@cache
def version(packages: tuple[str, ...] = ()) -> str:
    """Checkouts can differ under one version number, so the sources' digest is part of it."""
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for package in ("colloc_fast", *packages):
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".pyx", ".pxd"):
                digest.update(path.read_bytes())
    release = next((found.version for found in metadata.distributions(name="colloc-fast")), "")
    return (
        f"colloc-fast {release or 'source'} ({digest.hexdigest()[:8]}) with Dask "
        f"{metadata.version('distributed')} on Python {sysconfig.get_python_version()}"
    )


def checked(function: Callable[..., Any], packages: tuple[str, ...] = ()) -> Callable[..., Any]:
    """Workers can join at any time, so every task checks the version first."""
    return partial(_call, packages, version(packages), interface(), function)


def _call(
    packages: tuple[str, ...],
    wanted: str,
    used: Interface,
    function: Callable[..., Any],
    *inputs: Any,
) -> Any:
    _compare(wanted, version(packages), "a worker")
    set_interface(used)
    return function(*inputs)


def _compare(wanted: str, found: str, who: str) -> None:
    if found != wanted:
        raise ClusterError(f"{who} has {found}, but this is {wanted}; {_SAME_EVERYWHERE}")


def _check_installations(client: Client, packages: tuple[str, ...]) -> None:
    wanted = version(packages)
    # The scheduler unpickles tasks, so it needs the package too.
    for who, ask in (
        ("the scheduler", lambda: {"": client.run_on_scheduler(version, packages)}),
        ("a worker", lambda: client.run(version, packages, on_error="return")),
    ):
        try:
            answers = ask()
        except (ImportError, AttributeError) as error:
            answers = {"": error}
        for address, answer in answers.items():
            name = f"the worker at {address}" if address else who
            if isinstance(answer, str):
                _compare(wanted, answer, name)
            elif not isinstance(answer, OSError):  # else it has just died, which Dask handles
                raise ClusterError(f"{name} cannot load {wanted} ({answer}); {_SAME_EVERYWHERE}")
