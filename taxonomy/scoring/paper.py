"""The published method (Miura, Tsuruoka and Tsujii 2004), with its four patterns and thresholds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from taxonomy.extraction import PAPER_PATTERNS
from taxonomy.extraction.terms import head, is_under
from taxonomy.scoring import Relation, support
from taxonomy.senses.linkage import single_link
from taxonomy.senses.vectors import BinaryVectors
from taxonomy.store import Sighting, Store

THRESHOLD = 0.03
COSINE = 0.05


def _pattern_counts(sightings: Sequence[Sighting]) -> Counter[int]:
    return Counter({sighting.sentence: sighting.pattern for sighting in sightings}.values())


def _score(counts: Counter[int], totals: Counter[int]) -> float:
    """Equation 3: the sum over patterns of p(hypernym | word, pattern)."""
    return sum(count / totals[pattern] for pattern, count in sorted(counts.items()))


class PaperMethod:
    threshold = THRESHOLD

    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors = BinaryVectors(store)
        self._parents: dict[str, set[str]] = {}

    @staticmethod
    def best_score(sentences: int, total: int) -> float:
        """A bound on a pair's score. Even one sentence can be all that a pattern has."""
        return min(sentences, len(PAPER_PATTERNS))

    def relations(
        self, hyponym: str, min_score: float, under: str | None = None
    ) -> Iterator[Relation]:
        """The word's relations that reach the score: all, or that with the hypernym `under`."""
        sightings = self._sightings(hyponym)
        groups = support.by_head(sightings)
        if not groups or (under and head(under) not in groups):
            return
        counts = {noun: _pattern_counts(group) for noun, group in groups.items()}
        totals = sum(counts.values(), Counter())
        spelling = support.hyponym_spelling(sightings)
        for name, cluster in self._senses(hyponym, counts):
            in_sense = sum((counts[noun] for noun in cluster), Counter())
            members = [sighting for noun in cluster for sighting in groups[noun]]
            if under is None:
                hypernyms = support.by_hypernym(members)
            else:
                own = [item for item in members if is_under(item.hypernym, under)]
                hypernyms = {under: own} if own else {}
            for key, own in hypernyms.items():
                own_counts = _pattern_counts(own)
                if (score := _score(own_counts, in_sense)) < min_score:
                    continue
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
        sightings = [s for s in self._store.sightings(hyponym) if s.pattern in PAPER_PATTERNS]
        return [sighting for sighting in sightings if sighting.is_fair] or sightings

    def _parents_of(self, noun: str) -> set[str]:
        """The head nouns of the word's hypernyms that reach the threshold."""
        if noun not in self._parents:
            groups = support.by_head(self._sightings(noun))
            counts = {parent: _pattern_counts(group) for parent, group in groups.items()}
            totals = sum(counts.values(), Counter())
            self._parents[noun] = {p for p in counts if _score(counts[p], totals) >= THRESHOLD}
        return self._parents[noun]

    def _senses(
        self, hyponym: str, counts: dict[str, Counter[int]]
    ) -> Iterator[tuple[str, list[str]]]:
        """Section 3.2: each cluster's name and head nouns. Step 1 is the grouping by head."""
        heads = list(counts)
        ranks = {noun: rank for rank, noun in enumerate(heads)}
        edges = [
            (rank, ranks[parent])
            for rank, noun in enumerate(heads)
            for parent in self._parents_of(noun) & ranks.keys()
        ]
        below = Counter(parent for _, parent in edges)
        branches = single_link(len(heads), edges)
        # The most specific word names a branch; among equals, the commonest.
        names = [
            heads[min(branch, key=lambda rank: (below[rank], -counts[heads[rank]].total()))]
            for branch in branches
        ]
        similar = np.argwhere(np.tril(self._vectors.cosines(names, hyponym), -1) > COSINE)
        for cluster in single_link(len(names), similar.tolist()):
            name = max((names[rank] for rank in cluster), key=lambda noun: counts[noun].total())
            yield name, [heads[rank] for branch in cluster for rank in branches[branch]]
