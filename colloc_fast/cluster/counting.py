"""The frequent labels and edges of a sharded corpus. No process sees all the rare ones."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster.shards import ShardedCorpus
from colloc_fast.cluster.shuffle import Rows, join_rows, shuffle
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.mining._filter import rank_labels
from colloc_fast.mining.forest import Alphabet

Ranks = NDArray[np.int32]  # by a shard's label; -1 for a rare one
_Sums = tuple[Rows, NDArray[np.int64]]  # of the frequent keys, and over all keys


class Labels(NamedTuple):
    names: Strings  # by rank
    sums: NDArray[np.int64]  # by rank: nodes, those that have a parent, and their children
    edge_count: int  # of the whole corpus


def count_labels(corpus: ShardedCorpus, min_count: int) -> Future[Labels]:
    cluster, count = corpus.cluster, len(corpus.shards)
    listed = [cluster.submit(_list_labels, shard.trees, count=count) for shard in corpus.shards]
    return cluster.submit(_rank_labels, _sum_frequent(corpus, listed, min_count))


def count_edges(
    corpus: ShardedCorpus, ranks: list[Future[Ranks]], min_count: int
) -> Future[NDArray[np.int64]]:
    """Rows of the frequent edges: a parent's and a child's rank, and their count."""
    cluster, count = corpus.cluster, len(corpus.shards)
    listed = [
        cluster.submit(_list_edges, shard.trees, own, count=count)
        for shard, own in zip(corpus.shards, ranks, strict=True)
    ]
    return cluster.submit(_join_edges, _sum_frequent(corpus, listed, min_count))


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


def _edge_labels(shard: Corpus) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each edge's parent and child."""
    is_child = shard.heads >= 0
    return shard.labels[shard.parents()[is_child]], shard.labels[is_child]


def _list_labels(shard: Corpus, count: int) -> Rows:
    parents, children = _edge_labels(shard)
    size = len(shard.vocabulary)
    sums = [np.bincount(labels, minlength=size) for labels in (shard.labels, children, parents)]
    return Rows.hashed(shard.vocabulary, np.column_stack(sums).astype(np.int32), count)


def _list_edges(shard: Corpus, ranks: Ranks, count: int) -> Rows:
    parents, children = (ranks.take(labels) for labels in _edge_labels(shard))
    pairs = np.column_stack((parents, children)).view(np.int64).ravel()
    edges, sums = np.unique(pairs[(parents | children) >= 0], return_counts=True)
    keys = Strings(edges.view(np.uint8), edges.itemsize * np.arange(len(edges) + 1))
    return Rows.hashed(keys, sums[:, None].astype(np.int32), count)


def _sum_frequent(
    corpus: ShardedCorpus, listed: list[Future[Rows]], min_count: int
) -> list[Future[_Sums]]:
    partitions = shuffle(corpus.cluster, listed, len(listed))
    return [corpus.cluster.submit(_sum_rows, rows, min_count=min_count) for rows in partitions]


def _sum_rows(rows: Rows, min_count: int) -> _Sums:
    """A key is frequent by its first sum."""
    keys, ids = rows.groups()
    # Weights are floats, which count exactly up to 2 ** 53.
    columns = [np.bincount(ids, column, len(keys)) for column in rows.values.T]
    sums = np.column_stack(columns).astype(np.int64)
    summed = Rows(keys, sums, rows.partitions[: len(keys)])
    return summed.take(np.flatnonzero(sums[:, 0] >= min_count)), sums.sum(axis=0)


def _rank_labels(partitions: list[_Sums]) -> Labels:
    frequent = join_rows([rows for rows, _ in partitions])
    order, _ = rank_labels(frequent.keys, range(len(frequent.keys)))
    edge_count = sum(int(totals[1]) for _, totals in partitions)
    return Labels(frequent.keys.take(order), frequent.values[order].astype(np.int64), edge_count)


def _join_edges(partitions: list[_Sums]) -> NDArray[np.int64]:
    frequent = join_rows([rows for rows, _ in partitions])
    return np.column_stack((frequent.keys.data.view(np.int32).reshape(-1, 2), frequent.values))
