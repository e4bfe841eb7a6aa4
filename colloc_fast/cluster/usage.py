"""How a sharded corpus uses the chosen patterns. Each range of patterns is summed by one task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from distributed import Future
from numpy.typing import NDArray

from colloc_fast.cluster.counting import Labels, Ranks, alphabet_of
from colloc_fast.cluster.rows import places_by
from colloc_fast.cluster.shards import ShardedCorpus, renumbered
from colloc_fast.cluster.shuffle import Parcels, shuffle
from colloc_fast.collocations.ranked import Usage, count_wordings
from colloc_fast.common.arrays import distinct, narrowed, pack, run_starts
from colloc_fast.common.errors import LimitError
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.settings import Settings
from colloc_fast.wording.occurrences import locate
from colloc_fast.wording.spellings import Spellings, Wordings
from colloc_fast.wording.spread import Spread
from colloc_fast.wording.uses import Uses


class _Share(NamedTuple):
    """A shard's usage of a range of patterns. It has nothing for those that it lacks."""

    places: NDArray[np.integer[Any]]  # in the range
    spread: Spread  # of those
    spellings: Spellings
    # Documents that other shards have too would be counted again, so they are listed.
    sightings: NDArray[np.int64]  # a place in the range in the high half, a document in the low
    # Only the first range has these.
    content_votes: NDArray[np.int64]
    unsplit: Counter[str]


def count_shard_wordings(
    corpus: ShardedCorpus,
    labels: Future[Labels],
    ranks: list[Future[Ranks]],
    patterns: PatternSet,
    settings: Settings,
    progress: bool,
) -> Usage:
    cluster, count = corpus.cluster, corpus.sum_count
    owned = [np.unique(shard.documents[shard.documents >= 0]) for shard in corpus.shards]
    is_split = np.bincount(np.concatenate(owned)) > 1
    size = len(patterns) // count + 1
    ranges = [range(len(patterns))[at * size :][:size] for at in range(count)]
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
                ranges=ranges,
            )
        )
        before += shard.sentence_count
    sums = [
        cluster.submit(_sum_shares, parcels, size=len(ids))
        for parcels, ids in zip(shuffle(cluster, shares, count), ranges, strict=True)
    ]
    del shares
    usages: list[Usage] = list(cluster.results(sums, "Finding wordings", progress))
    found = Wordings(
        Spellings.joined([usage.wordings.spellings for usage in usages]),
        Spread.joined(usage.wordings.spread for usage in usages),
    )
    return replace(usages[0], wordings=found)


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
    ranges: list[range],
) -> Parcels[_Share]:
    """`documents` and `is_split` are by mark. `place` is as `find_wordings` takes a shard's."""
    alphabet, in_split = alphabet_of(labels, ranks), is_split[shard.documents]
    shard = renumbered(shard, documents[shard.documents])
    sighted = [np.empty(0, np.int64)]

    def located() -> Iterator[Uses]:
        for batch in locate(shard, alphabet, patterns, ordered=settings.ordered, jobs=1):
            own = np.flatnonzero(in_split[batch.sentences])
            sighted.append(distinct(pack(batch.rows[own], shard.documents[batch.sentences[own]])))
            yield batch

    try:
        usage = count_wordings(
            shard, alphabet, patterns, settings, 1, shard=place, located=located()
        )
    except LimitError as error:
        raise LimitError(f"after the first {place[0]:,} sentences, {error}") from None
    return Parcels.of(_shares(usage, np.sort(np.concatenate(sighted)), ranges))


def _shares(usage: Usage, sightings: NDArray[np.int64], ranges: list[range]) -> Iterator[_Share]:
    spellings, spread = usage.wordings.spellings, usage.wordings.spread
    by_range = places_by(spellings.owners // max(len(ranges[0]), 1), len(ranges))
    votes, unsplit = usage.content_votes, usage.unsplit
    for ids, rows in zip(ranges, by_range, strict=True):
        places = np.flatnonzero(spread.uses[ids.start : ids.stop])
        first, stop = np.searchsorted(sightings, [ids.start << 32, ids.stop << 32])
        own = sightings[first:stop] - (ids.start << 32)
        found = spread.narrow_copy(places + ids.start)
        yield _Share(narrowed(places), found, spellings.take(rows), own, votes, unsplit)
        votes, unsplit = votes[:0], Counter()


def _sum_shares(parcels: Parcels[_Share], size: int) -> Usage:
    shares, spread, unsplit = list(parcels), Spread.zeros(size), Counter[str]()
    for share in shares:
        spread.add(share.places, share.spread)
        unsplit.update(share.unsplit)
    sightings = np.sort(np.concatenate([share.sightings for share in shares]))
    spread.documents[:] -= np.bincount(sightings[~run_starts(sightings)] >> 32, minlength=size)
    spellings = Spellings.joined([share.spellings for share in shares]).commonest()
    votes = np.sum([share.content_votes for share in shares], axis=0)
    return Usage(Wordings(spellings, spread), votes, unsplit)
