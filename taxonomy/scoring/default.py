"""The default method: confidence from independent evidence, and senses by average link."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import sqrt

import numpy as np

from taxonomy.extraction import Pattern
from taxonomy.extraction.terms import is_under
from taxonomy.scoring import Relation, support
from taxonomy.senses.linkage import average_link
from taxonomy.senses.vectors import Vectors
from taxonomy.store import Sighting, Store

DOUBT = 0.6
PRIOR = 2.0
KIN = 3.0
POWER = 0.5
LINK = 0.03
SENSE = 2.5


def _weight(sighting: Sighting) -> float:
    return DOUBT ** (sighting.doubts + (sighting.pattern == Pattern.INCLUDE))


def _evidence(sightings: Sequence[Sighting]) -> tuple[float, int]:
    documents = support.documents(sightings)
    total = 0.0
    for document in documents:
        weights = [_weight(sighting) for sighting in document]
        total += sqrt(max(weights) * sum(weights))
    return total, len(documents)


class DefaultMethod:
    threshold = 0.4
    min_sentences = 2

    def __init__(self, store: Store) -> None:
        self._store = store
        self._vectors = Vectors(store, binary=False)

    def relations(self, hyponym: str, under: str | None = None) -> Iterator[Relation]:
        sightings = self._store.sightings(hyponym)
        if not sightings:
            return
        groups = support.by_head(sightings)
        heads = list(groups)
        evidence = [_evidence(group) for group in groups.values()]
        weights = [weight for weight, _ in evidence]
        fair = [_evidence([s for s in group if s.is_fair])[0] for group in groups.values()]
        cosines = self._vectors.cosines(heads, hyponym)
        np.fill_diagonal(cosines, 0)
        kin = (cosines @ weights).tolist()
        spelling = support.hyponym_spelling(sightings)
        for cluster in average_link(cosines, weights, LINK):
            top = max(cluster, key=lambda rank: weights[rank])
            is_sense = sum(weights[rank] for rank in cluster) >= SENSE
            rival = max(fair[rank] for rank in cluster) if is_sense else max(fair)
            for rank in cluster:
                weight, documents = evidence[rank]
                noun = heads[rank]
                if under is None:
                    keys = {noun, *support.by_hypernym(groups[noun])}
                elif is_under(under, noun):
                    keys = {under}
                else:
                    continue
                for key in sorted(keys):
                    own = [s for s in groups[noun] if is_under(s.hypernym, key)]
                    if not own:
                        continue
                    mass, documents = _evidence(own)
                    mass += min(mass, KIN * kin[rank]) if key == noun else 0
                    confidence = mass / (mass + PRIOR)
                    yield Relation(
                        spelling,
                        support.hypernym_spelling(own, key),
                        confidence * (weight / max(weight, rival)) ** POWER,
                        confidence * (weight / max(weight, *fair)) ** POWER,
                        documents,
                        heads[top] if is_sense else "",
                    )
