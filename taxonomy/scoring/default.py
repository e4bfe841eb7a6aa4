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
from taxonomy.senses.vectors import USUAL_TELLING, WeightedVectors
from taxonomy.store import Sighting, Store

THRESHOLD = 0.5
DOUBT = 0.6  # what is left of a sighting's weight after each doubt
HALF_SURE = 2.0  # the support that scores 0.5
FULL_FIT = 0.2  # the mean cosine to a sense's other hypernyms that doubles a hypernym's support
STRAY = 0.5  # what is left of the weight of a hypernym in no sense
OPEN_CLASS = 0.25  # with less novelty, a class's members are mostly known and newcomers suspect
RARE_WORD = 12  # sentences
CASE_GAP = 0.7  # how much of a cosine is lost between hypernyms of Apple and of apple
LINK = 0.03  # clusters merge above this mean cosine
APART = 0.015  # and are different senses only up to this one
SENSE_STRENGTH = 1.9  # what a further sense needs,
SENSE_SHARE = 0.025  # with this share of the strongest, since errors grow with a word's frequency


class _Evidence(NamedTuple):
    weight: float
    documents: int


class _Head(NamedTuple):
    """A head noun among a word's hypernyms."""

    key: str
    sightings: list[Sighting]
    weight: float
    sentences: int
    documents: int
    fair_weight: float  # what it may hold against the word's other hypernyms
    capitals: float  # the share of its sightings that spell the word with one


class _Standing(NamedTuple):
    backing: float  # 1 to 2: how far like hypernyms back this one
    openness: float  # 0 to 1: less in a class whose members are mostly known
    typicality: float  # 0 to 1: its share of the word's evidence, against the usual one

    def score(self, weight: float, is_head: bool) -> float:
        weight *= self.backing if is_head else 1
        return _confidence(weight * self.openness) * self.typicality


def _weight(sighting: Sighting) -> float:
    return DOUBT ** (sighting.doubts + (sighting.pattern == Pattern.INCLUDE))


def _evidence(sightings: Sequence[Sighting]) -> _Evidence:
    """A clear sentence weighs 1, and n of them in one document the root of n."""
    documents = support.documents(sightings)
    total = 0.0
    for document in documents:
        if len(document) == 1:
            total += _weight(document[0])
        else:
            weights = [_weight(sighting) for sighting in document]
            total += sqrt(max(weights) * sum(weights))
    return _Evidence(round(total, 9), len(documents))


def _head(key: str, sightings: list[Sighting]) -> _Head:
    if len(sightings) == 1:
        only = sightings[0]
        weight = _weight(only)
        return _Head(
            key, sightings, weight, 1, 1, weight * only.is_fair, not only.hyponym.islower()
        )
    weight, documents = _evidence(sightings)
    fair = [sighting for sighting in sightings if sighting.is_fair]
    fair_weight = weight if len(fair) == len(sightings) else _evidence(fair).weight
    spellings = {sighting.sentence: sighting.hyponym for sighting in sightings}.values()
    capitals = 1 - sum(map(str.islower, spellings)) / len(spellings)
    return _Head(key, sightings, weight, len(spellings), documents, fair_weight, capitals)


def _confidence(weight: float) -> float:
    return weight / (weight + HALF_SURE)


def _may_fit(sentences: int, total: int) -> bool:
    """Whether a word's other hypernyms may back this one. One sentence in many is mostly a slip."""
    return sentences > 1 or 1 < total <= RARE_WORD


class _Word:
    """A word's hypernyms by head noun, their likeness, and their clusters that are senses."""

    def __init__(self, key: str, sightings: list[Sighting], vectors: WeightedVectors) -> None:
        self.heads = [_head(*group) for group in support.by_head(sightings).items()]
        self.sentences = sum(noun.sentences for noun in self.heads)
        self._vectors = vectors
        self._weights = np.array([noun.weight for noun in self.heads])
        self._likeness: NDArray[np.float64] = np.zeros((1, 1))
        self.senses = [[0]]
        if len(self.heads) > 1:
            capitals = np.array([noun.capitals for noun in self.heads], float)
            self._likeness = vectors.cosines([noun.key for noun in self.heads], key)
            self._likeness *= 1 - CASE_GAP * abs(capitals[:, None] - capitals)
            self._likeness.flat[:: len(self.heads) + 1] = 0
            self.senses = self._senses()

    def _strength(self, rank: int) -> float:
        """A hypernym's weight, less for a vague one and more for a telling one."""
        noun = self.heads[rank]
        telling = self._vectors.profile(noun.key).telling / USUAL_TELLING
        return noun.weight * sqrt(min(max(telling, 0.3), 1.5))

    def _senses(self) -> list[list[int]]:
        clusters = average_link(self._likeness, self._weights, LINK)
        strengths = [(sum(map(self._strength, cluster)), cluster) for cluster in clusters]
        strengths.sort(key=lambda pair: -pair[0])
        needed = SENSE_STRENGTH + SENSE_SHARE * strengths[0][0]
        senses = [strengths[0][1]]
        for strength, cluster in strengths[1:]:
            if strength >= needed and all(self._mean(cluster, sense) <= APART for sense in senses):
                senses.append(cluster)
        return senses

    def _mean(self, first: list[int], second: list[int]) -> float:
        rows, columns = self._weights[first], self._weights[second]
        total = rows @ self._likeness[first][:, second] @ columns
        return float(total / rows.sum() / columns.sum())

    def leader(self, sense: list[int]) -> _Head:
        """The hypernym that names the sense."""
        return self.heads[sense[0] if len(sense) == 1 else max(sense, key=self._strength)]

    def floor(self, noun: _Head) -> float:
        """The least score of a leader. Where senses were told apart, each has earned its place."""
        is_sure = len(self.senses) > 1 and _may_fit(noun.sentences, self.sentences)
        return THRESHOLD if is_sure else 0.0

    def standing(self, rank: int, among: Sequence[int]) -> _Standing:
        """How a hypernym stands among some of the word's: a sense's, or all."""
        noun = self.heads[rank]
        others = [other for other in among if other != rank]
        profile = self._vectors.profile(noun.key)
        share = noun.weight / (noun.weight + sum(self.heads[other].fair_weight for other in others))
        fit = 0.0
        if others and _may_fit(noun.sentences, self.sentences):
            weights = self._weights[others]
            fit = float(self._likeness[rank, others] @ weights / (weights.sum() + 1)) / FULL_FIT
        return _Standing(
            1 + min(fit, 1.0),
            sqrt(min(profile.novelty / OPEN_CLASS, 1.0)),
            sqrt(min(share / profile.telling, 1.0)),
        )


class DefaultMethod:
    threshold = THRESHOLD

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names = JoinedNames(store)
        self._vectors = WeightedVectors(store)

    @staticmethod
    def best_score(sentences: int, total: int) -> float:
        """A bound on the score of a pair with so many of its hyponym's sentences."""
        return _confidence(sentences * (1 + _may_fit(sentences, total)))

    def relations(
        self, hyponym: str, min_score: float, under: str | None = None
    ) -> Iterator[Relation]:
        """The word's relations that reach the score: all, or that with the hypernym `under`."""
        sightings = self._names.sightings(hyponym)
        if not sightings:
            return
        word = _Word(hyponym, sightings, self._vectors)
        everything = range(len(word.heads))
        senses = {rank: sense for sense in word.senses for rank in sense}
        spelling = support.hyponym_spelling(sightings)
        wanted = under and head(under)
        for rank, noun in enumerate(word.heads):
            if wanted and noun.key != wanted:
                continue
            if self.best_score(noun.sentences, word.sentences) < min_score:
                continue
            sense = senses.get(rank)
            leader = word.leader(sense) if sense else None
            scale = 1.0 if sense else STRAY
            standing = word.standing(rank, sense or everything)
            for key, own in _classes(noun, under):
                is_head = key == noun.key
                weight, documents = (noun.weight, noun.documents) if is_head else _evidence(own)
                score = standing.score(scale * weight, is_head)
                if is_head and noun is leader:
                    score = max(score, word.floor(noun))
                if score >= min_score:
                    yield Relation(
                        spelling,
                        support.hypernym_spelling(own, key),
                        score,
                        word.standing(rank, everything).score(scale * weight, is_head),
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
