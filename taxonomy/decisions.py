"""A user's corrections. They name terms and are applied on reading, so they outlast harvests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from colloc_fast.common.console import warn
from colloc_fast.common.errors import InputError
from colloc_fast.files.inputs import PathName
from colloc_fast.results.writing import TABLE_ENDINGS
from taxonomy.extraction import Pattern
from taxonomy.extraction.language import endings, head, query_keys, term_key
from taxonomy.store import Citation, Sighting, Store

VERDICTS = ("keep", "drop", "same")


class Decision(NamedTuple):
    hyponym: str
    hypernym: str  # or, of two that are the same, the preferred one
    verdict: str
    place: str  # to open a message about it
    hypernym_id: str = ""  # a seed's concept


def read_decisions(path: PathName) -> list[Decision]:
    """The rows that have a decision. So an export with that column added will do."""
    from colloc_fast.documents.tables import read_table

    table = read_table(path, ("hyponym", "hypernym", "decision"), ("hypernym_id",))
    decisions = []
    for place, _, cells in table.rows:
        terms = [" ".join(cells[column].split()) for column in ("hyponym", "hypernym")]
        if not (verdict := cells["decision"].lower()):
            continue
        if verdict not in VERDICTS:
            raise InputError(f"{place}: {verdict!r} is no decision; write keep, drop or same")
        if not all(map(term_key, terms)):
            raise InputError(f"{place}: the row needs both a hyponym and a hypernym")
        decisions.append(Decision(terms[0], terms[1], verdict, place, cells["hypernym_id"]))
    return decisions


def holds_decisions(path: Path) -> bool:
    """Whether it is a table in which someone has filled in a column `decision`."""
    if not (path.suffix.lower() in TABLE_ENDINGS and path.is_file()):
        return False
    from colloc_fast.documents.tables import read_table

    try:
        return any(row.cells["decision"] for row in read_table(path, ("decision",)).rows)
    except InputError:
        return False


class Decisions:
    """By key. Of terms that are the same, the preferred one stands for all."""

    def __init__(self, store: Store, decisions: Sequence[Decision] = ()) -> None:
        self._store = store
        self._preferred: dict[str, str] = {}
        self.spellings: dict[str, str] = {}  # of the terms that are the same as another
        self.synonyms: dict[str, list[str]] = {}  # the others, for each preferred one
        self.kept: dict[str, dict[str, Decision]] = {}  # by hyponym, then hypernym
        self.dropped: dict[str, dict[str, Decision]] = {}
        for decision in decisions:
            if decision.verdict == "same":
                other, preferred = (self.key(self._spelt(term)) for term in decision[:2])
                if other != preferred:
                    self._preferred[other] = preferred
        for key in sorted(self._preferred):
            self.synonyms.setdefault(self.key(key), []).append(key)
        for decision in decisions:
            if decision.verdict != "same":
                self._add(decision)
        try:
            TopologicalSorter(self.kept).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            raise InputError(
                f"{self.kept[cycle[0]][cycle[1]].place}: the edges to keep form a cycle, "
                f"{' → '.join(cycle)}; take one of them out"
            ) from None

    def __contains__(self, key: str) -> bool:
        """Whether a decision brings in the term, which the text may lack."""
        kept = self.kept
        return key in self.spellings or key in kept or any(key in own for own in kept.values())

    def key(self, key: str) -> str:
        while key in self._preferred:
            key = self._preferred[key]
        return key

    def keys(self, key: str) -> list[str]:
        """A preferred key, and those that are the same."""
        return [key, *self.synonyms.get(key, ())]

    def keeps(self, key: str, hypernym: str) -> bool:
        return hypernym in self.kept.get(key, ())

    def drops(self, key: str, hypernym: str) -> bool:
        """What is no vegetable is no garden vegetable either."""
        if key not in self.dropped or self.keeps(key, hypernym):
            return False
        return not self.dropped[key].keys().isdisjoint([hypernym, *endings(hypernym)])

    def _meant(self, term: str) -> str:
        """The key of the term as it stands or, if the text has only that, of its singular."""
        store, own = self._store, term_key(term)
        # A capital tells the Animals from animals.
        keys = query_keys(term) if term.islower() else [own, *query_keys(term)]
        counts = {key: store.hyponym_count(key) + store.hypernym_count(key) for key in keys}
        known = [key for key in keys if counts[key]] or [own]
        return max(known, key=lambda key: counts.get(key, 0)) if term.islower() else known[0]

    def _spelt(self, term: str) -> str:
        key = self._meant(term)
        self.spellings.setdefault(key, term if key == term_key(term) else key)
        return key

    def _add(self, decision: Decision) -> None:
        typed = product(*([term_key(term), *query_keys(term)] for term in decision[:2]))
        stated = (pair for pair in typed if self._store.hyponym_count(pair[0], head(pair[1])))
        key, hypernym = map(self.key, next(stated, None) or map(self._meant, decision[:2]))
        own, opposite = self.kept, self.dropped
        if decision.verdict == "drop":
            own, opposite = opposite, own
            if not self._store.hyponym_count(key) + self._store.hypernym_count(key) + (key in self):
                warn(f"{decision.place}: the text has nothing on {decision.hyponym!r} to drop")
        if rival := opposite.get(key, {}).get(hypernym):
            raise InputError(
                f"{decision.place}: this contradicts {rival.place}; take one of the two out"
            )
        hyponym_term, hypernym_term = (
            self.spellings.get(meant) or (term if term_key(term) == meant else meant)
            for meant, term in zip((key, hypernym), decision, strict=False)
        )
        own.setdefault(key, {})[hypernym] = Decision(hyponym_term, hypernym_term, *decision[2:])


class MergedStore(Store):
    """A store as it would be if the text used only the preferred one of terms that are the same."""

    def __init__(self, store: Store, decisions: Decisions) -> None:
        vars(self).update(vars(store))
        self._decisions = decisions
        self._heads: dict[str, set[str]] = defaultdict(set)  # that a preferred term's head replaces
        for key, others in decisions.synonyms.items():
            self._heads[head(key)].update(map(head, others))
        self._replaced = set[str]().union(*self._heads.values())

    def _reworded(self, hypernym: str) -> str:
        """If nations are countries, a European nation is a European country."""
        whole, decisions = term_key(hypernym), self._decisions
        for key in (whole, *endings(whole)):
            if decisions.key(key) != key and whole.endswith(key):
                modifiers = hypernym.split(" ")[: -1 - key.count(" ")]
                return " ".join([*modifiers, decisions.spellings[decisions.key(key)]])
        return hypernym

    def _nouns(self, noun: str) -> list[str]:
        return sorted({noun, *self._heads.get(noun, ())})

    def sightings_of(self, hyponyms: Sequence[str]) -> list[list[Sighting]]:
        decisions = self._decisions
        keys = [key for hyponym in hyponyms for key in decisions.keys(hyponym)]
        found = dict(zip(keys, super().sightings_of(keys), strict=True))
        return [
            self._merged(hyponym, [s for key in decisions.keys(hyponym) for s in found[key]])
            if decisions.key(hyponym) == hyponym
            else []
            for hyponym in hyponyms
        ]

    def _merged(self, key: str, sightings: list[Sighting]) -> list[Sighting]:
        spelling = self._decisions.spellings.get(key)
        if not spelling and self._replaced.isdisjoint(s.head for s in sightings):
            return sightings
        merged = []
        for s in sightings:
            hypernym = self._reworded(s.hypernym)
            if key not in (term_key(hypernym), noun := head(term_key(hypernym))):
                stated = s.sentence, s.source, s.pattern, s.doubts
                merged.append(Sighting(noun, *stated, spelling or s.hyponym, hypernym, s.is_fair))
        return sorted(merged, key=attrgetter("head", "sentence", "pattern"))

    def citations(self, hyponym: str, noun: str) -> list[Citation]:
        return [
            citation._replace(hypernym=self._reworded(citation.hypernym))
            for key, own in product(self._decisions.keys(hyponym), self._nouns(noun))
            for citation in Store.citations(self, key, own)
        ]

    def hyponyms_under(self, noun: str | None, enough_alone: Iterable[Pattern]) -> list[str]:
        # One sentence for each of two terms may be enough, once they are one.
        keys, enough_alone = set(self._decisions.synonyms), list(enough_alone)
        if noun is None:
            keys.update(super().hyponyms_under(None, enough_alone))
        for own in self._replaced if noun is None else self._nouns(noun):
            keys.update(
                super().hyponyms_under(own, Pattern if own in self._replaced else enough_alone)
            )
        return sorted(set(map(self._decisions.key, keys)))

    def hyponym_keys(self, min_sentences: int = 1) -> list[str]:
        return sorted(set(map(self._decisions.key, super().hyponym_keys(min_sentences))))
