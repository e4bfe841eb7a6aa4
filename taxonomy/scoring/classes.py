"""Words as classes: which sense their members are under, and what the members inherit.

"Birds such as cranes" does not say which sense of bird is meant, and "prey such as insects" does
not make every insect prey. What else the members are called settles both (voices.py).

An edge from a class has two witnesses, each worth up to 1, and holds if together they reach 1:

- The text: the relation's score over twice the threshold, less for a hypernym that is much rarer
  than the class's commonest. So two clear documents in a large corpus are worth a half.
- The members: their inclusion, which is a half if nothing else is said of them. The more members
  a class has, the more their silence counts against an edge.

A word with no members is under the class that names its sense. Its further classes have the same
two witnesses: the text, and how far that class and the first overlap.

Members alone can also put a class under a noun that no sentence gives it. Nothing is inherited into
a role, though a role may be under a kind. docs/quality.md says how the constants were chosen.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cache
from math import sqrt
from typing import cast

from colloc_fast.common.cache import cached_property
from taxonomy.extraction.language import MEASURES, PERSON, head, is_name, term_key
from taxonomy.scoring import Relation
from taxonomy.scoring.default import CONSTANTS, THRESHOLD, DefaultMethod, Word
from taxonomy.scoring.pronouns import Pronouns
from taxonomy.scoring.relations import Member, Relations
from taxonomy.scoring.voices import SILENCE, Voices
from taxonomy.senses.vectors import DEFINITIONS

LARGE_CLASS = 20  # members
OWN_SENSE = 0.2  # members with less inclusion in every sense make a class of their own
RARER = 0.25  # the text's word is scaled by the hypernym's share of the commonest, to this power
BETWEEN = 0.6  # the support that is enough for a class between the child and another parent
WITNESSES = 2  # members that must bear out a weak relation; twice as many if there is none
# Members alone do not place a class with less telling: donors are countries, but a donor is none.
INCIDENTAL = 0.05

# A member's further class needs so much from the text and from its overlap with the first,
AGREEING, VAGUE_AGREEING = 0.87, 0.97
BEYOND_DOUBT = 8  # or so many documents,
NARROWER, OVERLAP = 0.9, 0.3  # or, if weakly stated, to lie within the first and be much of it

# A vague noun is a role, unless
ROLE_SIGHTINGS = 50  # it has too few sightings to tell,
CLASSIFIED = 0.1  # or is itself a hyponym so often for each of them,
NAMES = 0.5  # or so many of its members are names, which instances of a kind have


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

    def suggested(
        self, key: str, among: Container[str] | None
    ) -> Iterator[tuple[str, Relation | None]]:
        """The nouns, of all or of these, that members put a class under, with any weak relation."""
        return iter(())

    def agrees(self, key: str, relation: Relation) -> bool:
        """Whether a relation of a sense with no members fits what the sense is mostly called."""
        return True

    def narrower(self, key: str) -> Iterator[Relation]:
        """The word's weak relations with classes that lie within its best-attested one."""
        return iter(())

    def sense_of_ending(self, key: str, wider: str) -> str:
        """The sense of the word that a compound ends with, if their hypernyms show one."""
        return ""

    def is_literal(self, key: str, wider: str) -> bool:
        """Whether a compound is a kind of the class that it ends with. A hot dog is no dog."""
        return bool(self._relations.members(key))

    def witnesses(self, key: str, noun: str) -> list[str]:
        """The class's members that are also called by the noun, the best attested first."""
        return []

    def may_be_under(self, noun: str) -> set[str]:
        """Every class for which `suggested` may give the noun."""
        return set()

    @property
    def people(self) -> dict[str, int]:
        """The nouns for people, with the sentences that show each to be one."""
        return {}

    def is_person(self, key: str) -> bool:
        """Whether its relative pronoun shows the noun to be for people."""
        return False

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
        self._profile = method.vectors.profile
        self._threshold = method.threshold
        self._word = cast(Callable[[str], Word], relations.word)
        self._senses = cache(self._find_senses)
        self._members = cache(self._find_members)
        self._voices = cache(self._find_voices)
        self._all_voices = cache(lambda key: self._listen(key, relations.members(key)))
        self._support = cache(self._find_support)
        self._roles = cache(self._find_role)
        self._has_names = cache(self._find_names)

    def usual_sense(self, key: str) -> str:
        return self._senses(key)[0]

    def sense_for(self, key: str, member: Member) -> str:
        usual, others = self._senses(key)
        return others.get(member, usual)

    def _find_senses(self, key: str) -> tuple[str, dict[Member, str]]:
        """The usual sense, and the members that have another's name and none of its hypernyms."""
        members, noun = self._relations.members(key), head(key)
        senses: dict[str, set[str]] = defaultdict(set)
        for relation in self._relations.of(key):
            # Time the magazine is not the class time.
            if relation.sense and is_name(relation.hyponym) <= is_name(members[0][1].hypernym):
                senses[relation.sense].add(head(term_key(relation.hypernym)))
        if not senses:
            return "", {}
        inclusion = self._all_voices(key).inclusion
        fits = {sense: max(map(inclusion, nouns)) for sense, nouns in senses.items()}
        usual = max(fits, key=fits.__getitem__)
        if fits[usual] < OWN_SENSE and not self._shares_documents(key, senses[usual]):
            usual = ""
        rivals = {term_key(s): s for s in senses if s != usual and not self._is_vague(term_key(s))}
        others = {}
        for member in members if rivals else ():
            called = [term_key(r.hypernym) for r in self._relations.of(member[0])]
            rival = next(filter(None, map(rivals.get, called)), None)
            if rival and (set(called) - {noun}).isdisjoint(senses.get(usual, ())):
                others[member] = rival
        return usual, others

    def _shares_documents(self, key: str, nouns: set[str]) -> bool:
        """Whether the word is mostly called so where it is also a class: one text, one sense."""
        noun, members = head(key), self._relations.members(key)
        own = {s.source for s in self._word(key).sightings if s.head in nouns}
        uses = (s for member, _ in members for s in self._word(member).sightings if s.head == noun)
        return 2 * len(own.intersection(s.source for s in uses)) >= max(len(own), 1)

    def _find_members(self, key: str, sense: str) -> list[Member]:
        usual, others = self._senses(key)
        return [m for m in self._relations.members(key) if others.get(m, usual) == sense]

    def _find_voices(self, key: str, sense: str) -> Voices:
        members = self._members(key, sense)
        is_all = len(members) == len(self._relations.members(key))
        return self._all_voices(key) if is_all else self._listen(key, members)

    def _listen(self, key: str, members: list[Member]) -> Voices:
        return Voices(head(key), (self._word(member) for member, r in members if r.documents))

    def _find_support(self, key: str, sense: str) -> dict[str, float]:
        """For the head nouns that the text gives the sense, what it and the members are worth."""
        word, voices = self._word(key), self._voices(key, sense)
        scores = word.scores(self._relations.weak_score, sense, sense == self.usual_sense(key))
        weights = {noun: word.weight(noun) for noun in scores}
        commonest = max((w for noun, w in weights.items() if not self._is_vague(noun)), default=0)
        support = {}
        for noun, weight in weights.items():
            # Backing by like nouns says much what the members say, and must not count twice.
            score = min(scores[noun], weight / (weight + CONSTANTS["half_sure"]))
            rarity = (weight / max(commonest, weight)) ** RARER
            support[noun] = min(score / (2 * self._threshold), 1) * rarity + voices.inclusion(noun)
        return support

    def passes_on(self, key: str, relation: Relation) -> bool:
        sense, hypernym = relation.sense or self.usual_sense(key), term_key(relation.hypernym)
        if relation.sense and len(self._members(key, sense)) <= 1:
            return True  # it carries next to nothing
        if hypernym == PERSON and self.is_person(key) and sense == self.usual_sense(key):
            return True
        noun, support = head(hypernym), self._support(key, sense)
        weight = self._word(key).weight(noun)
        if is_name(relation.hyponym) or support.get(noun, 0) < BETWEEN:
            return False
        if hypernym == noun and self._is_defined(key, noun):
            return self._is_allowed(key, sense, hypernym)
        # That a few birds are small animals says nothing of the rest.
        if hypernym != noun and (
            relation.documents < max(weight / 2, 2)
            or len(self._relations.members(hypernym)) <= WITNESSES
        ):
            return False
        if support[noun] < 1:
            # Gulls are seldom called vertebrates, but birds often are, and both are animals.
            above = (term_key(r.hypernym) for r in self._relations.of(noun))
            if weight < sqrt(len(self._members(key, sense))) or not any(
                support.get(other, 0) >= 1 and not self._is_vague(other) for other in above
            ):
                return False
        return self._is_allowed(key, sense, hypernym)

    def _is_defined(self, key: str, noun: str) -> bool:
        """A textbook defines a class once, and need not call the members so again."""
        sightings = (s for s in self._word(key).sightings if s.head == noun and not s.doubts)
        return (
            self._threshold < THRESHOLD
            and any(DEFINITIONS >> sighting.pattern & 1 for sighting in sightings)
            and self._is_wider(noun, key)
            and self._shares_documents(key, {noun})
        )

    def suggested(
        self, key: str, among: Container[str] | None
    ) -> Iterator[tuple[str, Relation | None]]:
        if key != head(key) or len(self._relations.members(key)) < WITNESSES:
            return
        sense, word = self.usual_sense(key), self._word(key)
        voices, support = self._voices(key, sense), self._support(key, sense)
        accepted = {term_key(relation.hypernym) for relation in self._relations.of(key)}
        nouns = {n for n in support if support[n] >= 1 and voices.called[n] >= WITNESSES}
        nearest = voices.commonest()
        if (
            nearest
            and self._may_infer(key, voices.called[nearest])
            and voices.inclusion(nearest) == 1
            # Where little is said, a few members are full inclusion: some substances are molecules.
            and 2 * voices.called[nearest] > len(self._members(key, sense))
        ):
            nouns.add(nearest)
        for noun in sorted(nouns):
            if (
                noun not in accepted
                and (among is None or noun in among)
                and self._is_wider(noun, key)
                and self._is_allowed(key, sense, noun)
                and self._relations.members(noun)
            ):
                yield noun, next(word.relations(0, noun), None)

    def _may_infer(self, key: str, witnesses: int) -> bool:
        return witnesses >= 2 * WITNESSES and self._profile(key).telling >= INCIDENTAL

    def agrees(self, key: str, relation: Relation) -> bool:
        noun, leader = head(term_key(relation.hypernym)), head(term_key(relation.sense))
        if noun == leader or relation.documents >= BEYOND_DOUBT:
            return True
        overlap = (self._inclusion(noun, leader) + self._inclusion(leader, noun)) / 2
        needed = VAGUE_AGREEING if self._is_vague(noun) else AGREEING
        return relation.plain_score / (2 * self._threshold) + overlap / 2 >= needed

    def narrower(self, key: str) -> Iterator[Relation]:
        word, accepted = self._word(key), self._relations.of(key)
        if not accepted or len(word.lists()) <= WITNESSES:
            return
        sense = max(accepted, key=lambda relation: relation.plain_score).sense
        leader, known = head(term_key(sense)), {term_key(r.hypernym) for r in accepted}
        for noun in word.scores(self._relations.weak_score, sense, False):
            if (
                noun not in known
                and self._inclusion(noun, leader) >= NARROWER
                and self._inclusion(leader, noun) > OVERLAP
            ):
                yield next(word.relations(0, noun))._replace(sense=sense)

    def _inclusion(self, noun: str, other: str) -> float:
        """How much of the first class is under the other."""
        return self._all_voices(noun).inclusion(other)

    def sense_of_ending(self, key: str, wider: str) -> str:
        word, shared = self._word(key), dict[str, float]()
        for relation in self._relations.of(wider):
            noun = term_key(relation.hypernym)
            if relation.sense and not is_name(relation.hyponym) and not self._is_vague(noun):
                shared[relation.sense] = shared.get(relation.sense, 0) + word.weight(noun)
        best = max(shared, key=shared.__getitem__, default="")
        return best if best and shared[best] > word.weight(head(wider)) / 2 else ""

    def is_literal(self, key: str, wider: str) -> bool:
        kinds = {head(term_key(relation.hypernym)) for relation in self._relations.of(wider)}
        is_alike = not kinds.union([head(key)]).isdisjoint(self._word(key).heads.keys)
        return is_alike or super().is_literal(key, wider)

    def witnesses(self, key: str, noun: str) -> list[str]:
        members = sorted(self._members(key, self.usual_sense(key)), key=lambda m: -m[1].documents)
        stated = ((self._word(member), r.hyponym) for member, r in members if r.documents)
        return [term for word, term in stated if noun in word.heads.beside(key)]

    def may_be_under(self, noun: str) -> set[str]:
        shared = Counter(
            term_key(relation.hypernym)
            for word in self._relations.candidates(noun)
            for relation in self._relations.of(word)
        )
        return {
            key
            for key, count in shared.items()
            if count >= WITNESSES and key == head(key) and self._is_wider(noun, key)
            if self._word(key).weight(noun) or self._may_infer(key, count)
        }

    @cached_property
    def _pronouns(self) -> Pronouns:
        return Pronouns(self._relations.store)

    @property
    def people(self) -> dict[str, int]:
        return self._pronouns.people

    def is_person(self, key: str) -> bool:
        if key not in self.people:
            return False
        # Manufacturers take "who" too, but most of them are called companies, which do not.
        called = self._all_voices(key).called
        things = (called[noun] for noun in called if noun in self._pronouns.things)
        people = sum(called[noun] for noun in called if noun in self.people)
        return max(things, default=0) < max(people, 2 * WITNESSES)

    def _is_wider(self, noun: str, other: str) -> bool:
        """Shared members do not show which class is under which."""
        return self._profile(noun).sightings > self._profile(other).sightings

    def _is_allowed(self, key: str, sense: str, hypernym: str) -> bool:
        """Whether the parent is a kind, and the text does not contradict the edge."""
        noun, word, parent = head(hypernym), self._word(key), self._word(hypernym)
        weight, inclusion = word.weight(noun), self._voices(key, sense).inclusion(noun)
        # One sentence the other way is mostly a slip.
        if key in MEASURES or parent.weight(head(key)) >= max(weight, 2):
            return False
        are_equals = len(word.lists() & parent.lists()) >= weight  # vertebrates and invertebrates
        if (are_equals and inclusion <= SILENCE) or (inclusion < 1 and self.is_role(key)):
            return False
        # Bands are called artists, but are no people. Pronouns are slow to read, so names first.
        if self._has_names(hypernym) and noun in self.people and head(key) in self._pronouns.things:
            return False
        return not self.is_role(hypernym)

    def is_misnamed(self, key: str) -> bool:
        if len(self._relations.members(key)) < LARGE_CLASS or not (sense := self.usual_sense(key)):
            return False
        noun = term_key(sense)
        is_borne_out = not self._is_vague(noun) and self._support(key, sense).get(noun, 0) >= 1
        return not is_borne_out and noun != PERSON

    def _is_vague(self, noun: str) -> bool:
        return noun in MEASURES or self._profile(noun).is_vague

    def is_role(self, key: str) -> bool:
        return self._roles(head(key))

    def _find_role(self, noun: str) -> bool:
        if noun in MEASURES:  # "species such as birds" counts kinds, and is none
            return True
        profile = self._profile(noun)
        # Grammar itself tells people from things.
        if noun == PERSON or not profile.is_vague or profile.sightings < ROLE_SIGHTINGS:
            return False
        is_classified = len(self._word(noun).lists()) >= CLASSIFIED * profile.sightings
        return not is_classified and not self._has_names(noun)

    def _find_names(self, key: str) -> bool:
        names = [relation.hyponym[0].isupper() for _, relation in self._relations.members(key)]
        return sum(names) >= NAMES * len(names)


def classes_of(relations: Relations) -> Classes:
    if isinstance(relations.method, DefaultMethod):
        return JudgedClasses(relations, relations.method)
    return Classes(relations)
