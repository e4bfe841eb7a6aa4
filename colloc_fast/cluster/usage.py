"""How a sharded corpus uses the chosen patterns. Each range of patterns is summed by one task."""

from __future__ import annotations

import pickle
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster.counting import Labels, Ranks, alphabet_of
from colloc_fast.cluster.shards import ShardedCorpus, renumbered
from colloc_fast.cluster.shuffle import Rows, shuffle
from colloc_fast.collocations.ranked import Usage, count_wordings
from colloc_fast.common.arrays import pack
from colloc_fast.common.errors import LimitError
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.settings import Settings
from colloc_fast.wording.occurrences import locate
from colloc_fast.wording.spellings import Spellings, Wordings
from colloc_fast.wording.spread import Spread


class _Share(NamedTuple):
    """A shard's usage of a range of patterns."""

    usage: Usage  # its spread is that of the range; only the first has the counts of labels
    # Documents that other shards have too would be counted again, so they are listed.
    sightings: NDArray[np.int64]  # a place in the range in the high half, a document in the low


def count_shard_wordings(
    corpus: ShardedCorpus,
    labels: Future[Labels],
    ranks: list[Future[Ranks]],
    patterns: PatternSet,
    settings: Settings,
    progress: bool,
) -> Usage:
    cluster, count = corpus.cluster, len(corpus.shards)
    owned = [np.unique(shard.documents[shard.documents >= 0]) for shard in corpus.shards]
    is_split = np.bincount(np.concatenate(owned)) > 1
    shared, shares, before = cluster.share(patterns), [], 0
    for shard, own in zip(corpus.shards, ranks, strict=True):
        shares.append(
            cluster.submit(
                _count_shard,
                *(shard.trees, labels, own, shared),
                documents=shard.documents,
                is_split=is_split[shard.documents],
                place=(before, corpus.sentence_count),
                settings=settings,
                count=count,
            )
        )
        before += shard.sentence_count
    sums = [cluster.submit(_sum_shares, rows) for rows in shuffle(cluster, shares, count)]
    del shares
    ranges: list[Usage] = list(cluster.results(sums, "Finding wordings", progress))
    found = Wordings(
        Spellings.joined([usage.wordings.spellings for usage in ranges]),
        Spread.joined(usage.wordings.spread for usage in ranges),
    )
    return replace(ranges[0], wordings=found)


def _count_shard(
    shard: Corpus,
    labels: Labels,
    ranks: Ranks,
    patterns: PatternSet,
    *,
    documents: NDArray[np.int32],
    is_split: NDArray[np.bool_],
    place: tuple[int, int],
    settings: Settings,
    count: int,
) -> Rows:
    """`documents` and `is_split` are by mark. `place` is as `find_wordings` takes a shard's."""
    alphabet, in_split = alphabet_of(labels, ranks), is_split[shard.documents]
    shard = renumbered(shard, documents[shard.documents])
    try:
        usage = count_wordings(shard, alphabet, patterns, settings, 1, shard=place)
    except LimitError as error:
        raise LimitError(f"after the first {place[0]:,} sentences, {error}") from None
    if in_split.all() and np.ptp(shard.documents) == 0:  # as in a file with no document marks
        sightings = np.flatnonzero(usage.wordings.spread.documents) << 32 | int(shard.documents[0])
    else:
        sightings = _sightings(shard.select(in_split), alphabet, patterns, settings)
    return Rows.one_each([pickle.dumps(share) for share in _ranges(usage, sightings, count)])


def _sightings(
    corpus: Corpus, alphabet: Alphabet, patterns: PatternSet, settings: Settings
) -> NDArray[np.int64]:
    found = [np.empty(0, np.int64)]
    if corpus.sentence_count:
        for batch in locate(corpus, alphabet, patterns, ordered=settings.ordered, jobs=1):
            found.append(np.unique(pack(batch.rows, corpus.documents[batch.sentences])))
    return np.sort(np.concatenate(found))


def _ranges(usage: Usage, sightings: NDArray[np.int64], count: int) -> list[_Share]:
    whole = usage.wordings
    size = len(whole.spread) // count + 1
    order = np.argsort(whole.spellings.owners, kind="stable")
    ends = np.searchsorted(whole.spellings.owners[order], size * np.arange(1, count))
    parts = [
        Wordings(whole.spellings.take(rows), whole.spread[at * size :][:size])
        for at, rows in enumerate(np.split(order, ends))
    ]
    no_labels = Usage(whole, usage.content_votes[:0], Counter())
    bounds = pairwise(np.searchsorted(sightings, size * np.arange(count + 1) << 32))
    return [
        _Share(
            replace(no_labels if at else usage, wordings=part),
            sightings[first:stop] - (at * size << 32),
        )
        for at, (part, (first, stop)) in enumerate(zip(parts, bounds, strict=True))
    ]


def _sum_shares(rows: Rows) -> Usage:
    total, sightings = _sum(rows, 0, len(rows.keys))
    sightings, numbers = np.unique(sightings, return_counts=True)
    np.subtract.at(total.wordings.spread.documents, sightings >> 32, numbers - 1)
    wordings = Wordings(total.wordings.spellings.commonest(), total.wordings.spread)
    return replace(total, wordings=wordings)


def _sum(rows: Rows, first: int, stop: int) -> _Share:
    """By halves, since each addition copies."""
    if stop - first == 1:
        share: _Share = pickle.loads(rows.keys.slice(first, stop).data.data)
        return share
    left, right = _sum(rows, first, (first + stop) // 2), _sum(rows, (first + stop) // 2, stop)
    return _Share(left.usage + right.usage, np.append(left.sightings, right.sightings))
