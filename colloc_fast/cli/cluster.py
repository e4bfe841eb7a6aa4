"""The --cluster option, which commands of both packages take."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from distributed import Client

cluster_option = click.option(
    "--cluster",
    metavar="local|ADDRESS",
    help="Work on a Dask cluster: that of the scheduler at ADDRESS, or --jobs local processes.",
)


@contextmanager
def cluster_client(address: str | None, jobs: int | None) -> Iterator[Client | None]:
    """The client that --cluster asks for. Without that option, Dask is not imported."""
    if address is None:
        yield None
        return
    from colloc_fast.cluster import connect

    with connect(address, jobs) as client:
        yield client
