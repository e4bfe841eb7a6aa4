"""The default method: confidence from independent evidence, and senses by average link.

_heads.pyx has the formulas, and docs/quality.md how the constants were chosen.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from math import log

from taxonomy.extraction import Pattern
from taxonomy.extraction.language import MENTIONS, broader, head, term_key
from taxonomy.scoring import Relation, support
from taxonomy.scoring._heads import Heads
from taxonomy.scoring.names import JoinedNames
from taxonomy.scoring.weights import RELIABILITY, weigh
from taxonomy.senses.vectors import WeightedVectors
from taxonomy.store import Sighting, Store

# A large corpus repeats its truths, so one sentence there is mostly a slip. A small one cannot.
THRESHOLD, LARGE_CORPUS = 0.5, 300_000  # sightings
SMALL_THRESHOLD, SMALL_CORPUS = 0.25, 30_000
CONSTANTS = {
    "half_sure": 2.0,  # the weight that gives a confidence of 0.5
    "stray": 0.5,  # what is left of the weight of a hypernym that is in no sense
    "fit_step": 0.1,  # the mean cosine to a sense's other hypernyms that adds a weight once more,
    "most_backing": 3,  # up to so many times in all
    "lead": 1.22,  # what the weight of a sense's heaviest hypernym is multiplied by,
    "clear_kind": 0.25,  # if it has more telling than this
    "open_class": 0.25,  # with less novelty, a class's members are known and newcomers suspect
    "named_sense": THRESHOLD,  # the least score of the name of one of several senses
    "case_gap": 0.7,  # how much of a cosine is lost between hypernyms of Apple and of apple
    "link": 0.03,  # clusters merge above this mean cosine
    "sense_strength": 1.95,  # what a further sense needs beside a first one of up to
    "sense_scale": 6,  # this weight; beyond it more, since errors grow with a word's frequency
    "sense_growth": 0.2,
    "sense_fit": 0.2,  # the mean cosine within a further sense that doubles its strength
    "class_use": 0.1,  # what a sighting as a hypernym adds: such nouns stray into many lists
}
# "Objects such as animals" shows no new sense of a word that is a class in so many sightings.
LARGE_CLASS = 1000
OFTEN_CLASSED = 20  # sightings as a hyponym, which any such class has
FAR = 4  # times as many sightings
_OTHERS = Pattern.AND_OTHER, Pattern.OR_OTHER


class Word:
    """All that is said of a word. Its senses are found when they are first needed."""

    __slots__ = ("_lists", "_names", "_vectors", "heads", "key", "sightings")

    def __init__(self, key: str, sightings: list[Sighting], vectors: WeightedVectors) -> None:
        self.key = key
        self.sightings = sightings
        self.heads = Heads(sightings, weigh, RELIABILITY, CONSTANTS)
        self._vectors = vectors
        self._lists: set[tuple[str, int]] | None = None
        self._names: dict[int, tuple[str, str]] = {}

    def relations(self, min_score: float, under: str | None = None) -> Iterator[Relation]:
        """Those that reach the score: all, or that with the hypernym `under`."""
        heads = self.heads
        wanted = under and head(under)
        for rank in self._reaching(min_score):
            noun, sightings = heads.keys[rank], heads.groups[rank]
            if wanted and wanted != noun:
                continue
            term, sense = self._spellings(rank)
            if under in (None, noun):
                kind = support.hypernym_spelling(sightings, noun)
                yield Relation(term, kind, *heads.scores(rank), heads.documents[rank], sense)
            if under == noun:
                return
            for key, own in _compounds(noun, sightings).items():
                # A compound is not backed, so one sentence for it is seldom enough.
                if under in (None, key) and (len(own) > 1 or _alone(own[0].pattern) >= min_score):
                    weight, documents = weigh(own)
                    score, plain_score = heads.scores(rank, weight)
                    if score >= min_score:
                        kind = support.hypernym_spelling(own, key)
                        yield Relation(term, kind, score, plain_score, documents, sense)

    def scores(self, min_score: float, sense: str, with_strays: bool) -> dict[str, float]:
        """Those of the head nouns that reach the score: a sense's, and perhaps those in none."""
        heads, ranks = self.heads, self._reaching(min_score)
        senses = {-1} if with_strays else set()
        if sense:
            senses.add(heads.sense_of(heads.keys.index(head(term_key(sense)))))
        return {heads.keys[r]: heads.scores(r)[0] for r in ranks if heads.sense_of(r) in senses}

    def weight(self, noun: str) -> float:
        """That of the evidence for a head noun."""
        return self.heads.weights[self.heads.keys.index(noun)] if noun in self.heads.keys else 0.0

    def lists(self) -> set[tuple[str, int]]:
        """The head noun and the sentence of each list that the word stands in."""
        if self._lists is None:
            self._lists = {(sighting.head, sighting.sentence) for sighting in self.sightings}
        return self._lists

    def _reaching(self, min_score: float) -> list[int]:
        heads = self.heads
        if not heads.may_reach(min_score):
            return []
        if not heads.senses:
            profiles = list(map(self._vectors.profile, heads.keys))
            cosines = self._vectors.cosines(profiles, self.key)
            uses = self._vectors.uses(self.key) if len(profiles) > 2 else 0
            barred = MENTIONS
            if uses >= LARGE_CLASS:
                nouns = zip(heads.keys, profiles, strict=True)
                barred |= {noun for noun, profile in nouns if profile.is_vague}
            heads.cluster(profiles, cosines, barred, uses)
        return heads.reaching(min_score)

    def _spellings(self, rank: int) -> tuple[str, str]:
        """The word as it is spelt in the noun's sense (Turkey or turkey), and the sense's name."""
        heads = self.heads
        sense = heads.sense_of(rank)
        if sense < 0:
            return support.hyponym_spelling(heads.groups[rank]), ""
        if sense not in self._names:
            leader = heads.leaders[sense]
            self._names[sense] = (
                support.hyponym_spelling([s for r in heads.senses[sense] for s in heads.groups[r]]),
                support.hypernym_spelling(heads.groups[leader], heads.keys[leader]),
            )
        return self._names[sense]


def _compounds(noun: str, sightings: list[Sighting]) -> dict[str, list[Sighting]]:
    """The head noun's compounds, each with the sightings of it and of its own compounds."""
    compounds: dict[str, list[Sighting]] = {}
    for sighting in sightings:
        if sighting.hypernym != noun:
            for key in _classes(sighting.hypernym):
                compounds.setdefault(key, []).append(sighting)
    compounds.pop(noun, None)
    return compounds


@cache
def _alone(pattern: int) -> float:
    """The best score that one sentence of a pattern can have."""
    weight = RELIABILITY[pattern]
    return weight / (weight + CONSTANTS["half_sure"])


@lru_cache(1 << 16)
def _classes(hypernym: str) -> tuple[str, ...]:
    """The keys of the hypernym and of the wider terms that it ends with."""
    whole = term_key(hypernym)
    return whole, *(key for key in broader(hypernym) if whole.endswith(key))


class DefaultMethod:
    patterns = tuple(Pattern)

    def __init__(self, store: Store) -> None:
        self._store = store
        self._names = JoinedNames(store)
        self.vectors = WeightedVectors(store)

    @property
    def threshold(self) -> float:
        """It rises with the corpus. Pages from a search are drawn from the largest of all."""
        if self._store.is_searched():
            return THRESHOLD
        size = min(max(self.vectors.sightings, SMALL_CORPUS), LARGE_CORPUS)
        rise = log(size / SMALL_CORPUS, LARGE_CORPUS / SMALL_CORPUS)
        return round(SMALL_THRESHOLD + rise * (THRESHOLD - SMALL_THRESHOLD), 2)

    @staticmethod
    def enough_alone(min_score: float) -> Iterable[Pattern]:
        """The patterns of which one sentence may reach the score."""
        return [pattern for pattern in Pattern if _alone(pattern) >= min_score]

    def word(self, key: str) -> Word:
        return self.words([key])[0]

    def words(self, keys: list[str]) -> list[Word]:
        found = zip(keys, self.sightings(keys), strict=True)
        return [Word(key, own, self.vectors) for key, own in found]

    def sightings(self, keys: list[str]) -> list[list[Sighting]]:
        found = map(self._names.kept, keys, self._store.sightings_of(keys))
        return list(map(self._without_contrasts, keys, found))

    def _without_contrasts(self, key: str, sightings: list[Sighting]) -> list[Sighting]:
        """A dog that likes "people and other dogs" is what the others differ from.

        So that pattern alone does not put a large class under a far smaller one.
        """
        if len(sightings) < OFTEN_CLASSED or (uses := self.vectors.uses(key)) < LARGE_CLASS:
            return sightings
        stated = {s.head for s in sightings if s.pattern not in _OTHERS}
        others = {sighting.head for sighting in sightings} - stated
        small = {noun for noun in others if FAR * self.vectors.uses(noun) < uses}
        return [sighting for sighting in sightings if sighting.head not in small]
