"""Every frequent pattern of a corpus."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._listing import Listing, Printer
from colloc_fast.mining.forest import prune
from colloc_fast.mining.guard import Guard
from colloc_fast.mining.search import search
from colloc_fast.mining.settings import Settings

FROM_ONE_NODE = Settings(min_size=1)


class FrequentPattern(NamedTuple):
    """A subtree as an S-expression, with its occurrences and its number of nodes."""

    count: int  # type: ignore[assignment]  # hides tuple.count
    size: int
    pattern: str


def frequent_patterns(
    corpus: Corpus,
    settings: Settings = FROM_ONE_NODE,
    *,
    wildcard: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Iterator[FrequentPattern]:
    """Yield the frequent patterns as they are found, and with `wildcard` their `*` patterns.

    Of the settings, `min_count`, `min_size`, `max_size` and `ordered` apply.
    """
    blocks = pattern_blocks(corpus, settings, wildcard=wildcard, jobs=jobs, progress=progress)
    return parse_blocks(block for block, _ in blocks)


def pattern_blocks(
    corpus: Corpus, settings: Settings, *, wildcard: bool, jobs: int | None, progress: bool
) -> Iterator[tuple[bytes, int]]:
    """The same as blocks of TSV rows, each with its number of rows."""
    settings, jobs = settings.over(FROM_ONE_NODE), job_count(jobs)
    alphabet, forest = prune(corpus, settings, jobs, progress)
    printer = Printer(alphabet)
    return search(
        forest,
        lambda: Listing(printer, settings.min_size, settings.max_size, wildcard=wildcard),
        min_count=settings.min_count,
        max_size=settings.max_size,
        guard=Guard(corpus, forest, settings),
        jobs=jobs,
        progress=progress,
    )


def parse_blocks(blocks: Iterable[bytes]) -> Iterator[FrequentPattern]:
    for block in blocks:
        for row in block.split(b"\n")[:-1]:
            count, size, pattern = row.split(b"\t")
            yield FrequentPattern(int(count), int(size), pattern.decode())
