"""The frequent labels and edges of a sharded corpus. No process sees all the rare ones."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster._keys import edge_keys, label_sums
from colloc_fast.cluster.rows import Rows
from colloc_fast.cluster.shards import ShardedCorpus
from colloc_fast.cluster.shuffle import Parcels, shuffle
from colloc_fast.common.arrays import narrowed, run_starts
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.mining._filter import rank_labels
from colloc_fast.mining.forest import Alphabet

Ranks = NDArray[np.int32]  # by a shard's label; -1 for a rare one
_Sums = tuple[Rows, int]  # of the frequent labels; and the edges into any
_Edges = tuple[NDArray[np.uint64], NDArray[np.integer[Any]]]  # scrambled keys, and their counts

# Multiplying spreads keys evenly, so that a range of sorted ones makes a partition.
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_UNSCRAMBLE = np.uint64(pow(int(_SCRAMBLE), -1, 2**64))


class Labels(NamedTuple):
    names: Strings  # by rank
    sums: NDArray[np.int64]  # by rank: nodes, those that have a parent, and their children
    edge_count: int  # of the whole corpus


def count_labels(corpus: ShardedCorpus, min_count: int) -> Future[Labels]:
    cluster, count = corpus.cluster, corpus.sum_count
    listed = [cluster.submit(_list_labels, shard.trees, count=count) for shard in corpus.shards]
    partitions = shuffle(cluster, listed, count)
    sums = [cluster.submit(_sum_labels, parcels, min_count=min_count) for parcels in partitions]
    return cluster.submit(_rank_labels, sums)


def count_edges(
    corpus: ShardedCorpus, ranks: list[Future[Ranks]], min_count: int
) -> Future[NDArray[np.int64]]:
    """Rows of the frequent edges: a parent's and a child's rank, and their count."""
    cluster, count = corpus.cluster, corpus.sum_count
    listed = [
        cluster.submit(_list_edges, shard.trees, own, count=count)
        for shard, own in zip(corpus.shards, ranks, strict=True)
    ]
    partitions = shuffle(cluster, listed, count)
    sums = [cluster.submit(_sum_edges, parcels, min_count=min_count) for parcels in partitions]
    return cluster.submit(np.concatenate, sums)


def find_ranks(shard: Corpus, labels: Labels) -> Ranks:
    own = StringTable()
    own.add(shard.vocabulary, np.arange(len(shard.vocabulary), dtype=np.int32))
    ids = own.find(labels.names)
    ranks = np.full(len(own), -1, np.int32)
    ranks[ids[ids >= 0]] = np.flatnonzero(ids >= 0)
    return ranks


def alphabet_of(labels: Labels, ranks: Ranks | None = None) -> Alphabet:
    """For the corpus with these `ranks`, or else for one whose labels are ranks."""
    ids = np.arange(len(labels.names), dtype=np.int32)
    return Alphabet(labels.names, ids, ids if ranks is None else ranks)


def _list_labels(shard: Corpus, count: int) -> Parcels[Rows]:
    return Rows(shard.vocabulary, label_sums(shard)).dealt(count)


def _sum_labels(parcels: Parcels[Rows], min_count: int) -> _Sums:
    rows = Rows.joined(parcels)
    keys, ids = rows.groups()
    # Weights are floats, which count exactly up to 2 ** 53.
    columns = [np.bincount(ids, column, len(keys)) for column in rows.values.T]
    sums = np.column_stack(columns).astype(np.int64)
    return Rows(keys, sums).take(np.flatnonzero(sums[:, 0] >= min_count)), int(sums[:, 1].sum())


def _rank_labels(partitions: list[_Sums]) -> Labels:
    frequent = Rows.joined(rows for rows, _ in partitions)
    order, _ = rank_labels(frequent.keys, range(len(frequent.keys)))
    edge_count = sum(edges for _, edges in partitions)
    return Labels(frequent.keys.take(order), frequent.values[order].astype(np.int64), edge_count)


def _list_edges(shard: Corpus, ranks: Ranks, count: int) -> Parcels[_Edges]:
    keys = edge_keys(shard, ranks)
    keys *= _SCRAMBLE
    keys.sort()
    bounds = np.searchsorted(
        keys, np.arange(1, count, dtype=np.uint64) * np.uint64(2**64 // count - 1)
    )
    return Parcels.of(map(_counted, np.split(keys, bounds)))


def _counted(keys: NDArray[np.uint64]) -> _Edges:
    starts = np.flatnonzero(run_starts(keys))
    return keys[starts], narrowed(np.diff(starts, append=len(keys)))


def _sum_edges(parcels: Parcels[_Edges], min_count: int) -> NDArray[np.int64]:
    keys, counts = map(np.concatenate, zip(*parcels, strict=True))
    order = np.argsort(keys, kind="stable")  # which merges the sorted runs
    starts = np.flatnonzero(run_starts(keys[order]))
    sums = np.add.reduceat(counts[order], starts, dtype=np.int64)
    edges = (keys[order[starts[sums >= min_count]]] * _UNSCRAMBLE).view(np.int64)
    return np.column_stack((edges >> 32, edges & 0xFFFFFFFF, sums[sums >= min_count]))
