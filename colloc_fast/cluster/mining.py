"""Mining a sharded corpus: each pattern is counted whole, in the partition of its first edge."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from colloc_fast.cluster._subtrees import deal_subtrees, node_records, read_subtrees
from colloc_fast.cluster.connection import explained
from colloc_fast.cluster.counting import (
    Labels,
    Ranks,
    alphabet_of,
    count_edges,
    count_labels,
    find_ranks,
)
from colloc_fast.cluster.shards import NO_STRINGS, ShardedCorpus
from colloc_fast.cluster.shuffle import Rows, shuffle
from colloc_fast.cluster.usage import observe_shards
from colloc_fast.collocations import DEFAULTS, Collocations, rank
from colloc_fast.common.errors import LimitError
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining._sieve import Sieve
from colloc_fast.mining.planting import plant
from colloc_fast.mining.selection import select, survey
from colloc_fast.mining.settings import Settings

PARTITIONS_PER_THREAD = 4


@dataclass(frozen=True, eq=False)
class Plan:
    """The frequent edges, as two-node patterns, and the partition of each."""

    edges: PatternSet
    homes: NDArray[np.int32]
    count: int  # of partitions


@explained()
def mine(
    corpus: ShardedCorpus,
    settings: Settings = DEFAULTS,
    *,
    jobs: int | None = None,
    progress: bool = False,
) -> Collocations:
    """As `colloc_fast.mine`, with the same result. `jobs` counts the client's threads."""
    cluster = corpus.cluster
    counted = count_labels(corpus, settings.min_count)
    ranks = [cluster.submit(find_ranks, shard.trees, counted) for shard in corpus.shards]
    nodes = sum(shard.node_count for shard in corpus.shards)
    count = max(PARTITIONS_PER_THREAD * cluster.threads, ceil(nodes / corpus.shard_nodes))
    plan = cluster.submit(_plan, count_edges(corpus, ranks, settings.min_count), count=count)
    partitions = shuffle(
        cluster,
        [
            cluster.submit(_deal, shard.trees, own, plan)
            for shard, own in zip(corpus.shards, ranks, strict=True)
        ],
        count,
    )
    labels = counted.result()

    def surveyor(only: PatternSet | None) -> Iterator[bytes]:
        if only is None:
            yield node_records(labels.sums)
        inputs = plan, counted, cluster.share(only)
        surveys = [
            cluster.submit(_survey, rows, *inputs, settings=settings, room=cluster.task_bytes)
            for rows in partitions
        ]
        description = "Mining" if only is None else "Counting neighbours"
        for blocks in cluster.results(surveys, description, progress):
            yield from blocks

    selection = select(surveyor, labels.edge_count, settings, job_count(jobs))
    partitions.clear()
    usage = observe_shards(corpus, counted, ranks, selection.patterns, settings, progress)
    return rank(selection, usage, alphabet_of(labels), settings)


def _plan(edges: NDArray[np.int64], count: int) -> Plan:
    """Partitions with equal shares of the edges' occurrences.

    A parent's edges are neighbours, so that its subtree travels once unless its label is heavy.
    Parents come in a scrambled order, since like labels have subtrees of like sizes.
    """
    edges = edges[np.lexsort((edges[:, 1], edges[:, 0] * 0x9E3779B1 % 2**32))]
    parents, children, sums = edges.T
    homes = (np.cumsum(sums) - sums) // max(ceil(sums.sum() / count), 1)
    items = np.column_stack((np.zeros_like(sums), parents, np.ones_like(sums), children))
    return Plan(PatternSet(items.astype(np.int32).reshape(-1, 2)), homes.astype(np.int32), count)


def _deal(shard: Corpus, ranks: Ranks, plan: Plan) -> Rows:
    return Rows.one_each(deal_subtrees(shard, ranks, plan.edges, plan.homes, plan.count))


def _survey(
    rows: Rows, plan: Plan, labels: Labels, only: PatternSet | None, settings: Settings, room: int
) -> list[bytes]:
    if not len(rows.keys.data):
        return []
    nodes, heads, starts = read_subtrees(rows.keys.data)
    is_content, documents = np.zeros(len(nodes), np.uint8), np.zeros(len(starts) - 1, np.int32)
    trees = Corpus(
        "nodes", "form", NO_STRINGS, nodes, heads, is_content, starts, documents, NO_STRINGS
    )
    alphabet = alphabet_of(labels, np.arange(-1, len(labels.names), dtype=np.int32))
    # Rare edges are cut already, so all may pass.
    forest = plant(trees, alphabet, Sieve(1, 0), 1, ordered=settings.ordered, keep="contexts")
    del trees, nodes, heads, starts
    seeds = plan.edges.take(np.flatnonzero(plan.homes == rows.homes[0]).astype(np.int32))
    blocks = []
    for block in survey(forest, only, settings, 1, seeds=seeds):
        blocks.append(block)
        room -= 4 * len(block)  # they are copied as they are sent
        if room < 0:
            raise LimitError(
                "one partition's frequent patterns fill a worker's memory. Give workers more, "
                f"raise --min-count above {settings.min_count} or lower --max-size; "
                "if the corpus repeats sentences, --dedupe helps too"
            )
    return blocks
