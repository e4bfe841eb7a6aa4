"""Mining a sharded corpus: each pattern is counted whole, in the partition of its first edge."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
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
from colloc_fast.cluster.plan import Plan, edges_of, make_plan
from colloc_fast.cluster.shards import ShardedCorpus, bare_trees
from colloc_fast.cluster.shuffle import Parcels, shuffle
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

PARTITIONS_PER_THREAD = 2
PARTITIONS_PER_BIN = 4

_Codes = dict[int, bytes]  # of subtrees, by partition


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
    edges = count_edges(corpus, ranks, settings.min_count).result()
    labels = counted.result()
    least = PARTITIONS_PER_THREAD * cluster.threads

    def count_subset(only: PatternSet | None) -> Iterator[bytes]:
        if only is None:
            yield node_records(labels.sums)
        # A second search is for few patterns. To cut anew along their edges beats keeping all.
        own = edges if only is None else edges_of(only, edges)
        share = own[:, 2].sum() / max(edges[:, 2].sum(), 1)
        count = max(least, ceil(share * corpus.node_count / corpus.partition_nodes))
        # Subtrees take far less room on their way than when mined, so partitions travel together.
        bins = max(least, ceil(count / PARTITIONS_PER_BIN))
        plan = cluster.share(make_plan(own, count))
        sources = [
            cluster.submit(_partition, shard.trees, own_ranks, plan, bins=bins)
            for shard, own_ranks in zip(corpus.shards, ranks, strict=True)
        ]
        inputs = plan, counted, cluster.share(only)
        tasks = [
            cluster.submit(_count_bin, parcels, *inputs, settings=settings, room=cluster.task_bytes)
            for parcels in shuffle(cluster, sources, bins)
        ]
        del sources
        description = "Mining" if only is None else "Counting neighbours"
        for blocks in cluster.results(tasks, description, progress):
            yield from blocks

    selection = select(count_subset, labels.edge_count, settings, job_count(jobs))
    usage = count_shard_wordings(corpus, counted, ranks, selection.patterns, settings, progress)
    return rank(selection, usage, alphabet_of(labels), settings)


def _partition(shard: Corpus, ranks: Ranks, plan: Plan, bins: int) -> Parcels[_Codes]:
    codes = list(enumerate(partition_subtrees(shard, ranks, plan)))
    return Parcels.of(dict(codes[at::bins]) for at in range(bins))


def _count_bin(
    parcels: Parcels[_Codes],
    plan: Plan,
    labels: Labels,
    only: PatternSet | None,
    settings: Settings,
    room: int,
) -> list[bytes]:
    blocks, received = [], list(parcels)
    for number in list(received[0]):
        code = b"".join([codes.pop(number) for codes in received])
        for block in _count(code, plan.seeds(number), labels, only, settings):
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


def _count(
    code: bytes, seeds: PatternSet, labels: Labels, only: PatternSet | None, settings: Settings
) -> Iterable[bytes]:
    if not code:
        return ()
    trees = Corpus("nodes", "form", Columns(bare_trees(*read_subtrees(code))))
    alphabet = alphabet_of(labels, np.arange(-1, len(labels.names), dtype=np.int32))
    # Rare edges are cut already, so all may pass.
    edges = PairFilter(0, passes_all=True)
    forest = build_forest(trees, alphabet, edges, 1, ordered=settings.ordered)
    return count_patterns(forest, only, settings, 1, seeds=seeds)
