"""Documents to shards. Workers parse them, so only text travels, and only text is kept to retry."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from copy import copy
from operator import itemgetter
from typing import Any, TypeVar

from distributed import Future

from colloc_fast.cluster.connection import Cluster
from colloc_fast.corpus.parse.batches import Batches
from colloc_fast.corpus.parse.models import Model, Parses, parse_batch
from colloc_fast.corpus.parse.run import Numbering
from colloc_fast.corpus.reading.blocks import Block, cut_blocks

Outline = TypeVar("Outline")
Parsed = list[tuple[dict[int, str], Parses]]  # batches, with their openings

BATCHES_PER_SHARD = 64  # of the built-in parser's, these make 160 MB of CoNLL-U


def parsed_pieces(
    cluster: Cluster,
    batches: Batches,
    name: str,
    pack: Callable[[Iterator[Block]], tuple[Any, Outline]],
) -> Iterator[tuple[Outline, Future[Any]]]:
    """As `read_pieces`, for the documents as one file of this name."""
    step = min(BATCHES_PER_SHARD, len(batches.all) // (2 * cluster.threads) + 1)
    running: deque[tuple[Future[Outline], Future[Any]]] = deque()
    numbering = cluster.share(Numbering())
    for first in range(0, len(batches.all), step):
        group, is_last = batches.all[first : first + step], first + step >= len(batches.all)
        texts = [(batches.openings(batch), batches.passages(batch)) for batch in group]
        parsed = cluster.submit(_parse, model=batches.model, texts=texts)
        piece = cluster.submit(_pack, parsed, numbering, pack=pack, name=name, is_last=is_last)
        numbering = cluster.submit(_numbering_after, parsed, numbering)
        running.append((cluster.submit(itemgetter(1), piece), cluster.submit(itemgetter(0), piece)))
        while running and (is_last or len(running) > 2 * cluster.threads):
            outline, shard = running.popleft()
            yield outline.result(), shard


def _parse(model: Model, texts: list[tuple[dict[int, str], list[str]]]) -> Parsed:
    return [(openings, parse_batch(model, passages)) for openings, passages in texts]


def _numbering_after(parsed: Parsed, numbering: Numbering) -> Numbering:
    numbering = copy(numbering)
    for batch in parsed:
        numbering.joined(*batch)
    return numbering


def _pack(
    parsed: Parsed, numbering: Numbering, pack: Callable[..., Any], name: str, is_last: bool
) -> Any:
    numbering = copy(numbering)
    blocks = cut_blocks((numbering.joined(*batch) for batch in parsed), name)
    return pack(block._replace(is_last=block.is_last and is_last) for block in blocks)
