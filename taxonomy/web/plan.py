"""Which phrases to search for, and how much each is worth.

A query's worth is its term's weight times its pattern's. A run always goes on with the query whose
worth, divided among the results that it has had, is highest, so any budget is shared out sensibly.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from colloc_fast.common.errors import CollocError
from taxonomy.extraction import MAX_TERM
from taxonomy.extraction.language import head, is_name, plurals, singular, term_key
from taxonomy.queries import Taxonomy, UnknownWordError
from taxonomy.scoring import Relation
from taxonomy.store import Store
from taxonomy.web.engines import plain_words

FOLLOW_UP = 0.05  # a neighbour's weight, at most, against that of the word
GROWTH = 0.1  # the same for a word one level further from the seeds
HALVING = 10  # a query's priority has halved after this many results


class Side(Enum):
    """What a query finds about its term."""

    HYPERNYMS = "hypernyms"
    HYPONYMS = "hyponyms"

    @property
    def opposite(self) -> Side:
        return Side.HYPONYMS if self is Side.HYPERNYMS else Side.HYPERNYMS


_COMMONEST = "such as {}"  # also asked with an article: such as the Netherlands
# Each phrase with a rough guess at how often its pages help.
_PHRASES = {
    Side.HYPERNYMS: {
        _COMMONEST: 1.0,
        "{} and other": 0.6,
        "including {}": 0.5,
        "and {}": 0.3,  # the phrases above miss a word that is late in its list
        "especially {}": 0.2,
    },
    Side.HYPONYMS: {
        "{} such as": 1.0,
        "{} including": 0.5,
        "and other {}": 0.5,
        "such {} as": 0.4,
        "{} especially": 0.2,
    },
}
# Too weak to spend on follow-ups. "as" is all that an engine can be asked of "such … as".
_SEED_PHRASES = {
    Side.HYPERNYMS: {"{} or other": 0.3, "like {}": 0.2, "{} and": 0.2, "as {}": 0.1, "{}": 0.1},
    Side.HYPONYMS: {"{} like": 0.3, "or other {}": 0.2},
}


class Query(NamedTuple):
    phrase: str
    term: str
    side: Side
    purpose: str
    worth: float

    def priority(self, results_taken: int) -> float:
        return self.worth / (1 + results_taken / HALVING)


def seed_words(words: Iterable[str]) -> list[str]:
    """The user's words, each once. Refuses one that no query can hold."""
    seeds = list(dict.fromkeys(" ".join(word.split()) for word in words))
    for word in seeds:
        if not (plain_words(word) and word.isprintable()) or len(word) > MAX_TERM:
            raise CollocError(
                f"cannot search for {word[:MAX_TERM]!r}; "
                f"give a noun or a name of up to {MAX_TERM} characters"
            )
    return seeds


def plan(words: Iterable[str], store: Store | None, depth: int) -> list[Query]:
    """The queries for the words and for the neighbours known so far, the most useful first."""
    queries: list[Query] = []
    words = list(words)
    for side in Side:
        for word in words:
            phrases = _PHRASES[side] | _SEED_PHRASES[side]
            queries += _queries(word, _numbers(word), side, phrases, "word", 1)
        if store:
            queries += _follow_ups(words, side, store, depth)
    best: dict[str, Query] = {}
    for query in sorted(queries, key=lambda query: -query.worth):
        best.setdefault(query.phrase.casefold(), query)
    return list(best.values())


def _follow_ups(words: list[str], side: Side, store: Store, depth: int) -> Iterator[Query]:
    """A hyponym's hypernyms give its score, and a hypernym's hyponyms its vector for the cosine."""
    taxonomy, threshold = Taxonomy(store, min_score=0), Taxonomy(store).min_score
    level = dict.fromkeys(words, 1.0)
    seen = set(map(term_key, words))
    purpose = "cosine" if side is Side.HYPERNYMS else "score"
    for remaining in reversed(range(depth)):
        following = {}
        for word, weight in level.items():
            for term, relation in _neighbours(word, side, taxonomy):
                # One document is weak evidence, and most candidates have no more.
                support = relation.documents / (relation.documents + 2)
                yield from _term_queries(term, side.opposite, purpose, weight * FOLLOW_UP * support)
                grows = remaining and relation.score >= threshold and not is_name(term)
                if grows and term_key(term) not in seen:
                    seen.add(term_key(term))
                    following[term] = weight * GROWTH * support
                    yield from _term_queries(term, side, "depth", following[term])
        if not (level := following):
            break


def _neighbours(word: str, side: Side, taxonomy: Taxonomy) -> list[tuple[str, Relation]]:
    """The word's candidate hyponyms, or the head nouns of its candidate hypernyms."""
    try:
        if side is Side.HYPONYMS:
            return [(relation.hyponym, relation) for relation in taxonomy.hyponyms(word)]
        return [
            (head(relation.hypernym).lower(), relation) for relation in taxonomy.hypernyms(word)
        ]
    except UnknownWordError:
        return []


def _term_queries(term: str, side: Side, purpose: str, weight: float) -> Iterator[Query]:
    forms = {term: 1.0} if is_name(term) else _numbers(term)
    return _queries(term, forms, side, _PHRASES[side], purpose, weight)


def _queries(
    term: str,
    forms: dict[str, float],
    side: Side,
    phrases: dict[str, float],
    purpose: str,
    weight: float,
) -> Iterator[Query]:
    for form, form_weight in forms.items():
        if not (words := plain_words(form)):
            continue
        for phrase, phrase_weight in phrases.items():
            worth = weight * form_weight * phrase_weight
            yield Query(phrase.format(words), term, side, purpose, worth)
            if phrase == _COMMONEST:
                yield Query(phrase.format(f"the {words}"), term, side, purpose, worth / 2)


def _numbers(term: str) -> dict[str, float]:
    """The term as given, in the singular and in the plural, which lists hold most often."""
    words = term.split()
    place = words.index("of", 1) - 1 if "of" in words[1:] else len(words) - 1
    noun = singular(words[place])
    forms = {words[place]: 0.7, noun: 0.7, **dict.fromkeys(plurals(noun), 1.0)}
    return {" ".join([*words[:place], form, *words[place + 1 :]]): forms[form] for form in forms}
