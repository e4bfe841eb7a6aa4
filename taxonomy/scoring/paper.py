"""The published method (Miura, Tsuruoka and Tsujii 2004), with its four patterns and thresholds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from taxonomy.extraction import PAPER_PATTERNS, Pattern
from taxonomy.extraction.language import head, is_under
from taxonomy.scoring import Relation, support
from taxonomy.senses.linkage import single_link
from taxonomy.senses.vectors import BinaryVectors
from taxonomy.store import Sighting, Store

THRESHOLD = 0.03
COSINE = 0.05
_PATTERNS = frozenset(map(int, PAPER_PATTERNS))

Counts = list[int]  # sentences, for each pattern


def _counts(sightings: Iterable[Sighting]) -> Counts:
    counts = [0] * len(PAPER_PATTERNS)
    for pattern in {sighting.sentence: sighting.pattern for sighting in sightings}.values():
        counts[pattern] += 1
    return counts


def _sum(counts: Iterable[Counts]) -> Counts:
    return list(map(sum, zip(*counts, strict=True)))


def _score(counts: Counts, totals: Counts) -> float:
    """Equation 3, the sum over patterns of p(hypernym | word, pattern); or 7, within a sense."""
    return sum([count / total for count, total in zip(counts, totals, strict=True) if count])


class PaperWord(NamedTuple):
    sightings: list[Sighting]
    relations: Callable[[float, str | None], Iterator[Relation]]  # as the default method's


class PaperMethod:
    threshold = THRESHOLD
    patterns = PAPER_PATTERNS

    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors = BinaryVectors(store)
        self._parents: dict[str, set[str]] = {}

    @staticmethod
    def enough_alone(min_score: float) -> Iterable[Pattern]:
        """The patterns of which one sentence may reach the score: it can be all that they have."""
        return PAPER_PATTERNS

    def word(self, key: str) -> PaperWord:
        sightings = self._sightings(key)
        return PaperWord(sightings, partial(self._relations, key, sightings))

    def words(self, keys: list[str]) -> list[PaperWord]:
        return list(map(self.word, keys))

    def sightings(self, keys: list[str]) -> list[list[Sighting]]:
        return list(map(self._sightings, keys))

    def _relations(
        self, hyponym: str, sightings: list[Sighting], min_score: float, under: str | None = None
    ) -> Iterator[Relation]:
        groups = support.by_head(sightings)
        wanted = under and head(under)
        if not groups or (wanted and wanted not in groups):
            return
        counts = {noun: _counts(group) for noun, group in groups.items()}
        totals = _sum(counts.values())
        spelling = support.hyponym_spelling(sightings)
        for name, cluster in self._senses(hyponym, counts):
            if not under:
                hypernyms = support.by_hypernym(item for noun in cluster for item in groups[noun])
            elif wanted in cluster:
                hypernyms = {under: [s for s in groups[head(under)] if is_under(s.hypernym, under)]}
            else:
                continue
            in_sense = _sum(counts[noun] for noun in cluster)
            for key, own in hypernyms.items():
                own_counts = _counts(own)
                if own and (score := _score(own_counts, in_sense)) >= min_score:
                    yield Relation(
                        spelling,
                        support.hypernym_spelling(own, key),
                        score,
                        _score(own_counts, totals),
                        len(support.documents(own)),
                        support.hypernym_spelling(groups[name], name),
                    )

    def _sightings(self, hyponym: str) -> list[Sighting]:
        """The word's sightings: those of a fair sample, if there is one."""
        sightings = [s for s in self._store.sightings(hyponym) if s.pattern in _PATTERNS]
        return [sighting for sighting in sightings if sighting.is_fair] or sightings

    def _parents_of(self, noun: str) -> set[str]:
        """The head nouns of the word's hypernyms that reach the threshold."""
        if noun not in self._parents:
            groups = support.by_head(self._sightings(noun))
            counts = {parent: _counts(group) for parent, group in groups.items()}
            totals = _sum(counts.values())
            self._parents[noun] = {p for p in counts if _score(counts[p], totals) >= THRESHOLD}
        return self._parents[noun]

    def _senses(self, hyponym: str, counts: dict[str, Counts]) -> list[tuple[str, list[str]]]:
        """Section 3.2: each cluster's name and head nouns. Step 1 is the grouping by head."""
        heads = list(counts)
        if len(heads) == 1:
            return [(heads[0], heads)]
        ranks = {noun: rank for rank, noun in enumerate(heads)}
        edges = [
            (rank, ranks[parent])
            for rank, noun in enumerate(heads)
            for parent in ranks.keys() & self._parents_of(noun)
        ]
        below = [0] * len(heads)
        for _, parent in edges:
            below[parent] += 1
        branches = single_link(len(heads), edges)
        # The most specific word names a branch; among equals, the commonest.
        names = [
            heads[min(branch, key=lambda rank: (below[rank], -sum(counts[heads[rank]])))]
            for branch in branches
        ]
        similar = (self._vectors.cosines(names, hyponym) > COSINE).nonzero()
        links = zip(similar[0].tolist(), similar[1].tolist(), strict=True)
        return [
            (
                max((names[branch] for branch in cluster), key=lambda noun: sum(counts[noun])),
                [heads[rank] for branch in cluster for rank in branches[branch]],
            )
            for cluster in single_link(len(names), links)
        ]
