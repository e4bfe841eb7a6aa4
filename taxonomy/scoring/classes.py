"""Words as classes: which sense their members are under, and what the members inherit.

"Birds such as cranes" does not say which sense of bird is meant, and "prey such as insects" does
not make every insect prey. What else the members are called settles both. docs/quality.md says
how the constants were chosen.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cache
from math import sqrt
from typing import NamedTuple, cast

from taxonomy.extraction.language import MEASURES, head, is_name, term_key
from taxonomy.scoring import Relation
from taxonomy.scoring.default import DefaultMethod, Word
from taxonomy.scoring.relations import Member, Relations

LARGE_CLASS = 20  # members
VOICES = 15  # how many of the members' other hypernyms are heard
ENOUGH_HEARD = 1.5  # members' worth of other hypernyms, below which they contradict nothing
SILENCE = 0.3  # how compatible members are taken to be when nothing else is said of them
SURE = 0.6  # the score at which one noun is fully under another
ALIKE = 0.25  # the cosine at which two nouns are fully compatible
OWN_SENSE = 0.1  # members less compatible than this with every sense make a class of their own

# What an edge's score times its compatibility must reach, as a share of the corpus's threshold.
BORNE_OUT = 0.5
BEST = 0.2  # for the edge to a class's best hypernym

# A vague noun is a role, unless
ROLE_SIGHTINGS = 50  # it has too few sightings to tell,
CLASSIFIED = 0.1  # or is itself a hyponym so often for each of them,
NAMES = 0.5  # or so many of its members are names, which instances of a kind have


class _Voices(NamedTuple):
    """What some members are called, besides their class's head noun."""

    shares: dict[str, float]  # of the commonest nouns
    heard: float  # how many members' worth they are in all


class Classes:
    """The paper's method has no say here: a class is its word's first sense, and all is passed on.

    Terms are given by key. Answers rest only on the words in question and on what is under them,
    so a part of the hierarchy can be built without the rest.
    """

    def __init__(self, relations: Relations) -> None:
        self._relations = relations

    def usual_sense(self, key: str) -> str:
        """The name of the sense that is the class; empty if the word has no such sense."""
        best = max(self._relations.of(key), key=lambda r: r.plain_score, default=None)
        return best.sense if best else ""

    def sense_for(self, key: str, member: Member) -> str:
        return self.usual_sense(key)

    def passes_on(self, key: str, relation: Relation) -> bool:
        """Whether a relation of the word holds of all that is under its sense, or the usual one."""
        return True

    def weak_hypernyms(self, key: str) -> list[str]:
        """The head nouns that `suggested` may give."""
        return []

    def suggested(self, key: str, among: Container[str] | None) -> Iterator[Relation]:
        """Relations, with any hypernym or with these, that are weak but borne out by members."""
        return iter(())

    def is_role(self, key: str) -> bool:
        """Whether the class is a role or is vague, and no kind."""
        return False

    def is_misnamed(self, key: str) -> bool:
        """Whether the usual sense's name says little or nothing true of the class's members."""
        return False


class JudgedClasses(Classes):
    """The default method's."""

    def __init__(self, relations: Relations, method: DefaultMethod) -> None:
        super().__init__(relations)
        self._vectors = method.vectors
        self._threshold = method.threshold
        self._word = cast(Callable[[str], Word], relations.word)
        self._scores = cache(lambda noun: self._word(noun).scores(relations.weak_score))
        self._senses = cache(self._find_senses)
        self._members = cache(self._find_members)
        self._voices = cache(self._find_voices)
        self._all_voices = cache(lambda key: self._listen(key, relations.members(key)))
        self._subclasses = cache(self._find_subclasses)
        self._compatibility = cache(self._find_compatibility)
        self._best = cache(self._find_best)
        self._roles = cache(self._find_role)
        self._unders = cache(self._under)

    def usual_sense(self, key: str) -> str:
        return self._senses(key)[0]

    def sense_for(self, key: str, member: Member) -> str:
        usual, others = self._senses(key)
        return others.get(member, usual)

    def _find_senses(self, key: str) -> tuple[str, dict[Member, str]]:
        """The usual sense, and the members that belong to another."""
        members, noun = self._relations.members(key), head(key)
        senses: dict[str, set[str]] = defaultdict(set)
        for relation in self._relations.of(key):
            # Time the magazine is not the class time.
            if relation.sense and is_name(relation.hyponym) <= is_name(members[0][1].hypernym):
                senses[relation.sense].add(head(term_key(relation.hypernym)))
        if not senses:
            return "", {}
        voices = self._all_voices(key)
        if len(senses) == 1 and voices.heard < ENOUGH_HEARD:
            return next(iter(senses)), {}
        fits = {s: max(self._fit(voices, other) for other in senses[s]) for s in senses}
        usual = max(fits, key=fits.__getitem__)
        if fits[usual] < OWN_SENSE and voices.heard >= ENOUGH_HEARD:
            usual = ""
        rivals = {term_key(s): s for s in senses if s != usual and not self.is_role(term_key(s))}
        others = {}
        for member in members if rivals else ():
            called = [term_key(r.hypernym) for r in self._relations.of(member[0])]
            rival = next(filter(None, map(rivals.get, called)), None)
            if rival and (set(called) - {noun}).isdisjoint(senses.get(usual, ())):
                others[member] = rival
        return usual, others

    def _find_members(self, key: str, sense: str) -> list[Member]:
        usual, others = self._senses(key)
        return [m for m in self._relations.members(key) if others.get(m, usual) == sense]

    def _find_voices(self, key: str, sense: str) -> _Voices:
        members = self._members(key, sense)
        is_all = len(members) == len(self._relations.members(key))
        return self._all_voices(key) if is_all else self._listen(key, members)

    def _find_subclasses(self, key: str) -> list[int]:
        """For each member that is a class, the number of its own."""
        sizes = (len(self._relations.members(member)) for member, _ in self._relations.members(key))
        return list(filter(None, sizes))

    def _width(self, key: str) -> float:
        return len(self._subclasses(key)) / len(self._relations.members(key))

    def _listen(self, key: str, members: list[Member]) -> _Voices:
        """Each member has up to one voice, shared among its other hypernyms."""
        noun = head(key)
        voices: dict[str, float] = defaultdict(float)
        for member, _ in members:
            heads = self._word(member).heads
            others = dict(zip(heads.keys, heads.weights, strict=True))
            others.pop(noun, None)
            total = sum(others.values()) + 1
            for other, weight in others.items():
                voices[other] += weight / total
        heard = sum(voices.values())
        commonest = Counter(voices).most_common(VOICES)
        total = sum(voice for _, voice in commonest) + (heard + 1) / 10
        return _Voices({other: voice / total for other, voice in commonest}, heard)

    def _under(self, noun: str, other: str) -> float:
        """From 0 to 1, how surely the text puts one noun under another."""
        score = self._scores(noun).get(other, 0)
        if score <= self._scores(other).get(noun, 0):
            return float(noun == other)
        return float(min(score / SURE, 1) ** 2)

    def _fit(self, voices: _Voices, noun: str) -> float:
        """The share of the voices that are compatible with the noun."""
        cosines = self._vectors.likeness(noun, list(voices.shares))
        return sum(
            share
            * max(self._unders(other, noun), self._unders(noun, other), min(cosine / ALIKE, 1))
            for (other, share), cosine in zip(voices.shares.items(), cosines, strict=True)
        )

    def passes_on(self, key: str, relation: Relation) -> bool:
        if relation.sense and len(self._members(key, relation.sense)) <= 1:
            return True  # it carries next to nothing
        return self._holds(key, relation.sense or self.usual_sense(key), relation)

    def weak_hypernyms(self, key: str) -> list[str]:
        threshold = self._relations.min_score
        return [noun for noun, score in self._scores(key).items() if score < threshold]

    def suggested(self, key: str, among: Container[str] | None) -> Iterator[Relation]:
        sense = self.usual_sense(key)
        if len(self._relations.members(key)) <= 1:
            return
        for noun in self.weak_hypernyms(key):
            if among is None or noun in among:
                relations = self._word(key).relations(self._relations.weak_score, noun)
                yield from (r for r in relations if self._holds(key, sense, r))

    def _holds(self, key: str, sense: str, relation: Relation) -> bool:
        if self.is_role(key) or self._is_refused(key, sense, relation):
            return False
        hypernym = term_key(relation.hypernym)
        trust = self._compatibility(key, sense, head(hypernym)) / self._threshold
        carried = len(self._members(key, sense)) + sum(self._subclasses(key))
        is_attested = self._word(key).weight(head(hypernym)) * trust >= sqrt(carried)
        is_strong = is_attested or relation.score * trust >= BORNE_OUT
        if not is_strong and (relation.score * trust < BEST or self._best(key, sense) != hypernym):
            return False
        # What follows needs the hypernym's members, which are slow to find.
        if not self._relations.members(hypernym):
            return False
        if not is_attested and self._width(hypernym) < self._width(key):
            return False
        return not self.is_role(hypernym) or (is_strong and self._best(key, sense) == hypernym)

    def _find_best(self, key: str, sense: str) -> str | None:
        """The accepted hypernym with the most weight, so far as the members bear it out."""
        word = self._word(key)
        nouns = [
            hypernym
            for relation in self._relations.of(key)
            if (relation.sense or self.usual_sense(key)) == sense
            and (hypernym := term_key(relation.hypernym)) == head(hypernym)
            and not self._is_refused(key, sense, relation)
        ]
        return max(
            nouns, key=lambda n: word.weight(n) * self._compatibility(key, sense, n), default=None
        )

    def _is_refused(self, key: str, sense: str, relation: Relation) -> bool:
        """Whether the text contradicts the edge, or states it of only some members."""
        hypernym = term_key(relation.hypernym)
        noun, word, parent = head(hypernym), self._word(key), self._word(hypernym)
        weight = word.weight(noun)
        # That a few birds are small animals says nothing of the rest.
        is_narrow = hypernym != noun and relation.documents < max(weight / 2, 2)
        if parent.weight(head(key)) >= weight or is_narrow or is_name(relation.hyponym):
            return True
        are_equals = len(word.lists() & parent.lists()) >= weight  # vertebrates and invertebrates
        return are_equals and noun not in self._voices(key, sense).shares

    def _find_compatibility(self, key: str, sense: str, noun: str) -> float:
        voices = self._voices(key, sense)
        return (self._fit(voices, noun) * voices.heard + SILENCE) / (voices.heard + 1)

    def is_misnamed(self, key: str) -> bool:
        if len(self._relations.members(key)) < LARGE_CLASS or not (sense := self.usual_sense(key)):
            return False
        noun = term_key(sense)
        if noun in MEASURES or self._vectors.profile(noun).is_vague:
            return True
        borne_out = self._scores(key).get(noun, 0) * self._compatibility(key, sense, noun)
        return borne_out < BORNE_OUT * self._threshold

    def is_role(self, key: str) -> bool:
        return self._roles(head(key))

    def _find_role(self, noun: str) -> bool:
        if noun in MEASURES:  # "species such as birds" counts kinds, and is none
            return True
        profile = self._vectors.profile(noun)
        if not profile.is_vague or profile.sightings < ROLE_SIGHTINGS:
            return False
        if len(self._word(noun).lists()) >= CLASSIFIED * profile.sightings:
            return False
        names = [relation.hyponym[0].isupper() for _, relation in self._relations.members(noun)]
        return sum(names) < NAMES * len(names)


def classes_of(relations: Relations) -> Classes:
    if isinstance(relations.method, DefaultMethod):
        return JudgedClasses(relations, relations.method)
    return Classes(relations)
