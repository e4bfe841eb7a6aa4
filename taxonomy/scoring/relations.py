"""A store's accepted relations under one method, scored when they are first asked for."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter

from colloc_fast.common.console import progress_bar
from taxonomy.decisions import Decisions
from taxonomy.extraction.language import head, is_under, term_key
from taxonomy.scoring import Relation, best_first
from taxonomy.scoring.default import DefaultMethod, Word
from taxonomy.scoring.paper import PaperMethod, PaperWord
from taxonomy.scoring.weights import weight
from taxonomy.store import Store

BATCH = 500  # words scored under one lock of the database
AT_ONCE = 50  # words loaded before they are scored, so that each step stays in the cache
WEAK = 0.5  # a relation with this share of the threshold counts where other evidence bears it out
_HEAD = attrgetter("head")

Member = tuple[str, Relation]  # a hyponym's key, and its relation with the class


class Relations:
    """Iterating gives each hyponym's relations, best first. Terms are given by key."""

    def __init__(
        self,
        store: Store,
        method: DefaultMethod | PaperMethod,
        min_score: float,
        decisions: Decisions,
    ) -> None:
        self.store = store
        self.decisions = decisions
        self.method = method
        self.min_score = min_score
        self.weak_score = WEAK * min_score
        self._words: dict[str, Word | PaperWord] = {}
        self._accepted: dict[str, list[Relation]] = {}
        self._classes: dict[str, dict[str, list[Member]]] = {}  # by head noun
        self._has_all = False

    def __iter__(self) -> Iterator[list[Relation]]:
        keys = iter(self.candidates())
        while batch := list(islice(keys, BATCH)):
            with self.store.transaction():
                words = list(map(self.accepted, batch, self.method.words(batch)))
            yield from filter(None, words)

    def candidates(self, noun: str | None = None) -> list[str]:
        """The words that may have an accepted relation: any, or one with this head noun."""
        stated = self.store.hyponyms_under(noun, self.method.enough_alone(self.min_score))
        return sorted({*stated, *self.decisions.kept}) if self.decisions.kept else stated

    def word(self, key: str) -> Word | PaperWord:
        if key not in self._words:
            self._words[key] = self.method.word(key)
        return self._words[key]

    def load(self, keys: list[str]) -> None:
        """Read these words together, which is quicker than one by one."""
        new = [key for key in keys if key not in self._words]
        self._words.update(zip(new, self.method.words(new), strict=True))

    def of(self, key: str) -> list[Relation]:
        if key not in self._accepted and not self._has_all:
            self._accepted[key] = self.accepted(key, self.word(key))
        return self._accepted.get(key, [])

    def accepted(
        self, key: str, word: Word | PaperWord, under: str | None = None
    ) -> list[Relation]:
        """The word's relations, best first: all, or that with the hypernym `under`."""
        if key not in self.decisions.kept and key not in self.decisions.dropped:
            return sorted(word.relations(self.min_score, under), key=best_first)
        stated = word.relations(self.min_score, None)
        found = {term_key(relation.hypernym): relation for relation in stated}
        for hypernym, decision in self.decisions.kept.get(key, {}).items():
            unstated = Relation(decision.hyponym, decision.hypernym, 0, 0, 0, "")
            found[hypernym] = next(word.relations(0, hypernym), unstated)._replace(
                score=1.0, plain_score=1.0
            )
        left = [r for hypernym, r in found.items() if not self.decisions.drops(key, hypernym)]
        left.sort(key=best_first)
        # A sense does not go on being named by a hypernym that was dropped.
        names = {
            r.sense: r.hypernym
            for r in reversed(left)
            if self.decisions.drops(key, term_key(r.sense))
        }
        return [
            relation._replace(sense=names.get(relation.sense, relation.sense))
            for relation in left
            if under in (None, term_key(relation.hypernym))
        ]

    def score_all(self, progress: bool) -> list[str]:
        """Score every word now, which is quicker than class by class. Returns the hyponyms."""
        keys = self.candidates()
        with progress_bar("Scoring", total=len(keys), unit="word", show=progress) as advance:
            for start in range(0, len(keys), AT_ONCE):
                some = keys[start : start + AT_ONCE]
                self.load(some)
                for key in some:
                    self.of(key)
                advance(len(some))
        self._classes = self._by_class(keys)
        self._has_all = True
        return [key for key in keys if self._accepted[key]]

    def class_keys(self) -> list[str]:
        """The classes that have been found so far."""
        return [key for classes in self._classes.values() for key in classes]

    def classes(self, noun: str) -> dict[str, list[Member]]:
        """The head noun and its compounds, each with its members, if it has any."""
        if not self._has_all and noun not in self._classes:
            self._classes[noun] = self._by_class(self.candidates(noun)).get(noun, {})
        return self._classes.get(noun, {})

    def members(self, key: str) -> list[Member]:
        return self.classes(head(key)).get(key, [])

    def _by_class(self, keys: list[str]) -> dict[str, dict[str, list[Member]]]:
        members = defaultdict(list)
        for key in keys:
            for relation in self.of(key):
                members[term_key(relation.hypernym)].append((key, relation))
        classes: dict[str, dict[str, list[Member]]] = defaultdict(dict)
        for key, found in members.items():
            classes[head(key)][key] = found
        return classes

    def quotations(
        self, stated: Iterable[tuple[str, Relation | None]], most: int
    ) -> list[list[tuple[str, str]]]:
        """For each hyponym's relation, some sentences with their sources."""
        chosen = [self._weightiest(key, own, most) if own else [] for key, own in stated]
        found = self.store.quotations({sentence for some in chosen for sentence in some})
        return [[found[sentence] for sentence in some] for some in chosen]

    def _weightiest(self, key: str, relation: Relation, most: int) -> list[int]:
        """The relation's weightiest sentences, no two from one document."""
        sightings = self.word(key).sightings
        if len(sightings) == 1:
            return [sightings[0].sentence]
        kind = term_key(relation.hypernym)
        noun = head(kind)
        start, end = (
            bisect_left(sightings, noun, key=_HEAD),
            bisect_right(sightings, noun, key=_HEAD),
        )
        sightings = sightings[start:end] or sightings
        if kind != sightings[0].head:
            sightings = [s for s in sightings if is_under(s.hypernym, kind)] or sightings
        sentences: dict[int, int] = {}
        for sighting in sorted(sightings, key=weight, reverse=True):
            if sighting.sentence not in sentences and sighting.source not in sentences.values():
                sentences[sighting.sentence] = sighting.source
                if len(sentences) == most:
                    break
        return list(sentences)
