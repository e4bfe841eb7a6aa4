"""Tells whether a query that was written for one corpus names a row of another.

As documents are added, three things can change in a row's query: the order of siblings, the
trees that it joins with |, and which spelling of a lemma is the commonest.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from functools import cache

from colloc_fast.common.cache import cached_property
from colloc_fast.corpus.columns import Strings
from colloc_fast.corpus.model import Corpus
from colloc_fast.search.concordance import find
from colloc_fast.search.figures import folded_ids
from colloc_fast.search.query import QueryError, Value, parse_query

# parse_query would take seconds over a large table.
_BRACKET = re.compile(r"\(((?:[^\\()]+|\\.)*)|\)")
_LEMMA = re.compile(r"(?:(?<=lemma=)|(?<=headword=))(?:[^\\()&|\]]+|\\.)+")


def is_balanced(query: str) -> bool:
    plain = re.sub(r"\\.", "", query) if "\\" in query else query
    return not query.startswith("(") or plain.count("(") == plain.count(")")


class Keys:
    def __init__(self, corpus: Corpus, ordered: bool) -> None:
        self._corpus, self._ordered = corpus, ordered
        self._label, self._is_used = cache(self._find_label), cache(self._find_use)

    @cached_property
    def _lemmas(self) -> dict[str, set[str]]:
        return _lemmas_by_spelling(self._corpus)

    @cached_property
    def _classes(self) -> dict[str, str]:
        return _classes(self._lemmas)

    def of(self, query: str) -> list[str]:
        """One for each tree. Lemmas that share a spelling share their keys too."""
        query = unicodedata.normalize("NFC", query)
        if not query.startswith("("):
            return [self._label(query)]
        path: list[list[str]] = [[]]
        for label in _BRACKET.findall(query):
            if label:
                path.append([self._label(label)])
            elif len(path) > 1:
                head, *children = path.pop()
                path[-1].append(
                    f"({head}{''.join(children if self._ordered else sorted(children))})"
                )
        return path[0]

    def means(self, old: str, query: str) -> bool:
        """Whether two queries with one key have the same lemmas: かく may be 書く or 描く."""
        if old == query or not self._lemmas:
            return True
        words = set(_LEMMA.findall(query))
        others = {word: self._lemmas.get(word, {word}) for word in {*_LEMMA.findall(old)} - words}
        if not all(lemmas & words for lemmas in others.values()):
            return False
        # If another lemma has that spelling now, the query is its own, unless it finds nothing.
        return not (others and all(w in others[w] for w in others) and self._is_used(old))

    def widens(self, old: str, query: str) -> bool:
        """Whether a mined phrase's query has the words of a pair's, in any relation."""
        words = [{self._classes.get(w, w) for w in _LEMMA.findall(own)} for own in (old, query)]
        return "&" not in old and "&" in query and words[0] == words[1]

    def _find_label(self, label: str) -> str:
        return _LEMMA.sub(lambda word: self._classes.get(word[0], word[0]), label.strip())

    def _find_use(self, query: str) -> bool:
        try:
            return bool(find(self._corpus, parse_query(query)).first(1))
        except QueryError:
            return False


def _lemmas_by_spelling(corpus: Corpus) -> dict[str, set[str]]:
    """Of the lemmas that have several, all as a row's query would write them."""
    labels = corpus.values("spelling").tolist() if "spelling" in corpus.columns else []
    fields = (label.split("\t") for label in labels)
    pairs = {(word, own[-1]) for own in fields for word in own[1:3] if word not in ("", own[-1])}
    names = {label.rpartition("\t")[2] for label in labels}
    pairs |= {(word, word) for pair in pairs for word in pair if word in names}
    ids, values = folded_ids(Strings.of([word for pair in pairs for word in pair]))
    words = [str(Value(word)) for word in values.take(ids)]
    found = defaultdict(set)
    for word, lemma in zip(words[::2], words[1::2], strict=True):
        found[word].add(lemma)
    return dict(found)


def _classes(lemmas: dict[str, set[str]]) -> dict[str, str]:
    """One word to stand for all that a chain of shared spellings links."""
    linked: dict[str, set[str]] = {}
    for word, own in lemmas.items():
        joined = set().union(*(linked.get(each, {each}) for each in (word, *own)))
        linked |= dict.fromkeys(joined, joined)
    return {word: min(joined) for word, joined in linked.items()}
