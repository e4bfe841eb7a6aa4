"""`--dedupe` across shards. Equal sentences meet in one partition, where the first one wins."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from distributed import Future

from colloc_fast.cluster.connection import Cluster
from colloc_fast.cluster.shuffle import Rows, shuffle
from colloc_fast.corpus.join import sentence_keys
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.store import Columns


def drop_duplicates(
    cluster: Cluster, shards: list[Future[Corpus]], keep_text: bool
) -> list[Future[Corpus]]:
    count = len(shards)
    sentences = [
        cluster.submit(_list_sentences, shard, number=number, count=count)
        for number, shard in enumerate(shards)
    ]
    found = [cluster.submit(_find_repeats, rows) for rows in shuffle(cluster, sentences, count)]
    return [
        cluster.submit(_drop_repeats, shard, repeats, keep_text=keep_text)
        for shard, repeats in zip(shards, shuffle(cluster, found, count), strict=True)
    ]


def _list_sentences(shard: Corpus, number: int, count: int) -> Rows:
    keys = sentence_keys(shard)
    places = np.column_stack((np.full(len(keys), number), np.arange(len(keys)))).astype(np.int32)
    return Rows.hashed(keys, places, count)


def _find_repeats(sentences: Rows) -> Rows:
    """The sentences that are not the first of their kind, addressed to their shards."""
    _, kinds = sentences.groups()
    repeats = np.delete(sentences.values, np.unique(kinds, return_index=True)[1], axis=0)
    return Rows(Strings.blank(len(repeats)), repeats[:, 1:], repeats[:, 0].astype(np.int32))


def _drop_repeats(shard: Corpus, repeats: Rows, keep_text: bool) -> Corpus:
    is_first = np.ones(shard.sentence_count, bool)
    is_first[repeats.values] = False
    kept = shard if keep_text else shard.only(shard.columns.keys() - {"text"})
    # With all columns made, it no longer holds on to the whole shard.
    return replace(kept, columns=Columns(kept.select(is_first).columns))
