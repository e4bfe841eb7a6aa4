"""`--dedupe` across shards. Equal sentences meet in one partition, where the first one wins."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from distributed import Future

from colloc_fast.cluster._keys import take_strings
from colloc_fast.cluster.connection import Cluster
from colloc_fast.cluster.shuffle import Rows, join_strings, shuffle
from colloc_fast.corpus.join import select_sentences
from colloc_fast.corpus.model import Corpus, Strings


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
    keys = shard.text.sentences if shard.text and shard.unit != "nodes" else _spelt_trees(shard)
    places = np.column_stack((np.full(len(keys), number), np.arange(len(keys)))).astype(np.int32)
    return Rows.hashed(keys, places, count)


def _spelt_trees(shard: Corpus) -> Strings:
    """Each node's label and then its head, after a byte that UTF-8 lacks."""
    marks = [b"\xff%d\xff" % head for head in range(-1, shard.heads.max(initial=0) + 1)]
    parts = join_strings([shard.vocabulary, Rows.one_each(marks).keys])
    ids = np.column_stack((shard.labels, shard.heads + 1 + len(shard.vocabulary)))
    nodes = take_strings(parts, ids.ravel())
    return Strings(nodes.data, nodes.offsets[2 * shard.sentence_start])


def _find_repeats(sentences: Rows) -> Rows:
    """The sentences that are not the first of their kind, addressed to their shards."""
    _, kinds = sentences.groups()
    repeats = np.delete(sentences.values, np.unique(kinds, return_index=True)[1], axis=0)
    no_keys = Strings(np.empty(0, np.uint8), np.zeros(len(repeats) + 1, np.int64))
    return Rows(no_keys, repeats[:, 1:], repeats[:, 0].astype(np.int32))


def _drop_repeats(shard: Corpus, repeats: Rows, keep_text: bool) -> Corpus:
    is_first = np.ones(shard.sentence_count, bool)
    is_first[repeats.values] = False
    return select_sentences(shard if keep_text else replace(shard, text=None), is_first)
