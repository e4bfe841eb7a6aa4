"""Questions to a store: hypernyms, hyponyms, senses and the sentences behind them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from colloc_fast.common.cache import cached_property
from colloc_fast.common.errors import CollocError
from colloc_fast.files.inputs import PathName
from taxonomy.decisions import Decisions, MergedStore, read_decisions
from taxonomy.extraction.language import head, is_under, query_keys, term_key
from taxonomy.hierarchy.building import Inference, Linker
from taxonomy.scoring import Relation, best_first
from taxonomy.scoring.default import DefaultMethod
from taxonomy.scoring.paper import PaperMethod
from taxonomy.scoring.relations import Relations
from taxonomy.store import Citation, Store

MethodName = Literal["default", "paper"]
_METHODS: dict[str, type[DefaultMethod | PaperMethod]] = {
    "default": DefaultMethod,
    "paper": PaperMethod,
}


class UnknownWordError(CollocError):
    """The database has no evidence about the word."""


class Sense(NamedTuple):
    """One meaning of a word, with the hypernyms that belong to it."""

    name: str  # a telling hypernym
    relations: list[Relation]  # best first


class Taxonomy:
    """A view of a store. It caches what it reads, so make a new one after adding evidence.

    Words may be in any letter case, and in the plural. A query about an unknown word raises
    UnknownWordError, which looks for near matches; `word in taxonomy` is the quick way to ask.
    """

    def __init__(
        self,
        store: Store,
        method: MethodName = "default",
        min_score: float | None = None,
        *,
        decisions: PathName | None = None,
    ) -> None:
        if method not in _METHODS:
            raise CollocError(f"no method {method!r}; use {' or '.join(_METHODS)}")
        self.decisions = Decisions(store, read_decisions(decisions) if decisions else ())
        if self.decisions.synonyms:
            store = MergedStore(store, self.decisions)
        self._store = store
        self.given_score = min_score
        self._method = _METHODS[method](store)
        self.min_score = self._method.threshold if min_score is None else min_score

    def __contains__(self, word: str) -> bool:
        """Whether any sentence has the word as a hyponym or a hypernym."""
        return self.key(word) is not None

    def key(self, word: str) -> str | None:
        """The key of the term that the word means, if it is known."""
        with self._store.transaction():
            return self._find(word, self._store.hyponym_count, self._store.hypernym_count)

    def score(self, word: str, hypernym: str) -> float:
        """The score of the relation, accepted or not; 0 if no sentence states it."""
        with self._store.transaction():
            if (key := self.key(word)) is None:
                return 0.0
            relations = Relations(self._store, self._method, 0, self.decisions)
            scores = [
                relation.score
                for kind in map(self.decisions.key, query_keys(hypernym))
                for relation in relations.accepted(key, relations.word(key), kind)
            ]
        return max(scores, default=0.0)

    def hypernyms(self, word: str) -> list[Relation]:
        """What the word is, best first."""
        with self._store.transaction():
            return self.relations().of(self._hyponym_key(word))

    def hyponyms(self, word: str) -> list[Relation]:
        """The members of the word's class and of its compounds' classes, best first."""
        with self._store.transaction():
            key, relations = self._hypernym_key(word), self.relations()
            found = (
                relation
                for member in relations.candidates(head(key))
                for relation in relations.accepted(member, self._method.word(member), key)
            )
            return sorted(found, key=best_first)

    def senses(self, word: str) -> list[Sense]:
        """The word's senses, the best attested first."""
        senses: dict[str, list[Relation]] = {}
        for relation in self.hypernyms(word):
            if relation.sense:
                senses.setdefault(relation.sense, []).append(relation)
        return sorted(
            (Sense(*sense) for sense in senses.items()),
            key=lambda sense: -max(relation.plain_score for relation in sense.relations),
        )

    def why(self, word: str, hypernym: str) -> list[Citation]:
        """The sentences and sources that state the relation, accepted or not, clearest first."""
        with self._store.transaction():
            return self._citations(self._hyponym_key(word), self._hypernym_key(hypernym))

    def inference(self, word: str, hypernym: str) -> Inference | None:
        """Why the hierarchy has this edge though no sentence states it; None if it has no such."""
        with self._store.transaction():
            keys = self._hyponym_key(word), self._hypernym_key(hypernym)
            return Linker(self.relations()).inference(*keys)

    def citations(self, relation: Relation) -> list[Citation]:
        """As `why`, for a relation that another method gave."""
        return self._citations(term_key(relation.hyponym), term_key(relation.hypernym))

    def relations(self) -> Relations:
        """Every accepted relation: for each hyponym that has any, what `hypernyms` gives."""
        return Relations(self._store, self._method, self.min_score, self.decisions)

    def _citations(self, hyponym: str, hypernym: str) -> list[Citation]:
        return [
            citation
            for citation in self._store.citations(hyponym, head(hypernym))
            if citation.pattern in self._method.patterns and is_under(citation.hypernym, hypernym)
        ]

    def _hyponym_key(self, word: str) -> str:
        return self._key(word, self._store.hyponym_count, self._store.hypernym_count)

    def _hypernym_key(self, word: str) -> str:
        return self._key(word, self._store.hypernym_count, self._store.hyponym_count)

    def _key(self, word: str, *roles: Callable[[str], int]) -> str:
        if (key := self._find(word, *roles)) is None:
            raise UnknownWordError(self._unknown(word))
        return key

    def _find(self, word: str, *roles: Callable[[str], int]) -> str | None:
        """Of the word as typed and its singular, the commoner in the first role that it has."""
        keys = query_keys(word)
        for count in roles:
            counts = [count(key) for key in keys]
            if any(counts):
                return self.decisions.key(keys[counts.index(max(counts))])
        return next((self.decisions.key(key) for key in keys if key in self.decisions), None)

    @cached_property
    def _vocabulary(self) -> list[str]:
        known = {*self._store.hyponym_keys(2), *self._store.head_keys()}
        if len(known) < 10_000:  # in a large database, words seen once are mostly noise
            known.update(self._store.hyponym_keys())
        return sorted(known)

    def _unknown(self, word: str) -> str:
        from rapidfuzz import fuzz, process

        near = process.extract(
            term_key(word), self._vocabulary, scorer=fuzz.ratio, limit=5, score_cutoff=66
        )
        advice = (
            f"near matches: {', '.join(key for key, _, _ in near)}"
            if near
            else "add evidence with `taxonomy harvest` or `taxonomy search`"
        )
        return f"{self._store.path} has nothing on {word!r}; {advice}"
