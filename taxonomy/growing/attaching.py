"""Choosing one parent for each new word, or new sense of a known one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colloc_fast.common.console import warn
from taxonomy.decisions import Decision
from taxonomy.extraction.language import endings, head, is_name, is_under, term_key
from taxonomy.growing.arrays import Floats
from taxonomy.growing.candidates import Candidates
from taxonomy.growing.evidence import Stated
from taxonomy.growing.tree import Tree
from taxonomy.hierarchy import Basis
from taxonomy.scoring import Relation, support
from taxonomy.scoring.classes import classes_of
from taxonomy.scoring.relations import Relations
from taxonomy.scoring.weights import weigh

SURE = 0.45  # the taught score from which a word is attached,
PLAUSIBLE = 0.2  # or from this one, if the text's own score accepts the relation
CLEAR = 0.5  # the share of a class word's votes beyond which its sense is taken as known
LEAST_MEMBERS = 3  # for a new class to take words that a taught score has placed above it
NAMESAKE = 3  # documents that show a name of the seed's to be another thing's too
WIDE = 1000  # concepts under a vague class, beyond which it takes no addition
NEARLY = 0.5  # the share of the best score at which a more specific parent is preferred


class Option(NamedTuple):
    score: float
    concept: int
    class_word: str
    is_stated: bool


@dataclass(eq=False)
class Addition:
    key: str
    relation: Relation  # the one whose sentences show it, with the addition's score
    concept: int  # the nearest of the seed's above it
    basis: Basis = "text"
    parent: Addition | None = None  # if that is new too

    def lineage(self) -> Iterator[Addition]:
        addition: Addition | None = self
        while addition:
            yield addition
            addition = addition.parent


class Attacher:
    """Without `taught` scores, the text's own are used, and only accepted relations attach."""

    def __init__(
        self,
        relations: Relations,
        tree: Tree,
        candidates: Candidates,
        taught: Floats | None,
        min_score: float | None,
    ) -> None:
        self._relations, self._decisions = relations, relations.decisions
        self._tree, self._candidates, self._is_taught = tree, candidates, taught is not None
        self._taught = np.zeros(len(candidates.word)) if taught is None else taught
        self._classes = classes_of(relations)
        self._sure, self._plausible = (SURE, PLAUSIBLE) if min_score is None else (min_score,) * 2
        if taught is None:
            self._sure, self._plausible = np.inf, 1e-9

    def additions(self, stated: Stated, among: Container[str] | None) -> list[Addition]:
        candidates = self._candidates
        best = np.zeros(len(stated.words))
        np.maximum.at(best, candidates.word, self._taught * candidates.is_stated)
        options = {
            key: self._options(key, word)
            for word, key in enumerate(stated.words)
            if self._relations.of(key) or (best[word] >= self._sure and not candidates.senses(key))
        }
        keys = sorted(
            key for key in {*options, *self._decisions.kept} if among is None or key in among
        )
        self._relations.load(keys)
        added = {key: own for key in keys if (own := self._senses(key, options.get(key, [])))}
        self._add_members(added, among)
        for key in keys:
            parents = {addition.parent.key for addition in added.get(key, ()) if addition.parent}
            for hypernym, decision in self._decisions.kept.get(key, {}).items():
                if hypernym not in parents and not self._concepts(hypernym, decision):
                    warn(
                        f"{decision.place}: this edge is left out, as the seed lacks "
                        f"{decision.hypernym}; add it to the seed, or give a hypernym_id"
                    )
        return [addition for own in added.values() for addition in own]

    def _options(self, key: str, word: int) -> list[Option]:
        """The word's candidates, best first."""
        found, options = self._candidates, []
        for row in found.rows(word):
            class_word = found.class_words[found.class_word[row]]
            option = Option(self._taught[row], found.concept[row], class_word, found.is_stated[row])
            if not self._is_dropped(key, option):
                score = max(option.score, self._text_score(key, option, found.share[row]))
                options.append(option._replace(score=float(score)))
        return sorted(options, key=lambda option: -option.score)

    def _text_score(self, key: str, option: Option, share: float) -> float:
        """The text's own word on a candidate, where the seed's is not enough."""
        relation = self._accepted(key, option)
        if not self._is_taught:
            by_name = self._relations.min_score * (option.class_word in endings(key))
            return share * (min(relation.score, 1.0) if relation else by_name)
        # A seed lists few names. WordNet has no company, and so teaches that nothing is one.
        if not relation or not is_name(relation.hyponym) or share <= CLEAR:
            return 0.0
        most = max(r.documents for r in self._relations.of(key) if r.sense == relation.sense)
        is_leading = relation.documents == most > 1 and not self._classes.is_role(option.class_word)
        return share * min(relation.score, 1.0) * is_leading

    def _accepted(self, key: str, option: Option) -> Relation | None:
        own = self._relations.of(key)
        return next((r for r in own if is_under(r.hypernym, option.class_word)), None)

    def _is_dropped(self, key: str, option: Option) -> bool:
        if key not in self._decisions.dropped:
            return False
        concept = self._tree.concepts[option.concept]
        return any(
            self._decisions.drops(key, self._decisions.key(term_key(term)))
            for term in (option.class_word, *concept.labels)
        ) or any(row.hypernym_id == concept.id for row in self._decisions.dropped[key].values())

    def _senses(self, key: str, options: list[Option]) -> list[Addition]:
        """The word's additions: those that the user keeps, and one for each sense that is new."""
        tree, known = self._tree, self._candidates.senses(key)
        above = {ancestor for sense in known for ancestor in (sense, *tree.ancestors[sense])}
        added = [addition for addition in self._kept(key, options) if addition.concept not in above]

        names = {head(term_key(r.hypernym)): r.sense for r in self._relations.of(key) if r.sense}
        senses = defaultdict(list)
        only = next(iter(names.values())) if len(set(names.values())) == 1 else ""
        for option in options:
            senses[names.get(head(option.class_word), only)].append(option)
        agreeing = [name for name, own in senses.items() if any(o.concept in above for o in own)]
        for name, own in senses.items():
            addition = None if name in agreeing else self._best(key, own, bool(known or added))
            if not addition:
                continue
            # Unless the text also has the seed's sense, it may only class the word in another way.
            is_other = is_name(addition.relation.hyponym) and (
                addition.relation.documents >= NAMESAKE or not tree.has_capital[known].any()
            )
            taken = known + [other.concept for other in added]
            if (not known or agreeing or is_other) and not any(
                tree.are_akin(addition.concept, concept) for concept in taken
            ):
                added.append(addition)
        return added

    def _best(self, key: str, options: list[Option], is_further: bool) -> Addition | None:
        """A further sense of a word needs an accepted relation."""
        for best in options:
            is_sure = best.score >= self._sure and not is_further
            least = self._sure if is_further and self._is_taught else self._plausible
            is_plausible = best.score >= least and self._accepted(key, best)
            if best.is_stated and (is_sure or is_plausible):
                chosen = self._narrowest(best, options)
                if not self._is_empty(chosen):
                    word = (chosen if chosen.is_stated else best).class_word
                    basis: Basis = "text" if chosen.is_stated else "name"
                    return Addition(
                        key, self._relation(key, word, best.score), chosen.concept, basis
                    )
        return None

    def _is_empty(self, option: Option) -> bool:
        """That a thing is an entity or a group is safe to say, so the seed teaches it."""
        tree, word = self._tree, option.class_word
        is_wide = tree.sizes[option.concept] > WIDE and word == head(word)
        return tree.is_top(option.concept) or bool(is_wide and self._classes.is_role(word))

    def _narrowest(self, best: Option, options: list[Option]) -> Option:
        chosen = best
        for option in options:
            is_near = option.score >= NEARLY * best.score or (not self._is_taught and option.score)
            if is_near and chosen.concept in self._tree.ancestors[option.concept]:
                chosen = option
        return chosen

    def _relation(self, key: str, class_word: str, score: float) -> Relation:
        sightings = [
            sighting
            for sighting in self._relations.word(key).sightings
            if class_word in (whole := term_key(sighting.hypernym), *endings(whole))
        ]
        if not sightings:
            return Relation(self._decisions.kept[key][class_word].hyponym, class_word, 1, 1, 0, "")
        term = support.hyponym_spelling(sightings)
        return Relation(term, class_word, score, score, weigh(sightings)[1], "")

    def _kept(self, key: str, options: list[Option]) -> Iterator[Addition]:
        """Under the concept with the decision's id, or else the likeliest with its hypernym."""
        for hypernym, decision in self._decisions.kept.get(key, {}).items():
            senses = self._concepts(hypernym, decision)
            option = next((o for o in options if o.concept in senses), None)
            if senses:
                word = option.class_word if option and option.is_stated else hypernym
                concept = option.concept if option else senses[0]
                yield Addition(key, self._relation(key, word, 1.0), concept, "decision")

    def _concepts(self, hypernym: str, decision: Decision) -> list[int]:
        if decision.hypernym_id in self._tree.numbers:
            return [self._tree.numbers[decision.hypernym_id]]
        return self._candidates.senses(hypernym)

    def _add_members(self, added: dict[str, list[Addition]], among: Container[str] | None) -> None:
        """A new class takes its members, from wherever above it they would have gone."""
        # The members of a word that the seed has were judged against its senses there.
        pending = [own[0] for key, own in added.items() if not self._candidates.senses(key)]
        for kind in pending:  # which grows
            members = self._relations.members(kind.key)
            holds = bool(members) and self._passes_on(kind)
            for key, relation in members:
                is_kept = self._decisions.keeps(key, kind.key)
                is_new = not self._candidates.senses(key)
                if not ((among is None or key in among) and (is_kept or (is_new and holds))):
                    continue
                basis: Basis = "decision" if is_kept else "text"
                if key not in added:
                    score = 1.0 if is_kept else min(relation.score, kind.relation.score)
                    relation = relation._replace(score=score)
                    added[key] = [Addition(key, relation, kind.concept, basis, kind)]
                    pending += added[key] * is_new
                elif self._may_move(old := added[key][0], kind, is_kept):
                    old.relation = relation._replace(score=1.0 if is_kept else old.relation.score)
                    old.concept, old.basis, old.parent = kind.concept, basis, kind

    def _passes_on(self, kind: Addition) -> bool:
        """Whether what attached a class holds of its members."""
        if is_name(kind.relation.hyponym) or self._classes.is_role(kind.key):
            return False
        if kind.basis != "text" or term_key(kind.relation.hypernym) in endings(kind.key):
            return True
        if kind.relation.documents < 2:  # one misread sentence must not move a whole class
            return False
        noun = head(term_key(kind.relation.hypernym))
        senses = "", self._classes.usual_sense(kind.key)
        return any(
            self._classes.passes_on(kind.key, relation)
            for relation in self._relations.of(kind.key)
            if term_key(relation.hypernym) == noun and relation.sense in senses
        )

    def _may_move(self, member: Addition, kind: Addition, is_kept: bool) -> bool:
        lineage = list(kind.lineage())
        if member in lineage or member.basis == "decision":
            return False
        if self._is_taught and len(self._relations.members(kind.key)) < LEAST_MEMBERS:
            return is_kept
        if member.parent:
            return is_kept or member.parent in lineage
        return is_kept or member.concept in (kind.concept, *self._tree.ancestors[kind.concept])
