"""Adding up sightings: which are independent, and how a term is spelt."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from taxonomy.extraction.language import spelt_as, term_key
from taxonomy.store import Sighting


def documents(sightings: Sequence[Sighting]) -> list[list[Sighting]]:
    """The sightings by independent document, each sentence once."""
    if len(sightings) == 1:
        return [list(sightings)]
    distinct = {sighting.sentence: sighting for sighting in sightings}
    groups: defaultdict[int, list[Sighting]] = defaultdict(list)
    if len(distinct) == len(sightings):
        for sighting in sightings:
            groups[sighting.source].append(sighting)
        return list(groups.values())
    by_source: defaultdict[int, set[int]] = defaultdict(set)
    for sighting in sightings:
        by_source[sighting.source].add(sighting.sentence)
    homes = _homes(set(map(frozenset, by_source.values())))
    for sentence, sighting in distinct.items():
        groups[homes[sentence]].append(sighting)
    return list(groups.values())


def _homes(texts: set[frozenset[int]]) -> dict[int, int]:
    """For each sentence, the independent document that it counts for.

    Texts that share no sentence are independent. Any other adds its new sentences to one that it
    overlaps, and never merges two. A joined copy comes after its parts, and so adds nothing.
    """
    parts: list[frozenset[int]] = []  # the texts that hold no other
    wholes: list[frozenset[int]] = []
    by_rarest: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
    shared = Counter(chain.from_iterable(texts))
    for text in sorted(texts, key=lambda text: (len(text), sorted(text))):
        if any(part <= text for sentence in text for part in by_rarest.get(sentence, ())):
            wholes.append(text)
        else:
            parts.append(text)
            by_rarest[min(text, key=shared.__getitem__)].append(text)
    # A text that straddles two others must not take the place of both.
    shared = Counter(chain.from_iterable(parts))
    parts.sort(key=lambda text: sum(shared[sentence] - 1 for sentence in text))
    homes: dict[int, int] = {}
    overlapping = []
    for text in parts:
        if any(sentence in homes for sentence in text):
            overlapping.append(text)
        else:
            homes.update(dict.fromkeys(text, min(text)))
    for text in chain(overlapping, wholes):
        home = min(homes[sentence] for sentence in text if sentence in homes)
        for sentence in text:
            homes.setdefault(sentence, home)
    return homes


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


def hyponym_spelling(sightings: Sequence[Sighting]) -> str:
    if len(sightings) == 1:
        return sightings[0].hyponym
    return _commonest({sighting.sentence: sighting.hyponym for sighting in sightings}.values())


def hypernym_spelling(sightings: Sequence[Sighting], key: str) -> str:
    """How the part of the hypernyms that makes up the key is spelt."""
    for sighting in sightings:
        if not sighting.hypernym.endswith(key):
            break
    else:
        return key
    spellings = {sighting.sentence: sighting.hypernym for sighting in sightings}.values()
    return _commonest([spelt_as(whole, key) for whole in spellings])


def _commonest(spellings: Iterable[str]) -> str:
    """On a tie, lower case wins."""
    spellings = list(spellings)
    if len(set(spellings)) == 1:
        return spellings[0]
    return max(Counter(spellings).items(), key=lambda item: (item[1], item[0]))[0]
