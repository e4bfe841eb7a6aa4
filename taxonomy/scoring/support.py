"""Adding up sightings: which are independent, and how a term is spelt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from taxonomy.extraction.terms import term_key
from taxonomy.senses.linkage import single_link
from taxonomy.store import Sighting


def documents(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
    """The sightings by independent document, each sentence once.

    Sources that share one of the sentences are one document, so a copy never adds weight.
    """
    if len(sightings) == 1:
        return [list(sightings)]
    by_source: defaultdict[int, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        by_source[sighting.source].append(sighting)
    if len({sighting.sentence for sighting in sightings}) == len(sightings):
        return list(by_source.values())
    distinct = {sighting.sentence: sighting for sighting in sightings}
    ranks = {sentence: rank for rank, sentence in enumerate(distinct)}
    links = (
        (ranks[group[0].sentence], ranks[sighting.sentence])
        for group in by_source.values()
        for sighting in group
    )
    sentences = list(distinct.values())
    return [[sentences[rank] for rank in group] for group in single_link(len(ranks), links)]


def by_head(sightings: Iterable[Sighting]) -> dict[str, list[Sighting]]:
    groups: defaultdict[str, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        groups[sighting.head].append(sighting)
    return groups


def by_hypernym(sightings: Iterable[Sighting]) -> dict[str, list[Sighting]]:
    groups: defaultdict[str, list[Sighting]] = defaultdict(list)
    for sighting in sightings:
        groups[term_key(sighting.hypernym)].append(sighting)
    return groups


def hyponym_spelling(sightings: Iterable[Sighting]) -> str:
    return _commonest({sighting.sentence: sighting.hyponym for sighting in sightings}.values())


def hypernym_spelling(sightings: Iterable[Sighting], key: str) -> str:
    """How the last words of the hypernyms, those that make up the key, are spelt."""
    words = key.count(" ") + 1
    spellings = {sighting.sentence: sighting.hypernym for sighting in sightings}.values()
    return _commonest([" ".join(spelling.split(" ")[-words:]) for spelling in spellings])


def _commonest(spellings: Iterable[str]) -> str:
    """On a tie, lower case wins."""
    spellings = list(spellings)
    if len(set(spellings)) == 1:
        return spellings[0]
    return max(Counter(spellings).items(), key=lambda item: (item[1], item[0]))[0]
