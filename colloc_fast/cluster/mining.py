"""Mining a sharded corpus: each pattern is counted whole, in the partition of its first edge."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil

import numpy as np

from colloc_fast.cluster._subtrees import partition_subtrees, read_subtrees
from colloc_fast.cluster.connection import explained
from colloc_fast.cluster.counting import (
    Labels,
    Ranks,
    alphabet_of,
    count_edges,
    count_labels,
    find_ranks,
)
from colloc_fast.cluster.plan import Plan, make_plan
from colloc_fast.cluster.shards import ShardedCorpus, bare_trees
from colloc_fast.cluster.shuffle import Rows, shuffle
from colloc_fast.cluster.usage import count_shard_wordings
from colloc_fast.collocations.ranked import DEFAULTS, Collocations, rank
from colloc_fast.common.errors import LimitError, argument
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Columns
from colloc_fast.mining._filter import PairFilter
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining._table import node_records
from colloc_fast.mining.forest import build_forest
from colloc_fast.mining.selection import count_patterns, select
from colloc_fast.mining.settings import Settings

PARTITIONS_PER_THREAD = 4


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
    edges = count_edges(corpus, ranks, settings.min_count)
    plan = cluster.submit(make_plan, edges, counted, count=count)
    partitions = shuffle(
        cluster,
        [
            cluster.submit(_partition, shard.trees, own, plan)
            for shard, own in zip(corpus.shards, ranks, strict=True)
        ],
        count,
    )
    labels = counted.result()

    def count_subset(only: PatternSet | None) -> Iterator[bytes]:
        if only is None:
            yield node_records(labels.sums)
        inputs = plan, counted, cluster.share(only)
        tasks = [
            cluster.submit(
                _count_partition, rows, *inputs, settings=settings, room=cluster.task_bytes
            )
            for rows in partitions
        ]
        description = "Mining" if only is None else "Counting neighbours"
        for blocks in cluster.results(tasks, description, progress):
            yield from blocks

    selection = select(count_subset, labels.edge_count, settings, job_count(jobs))
    partitions.clear()
    usage = count_shard_wordings(corpus, counted, ranks, selection.patterns, settings, progress)
    return rank(selection, usage, alphabet_of(labels), settings)


def _partition(shard: Corpus, ranks: Ranks, plan: Plan) -> Rows:
    return Rows.one_each(partition_subtrees(shard, ranks, plan))


def _count_partition(
    rows: Rows, plan: Plan, labels: Labels, only: PatternSet | None, settings: Settings, room: int
) -> list[bytes]:
    if not len(rows.keys.data):
        return []
    trees = Corpus("nodes", "form", Columns(bare_trees(*read_subtrees(rows.keys.data))))
    alphabet = alphabet_of(labels, np.arange(-1, len(labels.names), dtype=np.int32))
    # Rare edges are cut already, so all may pass.
    edges = PairFilter(0, passes_all=True)
    forest = build_forest(trees, alphabet, edges, 1, ordered=settings.ordered)
    del trees
    blocks = []
    for block in count_patterns(forest, only, settings, 1, seeds=plan.seeds(rows.partitions[0])):
        blocks.append(block)
        room -= 4 * len(block)  # they are copied as they are sent
        if room < 0:
            raise LimitError(
                "one partition's frequent patterns fill a worker's memory. Give workers more, "
                f"raise {argument('min_count')} above {settings.min_count} or lower "
                f"{argument('max_size')}; if the corpus repeats sentences, "
                f"{argument('dedupe', True)} helps too"
            )
    return blocks
