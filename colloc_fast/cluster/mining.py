"""Mining a sharded corpus: each pattern is counted whole, in the partition of its first edge."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil

import numpy as np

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
from colloc_fast.cluster.plan import Plan, make_plan
from colloc_fast.cluster.shards import NO_STRINGS, ShardedCorpus
from colloc_fast.cluster.shuffle import Rows, shuffle
from colloc_fast.cluster.usage import observe_shards
from colloc_fast.common.errors import LimitError
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.lexicon.collocations import DEFAULTS, Collocations, rank
from colloc_fast.mining._filter import FrequencyFilter
from colloc_fast.mining._pattern import PatternSet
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
            cluster.submit(_deal, shard.trees, own, plan)
            for shard, own in zip(corpus.shards, ranks, strict=True)
        ],
        count,
    )
    labels = counted.result()

    def count_subset(only: PatternSet | None) -> Iterator[bytes]:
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

    selection = select(count_subset, labels.edge_count, settings, job_count(jobs))
    partitions.clear()
    usage = observe_shards(corpus, counted, ranks, selection.patterns, settings, progress)
    return rank(selection, usage, alphabet_of(labels), settings)


def _deal(shard: Corpus, ranks: Ranks, plan: Plan) -> Rows:
    return Rows.one_each(deal_subtrees(shard, ranks, plan))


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
    forest = build_forest(
        trees, alphabet, FrequencyFilter(1, 0), 1, ordered=settings.ordered, keep="contexts"
    )
    del trees, nodes, heads, starts
    blocks = []
    for block in count_patterns(forest, only, settings, 1, seeds=plan.seeds(rows.homes[0])):
        blocks.append(block)
        room -= 4 * len(block)  # they are copied as they are sent
        if room < 0:
            raise LimitError(
                "one partition's frequent patterns fill a worker's memory. Give workers more, "
                f"raise --min-count above {settings.min_count} or lower --max-size; "
                "if the corpus repeats sentences, --dedupe helps too"
            )
    return blocks
