"""The default method: confidence from independent evidence, and senses by average link.

docs/taxonomy.md has the formulas, and docs/taxonomy-quality.md how the constants were chosen.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from taxonomy.extraction import Pattern
from taxonomy.extraction.terms import head
from taxonomy.scoring import Relation, support
from taxonomy.scoring.names import JoinedNames
from taxonomy.senses.linkage import average_link
from taxonomy.senses.vectors import USUAL_TELLING, Profile, WeightedVectors
from taxonomy.store import Sighting, Store

THRESHOLD = 0.5
DOUBT = 0.6  # what is left of a sighting's weight after each doubt
REPEATS = 0.7  # n clear sentences in one document weigh n to this power
STRAY = 0.5  # what is left of the weight of a hypernym that is in no sense
HALF_SURE = 2.0  # the weight that gives a confidence of 0.5
FULL_FIT = 0.2  # the mean cosine to a sense's other hypernyms that doubles a hypernym's weight
RARE_WORD = 12  # with more sentences than this, one alone is mostly a slip and gets no backing
OPEN_CLASS = 0.25  # with less novelty, a class's members are mostly known and newcomers suspect

CASE_GAP = 0.7  # how much of a cosine is lost between hypernyms of Apple and of apple
LINK = 0.03  # clusters merge above this mean cosine
SENSE_STRENGTH = 1.95  # what a further sense needs beside a first one of up to
SENSE_SCALE = 6  # this weight; beyond it more, since errors grow with a word's frequency
SENSE_GROWTH = 0.2
# "Words such as bat" is true of any word, and shows no sense of it.
MENTIONS = frozenset({"word", "term", "name", "phrase", "expression"})


class _Head(NamedTuple):
    """A head noun among a word's hypernyms."""

    key: str
    sightings: list[Sighting]
    profile: Profile
    sentences: int
    documents: int
    weight: float
    fair_weight: float  # what it may count for in the scores of the word's other hypernyms
    strength: float  # the weight, less if the noun is vague and more if it is telling
    capitals: float  # the share of its sightings that spell the word with one


class _Standing(NamedTuple):
    backing: float  # 1 to 2: how far like hypernyms back this one
    openness: float  # 0 to 1: less in a class whose members are mostly known
    typicality: float  # 0 to 1: its share of the word's evidence, against the usual share

    def score(self, weight: float, is_head: bool) -> float:
        weight *= self.backing if is_head else 1
        return _confidence(weight * self.openness) * self.typicality


def _confidence(weight: float) -> float:
    return weight / (weight + HALF_SURE)


def _may_be_backed(sentences: int, total: int) -> bool:
    return sentences > 1 or 1 < total <= RARE_WORD


def _best_score(weight: float, sentences: int, total: int) -> float:
    return _confidence(weight * (1 + _may_be_backed(sentences, total)))


def _weight(sighting: Sighting) -> float:
    return DOUBT ** (sighting.doubts + (sighting.pattern == Pattern.INCLUDE))


def _evidence(sightings: Sequence[Sighting]) -> tuple[float, int]:
    """The weight and the documents."""
    documents = support.documents(sightings)
    total = 0.0
    for document in documents:
        if len(document) == 1:
            total += _weight(document[0])
        else:
            weights = [_weight(sighting) for sighting in document]
            total += max(weights) * (sum(weights) / max(weights)) ** REPEATS
    return round(total, 9), len(documents)


def _head(key: str, sightings: list[Sighting], profile: Profile) -> _Head:
    if len(sightings) == 1:  # most are, so this saves time
        only = sightings[0]
        weight = _weight(only)
        sentences, documents, fair_weight = 1, 1, weight * only.is_fair
        capitals = float(not only.hyponym.islower())
    else:
        weight, documents = _evidence(sightings)
        fair = [sighting for sighting in sightings if sighting.is_fair]
        fair_weight = weight if len(fair) == len(sightings) else _evidence(fair)[0]
        spellings = {sighting.sentence: sighting.hyponym for sighting in sightings}.values()
        sentences = len(spellings)
        capitals = 1 - sum(map(str.islower, spellings)) / sentences
    strength = weight * min(max(profile.telling / USUAL_TELLING, 0.3), 1.5)
    return _Head(
        key, sightings, profile, sentences, documents, weight, fair_weight, strength, capitals
    )


class _Word:
    """A word's hypernyms by head noun, their likeness, and their clusters that are senses."""

    def __init__(
        self, key: str, groups: dict[str, list[Sighting]], vectors: WeightedVectors
    ) -> None:
        self.heads = [_head(noun, group, vectors.profile(noun)) for noun, group in groups.items()]
        self.sentences = sum(noun.sentences for noun in self.heads)
        self._likeness: NDArray[np.float64] = vectors.cosines([n.key for n in self.heads], key)
        if len({noun.capitals for noun in self.heads}) > 1:
            capitals = np.array([noun.capitals for noun in self.heads])
            self._likeness *= 1 - CASE_GAP * abs(capitals[:, None] - capitals)
        self.senses = self._senses()

    def spelling(self, ranks: Sequence[int]) -> str:
        """As it is written under these hypernyms: Turkey is a country, and turkey a bird."""
        return support.hyponym_spelling(s for rank in ranks for s in self.heads[rank].sightings)

    def _senses(self) -> list[list[int]]:
        """The strongest cluster, and the others that are strong, coherent and unlike those."""
        clusters = average_link(self._likeness, [noun.weight for noun in self.heads], LINK)
        ranked = [(sum(self.heads[rank].strength for rank in ranks), ranks) for ranks in clusters]
        ranked.sort(key=lambda pair: -pair[0])
        senses = [ranked[0][1]]
        first = sum(self.heads[rank].fair_weight for rank in senses[0])
        needed = SENSE_STRENGTH * max(first / SENSE_SCALE, 1) ** SENSE_GROWTH
        for strength, cluster in ranked[1:]:
            leader = self.leader(cluster)
            core = sqrt(strength * self.heads[leader].strength)
            if 2 * core < needed or self.heads[leader].key in MENTIONS:
                continue
            standing = self.standing(leader, cluster)
            unlikeness = 1 - max(self._mean(cluster, sense) for sense in senses) / LINK
            if core * standing.backing * standing.openness * unlikeness >= needed:
                senses.append(cluster)
        return senses

    def _mean(self, first: list[int], second: list[int]) -> float:
        rows = [self.heads[rank].weight for rank in first]
        columns = [self.heads[rank].weight for rank in second]
        return float(rows @ self._likeness[first][:, second] @ columns / sum(rows) / sum(columns))

    def leader(self, cluster: list[int]) -> int:
        """The hypernym that names the cluster."""
        return max(cluster, key=lambda rank: self.heads[rank].strength)

    def standing(self, rank: int, among: Sequence[int]) -> _Standing:
        """How a hypernym stands among some of the word's: a sense's, or all."""
        noun = self.heads[rank]
        others = {other: self.heads[other].fair_weight for other in among if other != rank}
        rest = sum(others.values())
        fit = 0.0
        if rest and _may_be_backed(noun.sentences, self.sentences):
            cosines = self._likeness[rank].tolist()
            fit = sum(cosines[other] * weight for other, weight in others.items()) / (rest + 1)
        return _Standing(
            1 + min(fit / FULL_FIT, 1),
            sqrt(min(noun.profile.novelty / OPEN_CLASS, 1)),
            sqrt(min(noun.weight / (noun.weight + rest) / noun.profile.telling, 1)),
        )


class DefaultMethod:
    threshold = THRESHOLD

    def __init__(self, store: Store) -> None:
        self._names = JoinedNames(store)
        self._vectors = WeightedVectors(store)

    @staticmethod
    def best_score(sentences: int, total: int) -> float:
        """A bound on the score of a pair with so many of its hyponym's sentences."""
        return _best_score(sentences, sentences, total)

    def relations(
        self, hyponym: str, min_score: float, under: str | None = None
    ) -> Iterator[Relation]:
        """The word's relations that reach the score: all, or that with the hypernym `under`."""
        sightings = self._names.sightings(hyponym)
        groups = support.by_head(sightings)
        total = len({(sighting.head, sighting.sentence) for sighting in sightings})
        word = None  # finding senses is most of the work, and many words need none
        for rank, (noun, group) in enumerate(groups.items()):
            if under and noun != head(under):
                continue
            sentences = len({sighting.sentence for sighting in group})
            if _best_score(sum(map(_weight, group)), sentences, total) >= min_score:
                word = word or _Word(hyponym, groups, self._vectors)
                yield from _relations(word, rank, min_score, under)


def _relations(word: _Word, rank: int, min_score: float, under: str | None) -> Iterator[Relation]:
    """The relations with one head noun and with its compounds."""
    noun, everything = word.heads[rank], range(len(word.heads))
    sense = next((sense for sense in word.senses if rank in sense), None)
    leader = word.heads[word.leader(sense)] if sense else None
    standing = word.standing(rank, sense or everything)
    for key, sightings in _classes(noun, under):
        is_head = key == noun.key
        weight, documents = (noun.weight, noun.documents) if is_head else _evidence(sightings)
        weight *= 1 if sense else STRAY
        score = standing.score(weight, is_head)
        if is_head and noun is leader and len(word.senses) > 1:
            # A sense that was told apart from another has earned its name a place.
            score = max(score, min(THRESHOLD, _best_score(weight, noun.sentences, word.sentences)))
        if score >= min_score:
            yield Relation(
                word.spelling(sense or [rank]),
                support.hypernym_spelling(sightings, key),
                score,
                word.standing(rank, everything).score(weight, is_head),
                documents,
                support.hypernym_spelling(leader.sightings, leader.key) if leader else "",
            )


def _classes(noun: _Head, under: str | None) -> Iterator[tuple[str, list[Sighting]]]:
    """The head noun and its compounds, each with the sightings of it and of its own compounds."""
    if under in (None, noun.key):
        yield noun.key, noun.sightings
    compounds: dict[str, list[Sighting]] = {}
    if under != noun.key:
        for key, sightings in support.by_hypernym(noun.sightings).items():
            while " " in key:
                compounds.setdefault(key, []).extend(sightings)
                key = key.partition(" ")[2]
    yield from (item for item in compounds.items() if under in (None, item[0]))
