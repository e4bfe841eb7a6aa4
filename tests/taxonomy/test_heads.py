"""The kernel that scores a word's head nouns, against a plain twin."""

from math import sqrt

import numpy as np
import pytest

from taxonomy.scoring._heads import Heads
from taxonomy.scoring.default import CONSTANTS as C
from taxonomy.scoring.weights import RELIABILITY, weigh
from taxonomy.senses.vectors import Profile
from taxonomy.store import Sighting
from tests.taxonomy.test_cosine import plain_average_link


def by_sentence(group):
    """The best reliability of each sentence, however many copies it has."""
    return [
        max(min(RELIABILITY[s.pattern], 1) for s in group if s.sentence == sentence)
        for sentence in {s.sentence for s in group}
    ]


class Twin:
    def __init__(self, groups, profiles, cosines, barred, uses):
        self.profiles, self.all = profiles, list(range(len(groups)))
        self.weights = np.array([weigh(group)[0] for group in groups])
        self.fair = np.array([weigh([s for s in group if s.is_fair])[0] for group in groups])
        self.repeated = np.array([len(group) > 1 for group in groups])
        reliability = [np.mean(by_sentence(group)) for group in groups]
        self.strengths = self.weights / reliability * [profile.force for profile in profiles]
        capitals = np.array([np.mean([s.hyponym.istitle() for s in group]) for group in groups])
        self.likeness = cosines * (1 - C["case_gap"] * abs(capitals[:, None] - capitals))
        clusters = plain_average_link(self.likeness, self.weights, C["link"])
        first, *others = sorted(clusters, key=lambda cluster: -self.strengths[cluster].sum())
        size = (self.fair[first].sum() + C["class_use"] * uses) / C["sense_scale"]
        needed = C["sense_strength"] * max(size, 1) ** C["sense_growth"]
        self.senses = [first]
        for cluster in others:
            leader = self.leader(cluster)
            fit, openness, _ = self.standing(leader, cluster)
            backing = 1 + min(fit / C["sense_fit"], 1) * self.repeated[leader]
            unlikeness = 1 - max(self.mean(cluster, sense) for sense in self.senses) / C["link"]
            core = sqrt(self.strengths[cluster].sum() * self.strengths[leader])
            if core * backing * openness * unlikeness >= needed and leader not in barred:
                self.senses.append(cluster)

    def leader(self, cluster):
        return max(cluster, key=lambda rank: self.strengths[rank])

    def mean(self, first, second):
        weights = np.outer(self.weights[first], self.weights[second])
        return np.average(self.likeness[np.ix_(first, second)], weights=weights)

    def standing(self, rank, among):
        others = [other for other in among if other != rank]
        rest, weight, profile = self.fair[others].sum(), self.weights[rank], self.profiles[rank]
        fit = self.likeness[rank, others] @ self.fair[others] / (rest + 1)
        return (
            fit,
            sqrt(min(profile.novelty / C["open_class"], 1)),
            sqrt(min(weight / (weight + rest) / profile.telling, 1)),
        )

    def scores(self, rank):
        sense = next((sense for sense in self.senses if rank in sense), None)
        found, most = [], C["most_backing"] if self.repeated.any() else 1
        for among in (sense or self.all, self.all):
            fit, openness, typicality = self.standing(rank, among)
            leads = all(self.fair[other] <= self.weights[rank] for other in among)
            lead = C["lead"] if leads and self.profiles[rank].telling > C["clear_kind"] else 1
            backing = min((1 + fit / C["fit_step"]) * lead, most)
            weight = self.weights[rank] * (1 if sense else C["stray"]) * backing * openness
            found.append(weight / (weight + C["half_sure"]) * typicality)
        if sense and len(self.senses) > 1 and rank == self.leader(sense):
            best = self.weights[rank] * most
            found[0] = max(found[0], min(C["named_sense"], best / (best + C["half_sure"])))
        return found


@pytest.mark.parametrize("seed", range(60))
def test_senses_and_scores_match_the_twin(seed):
    random = np.random.default_rng(seed)
    size = seed % 8 + 1

    def sighting(rank, sentence):
        source, pattern, doubts, case, unfair = random.integers([6, 10, 2, 2, 5]).tolist()
        word = ("bat", "Bat")[case]
        return Sighting(str(rank), sentence, source, pattern, doubts, word, "", unfair > 0)

    groups = [[sighting(rank, n) for n in range(random.integers(1, 7))] for rank in range(size)]
    profiles = [Profile(0, 1, *random.uniform(0.05, [0.5, 0.5, 1.5, 1])) for _ in groups]
    cosines = np.triu(random.random((size, size)) ** 12, 1)
    cosines += cosines.T + np.eye(size)
    twin = Twin(groups, profiles, cosines, {2}, seed)
    heads = Heads([s for group in groups for s in group], weigh, RELIABILITY, C)
    heads.cluster(profiles, cosines, {"2"}, seed)
    assert (heads.groups, heads.senses) == (groups, twin.senses)
    for rank in range(size):
        assert heads.scores(rank) == pytest.approx(twin.scores(rank))
    assert heads.reaching(0.41) == [rank for rank in twin.all if twin.scores(rank)[0] >= 0.41]
