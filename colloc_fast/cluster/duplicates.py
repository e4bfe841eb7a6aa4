"""`--dedupe` across shards. Equal sentences meet in one partition, where the first one wins."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster.connection import Cluster
from colloc_fast.cluster.rows import Rows, places_by
from colloc_fast.cluster.shuffle import Parcels, shuffle
from colloc_fast.corpus.join import sentence_keys
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Columns

_Repeats = Parcels[NDArray[np.integer[Any]]]  # numbers of sentences in their shard


def drop_duplicates(
    cluster: Cluster, shards: list[Future[Corpus]], keep_text: bool
) -> list[Future[Corpus]]:
    count = len(shards)
    sentences = [
        cluster.submit(_list_sentences, shard, number=number, count=count)
        for number, shard in enumerate(shards)
    ]
    partitions = shuffle(cluster, sentences, count)
    found = [cluster.submit(_find_repeats, rows, count=count) for rows in partitions]
    return [
        cluster.submit(_drop_repeats, shard, repeats, keep_text=keep_text)
        for shard, repeats in zip(shards, shuffle(cluster, found, count), strict=True)
    ]


def _list_sentences(shard: Corpus, number: int, count: int) -> Parcels[Rows]:
    keys = sentence_keys(shard)
    places = np.column_stack((np.full(len(keys), number), np.arange(len(keys))))
    return Rows(keys, places).dealt(count)


def _find_repeats(parcels: Parcels[Rows], count: int) -> _Repeats:
    """The sentences that are not the first of their kind, addressed to their shards."""
    sentences = Rows.joined(parcels)
    _, kinds = sentences.groups()
    repeats = np.delete(sentences.values, np.unique(kinds, return_index=True)[1], axis=0)
    return Parcels.of(repeats[own, 1] for own in places_by(repeats[:, 0].astype(np.int32), count))


def _drop_repeats(shard: Corpus, repeats: _Repeats, keep_text: bool) -> Corpus:
    is_first = np.ones(shard.sentence_count, bool)
    is_first[np.concatenate(list(repeats))] = False
    kept = shard if keep_text else shard.only(shard.columns.keys() - {"text"})
    # With all columns made, it no longer holds on to the whole shard.
    return replace(kept, columns=Columns(kept.select(is_first).columns))
