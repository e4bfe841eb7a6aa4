"""Harvesting on a Dask cluster. Workers read and extract; only the client has the database."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from functools import partial

from distributed import Client

from colloc_fast.cluster.connection import Cluster, explained
from colloc_fast.cluster.streams import Reader, read_pieces, shared_files
from colloc_fast.common.errors import InputError
from taxonomy.harvesting import Batch, Known, Yield, extract_batch, read_file, unless_finished

TASK_BYTES = 1 << 21
RUN_BYTES = 1 << 24


def extract_on(
    client: Client,
    files: list[str],
    encoding: str | None,
    spacy_model: str | None,
    is_finished: Callable[[int], bool],
    advance: Callable[[int], object],
) -> Generator[Yield | Known | InputError, None, None]:
    """What becomes of each batch, in file order. `advance` gets each file's size."""

    def follow(ids: list[int]) -> Callable[[list[Batch | InputError]], object]:
        return partial(_extract, finished=set(filter(is_finished, ids)), spacy_model=spacy_model)

    reader = Reader(partial(read_file, encoding=encoding, spacy_model=spacy_model), _pack)
    with explained():
        shared = shared_files(files)
        sizes = {file.path.name: file.size or 0 for file in shared}
        for _, outcomes in read_pieces(
            Cluster(client, "taxonomy"), shared, reader, follow, RUN_BYTES
        ):
            for outcome in outcomes.result():
                if not isinstance(outcome, InputError):
                    advance(sizes.pop(outcome.file, 0))
                yield outcome


def _pack(items: Iterator[Batch | InputError]) -> tuple[list[Batch | InputError], list[int]]:
    piece, size = [], 0
    while size < TASK_BYTES and (item := next(items, None)) is not None:
        piece.append(item)
        if isinstance(item, Batch):
            size += sum(len(record.content) for record in item.records)
    return piece, [item.id for item in piece if isinstance(item, Batch)]


def _extract(
    piece: list[Batch | InputError], finished: set[int], spacy_model: str | None
) -> list[Yield | Known | InputError]:
    items = (unless_finished(item, finished.__contains__) for item in piece)
    return [extract_batch(item, spacy_model) if isinstance(item, Batch) else item for item in items]
