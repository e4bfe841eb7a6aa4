"""Harvesting on a Dask cluster. Workers read and extract; only the client has the database."""

from __future__ import annotations

from collections.abc import Callable, Generator
from functools import partial

from distributed import Client

from colloc_fast.cluster.connection import Cluster, explained
from colloc_fast.cluster.streams import Reader, read_pieces, shared_files
from taxonomy.batches import (
    End,
    Key,
    Options,
    Outcome,
    Piece,
    extract_piece,
    read_file,
    take_piece,
    without_finished,
)

TASK_BYTES = 1 << 21
RUN_BYTES = 1 << 24


def extract_on(
    client: Client,
    files: list[str],
    options: Options,
    finished_among: Callable[[list[Key]], set[Key]],
    advance: Callable[[int], object],
) -> Generator[list[Outcome], None, None]:
    """What becomes of each piece, in file order. `advance` gets each file's size."""

    def follow(keys: list[Key]) -> Callable[[Piece], list[Outcome]]:
        return partial(_extract, finished=finished_among(keys), options=options)

    reader = Reader(partial(read_file, options=options), partial(take_piece, size=TASK_BYTES))
    with explained():
        shared = shared_files(files)
        sizes = {file.path: file.size or 0 for file in shared}
        cluster = Cluster(client, "taxonomy")
        for _, future in read_pieces(cluster, shared, reader, follow, RUN_BYTES):
            outcomes = future.result()
            advance(sum(sizes[end.file] for end in outcomes if isinstance(end, End)))
            yield outcomes


def _extract(piece: Piece, finished: set[Key], options: Options) -> list[Outcome]:
    return extract_piece(without_finished(piece, finished), options)
