"""Parsing on a cluster. The client reads the texts and keeps the checkpoint; workers parse."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from functools import partial
from typing import Any

from distributed import Client

from colloc_fast.cluster.connection import Cluster, checked, explained
from colloc_fast.corpus.parse import run
from colloc_fast.corpus.parse.terms import TermList
from colloc_fast.documents import TextFields
from colloc_fast.files.inputs import PathName


@explained()
def parse_text(
    client: Client,
    texts: PathName | Iterable[PathName],
    output: PathName | None,
    *,
    model: PathName | None = None,
    terms: TermList = None,
    encoding: str | None = None,
    text_field: TextFields = None,
    progress: bool = False,
) -> run.ParseSummary:
    """As `colloc_fast.corpus.parse.run.parse_text`. Every worker needs the model."""
    threads, executor = Cluster(client).threads, _CheckedExecutor(client.get_executor(pure=False))
    try:
        return run.parse_text(
            texts,
            output,
            model=model,
            terms=terms,
            encoding=encoding,
            text_field=text_field,
            jobs=threads,
            progress=progress,
            executor=executor,
        )
    finally:
        executor.inner.shutdown(wait=False)  # cancels what is left


class _CheckedExecutor(Executor):
    def __init__(self, inner: Executor) -> None:
        self.inner = inner

    def submit(self, function: Callable[..., Any], /, *args: Any, **values: Any) -> Future[Any]:
        # Dask would take strings among a task's arguments for the keys of other tasks.
        return self.inner.submit(checked(partial(function, *args, **values)))
