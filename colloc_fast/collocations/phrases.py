"""What keyness and trends compare: a corpus's collocations or words, counted again by group."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.fragments import whole_phrases
from colloc_fast.collocations.ranked import count_wordings, promising, rank, select_patterns
from colloc_fast.common.arrays import Integers, Ints, count_distinct, distinct
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.nodes import has
from colloc_fast.mining._content import content_votes
from colloc_fast.mining._filter import rank_labels
from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining.forest import Alphabet
from colloc_fast.mining.labels import is_word
from colloc_fast.mining.settings import Settings
from colloc_fast.search.query import LABEL, Node, Value, equals
from colloc_fast.wording.occurrences import locate

DEFAULTS = Settings(select="core", min_size=1)  # so that a largest size of 1 can ask for words


class Listed(NamedTuple):
    text: str
    uses: int
    pattern: str
    documents: int
    query: str


class Phrases(NamedTuple):
    rows: list[Listed]
    items: Ints  # their nodes as in a PatternSet, but labelled by their places in the vocabulary
    why_empty: str


def check_sort(sort: str, rankings: Sequence[str]) -> None:
    if sort not in rankings:
        raise CollocError(f"{argument('sort')} must be one of {', '.join(rankings)}")


def list_phrases(
    corpus: Corpus, settings: Settings, words: bool, jobs: int, progress: bool
) -> Phrases:
    """By default they must be in a tenth of the documents, but at least two and at most five."""
    documents = int(np.count_nonzero(np.bincount(corpus.documents)))
    spread = min(max(documents // 10, 2), 5) if documents > 1 else 1
    settings = settings.over(replace(DEFAULTS, min_docs=spread))
    if words or settings.max_size == 1:
        return _words(corpus, settings)
    alphabet, selection = select_patterns(corpus, settings, jobs, progress)
    selection = promising(selection, content_votes(corpus, alphabet), alphabet, settings)
    usage = count_wordings(corpus, alphabet, selection.patterns, settings, jobs, progress)
    found = rank(selection, usage, alphabet, settings)
    if settings.select == "core":
        found = whole_phrases(corpus, found, selection.patterns, alphabet, usage.is_content)
    items = selection.patterns.take(found.ids.astype(np.int32)).items().copy()
    items[:, 1] = np.asarray(alphabet.labels)[items[:, 1]]
    rows = [
        Listed(row.text, row.uses, row.pattern, row.documents, query)
        for row, query in zip(found, _queries(corpus, items), strict=True)
    ]
    return Phrases(rows, items, found.why_empty)


def _queries(corpus: Corpus, items: Ints) -> list[str]:
    """For each pattern, what finds exactly its uses in any corpus."""
    depths, labels = items.T
    closed = depths + 1 - np.append(depths[1:], 0)[: len(depths)]
    names, test = corpus.vocabulary.take(labels.copy()), f"({corpus.label_kind}="
    nodes = [
        f"{test}{Value(name)}{')' * n}" for name, n in zip(names, closed.tolist(), strict=True)
    ]
    bounds = pairwise([*np.flatnonzero(depths == 0).tolist(), len(nodes)])
    return ["".join(nodes[first:stop]) for first, stop in bounds]


def _words(corpus: Corpus, settings: Settings) -> Phrases:
    labels, size, tags = corpus.labels, len(corpus.vocabulary), settings.shape_tags
    if settings.gapped:
        raise CollocError(f"a single word has no gap; drop {argument('gapped', True)}")
    if len(tags) > 1 or (tags and not corpus.has("upos")):
        raise CollocError(f"for words, {argument('shape')} takes one of the corpus's tags")
    uses = np.bincount(labels, minlength=size)
    documents = count_distinct(labels, _of_nodes(corpus, corpus.documents), size)
    tests = {
        f"no word occurs {settings.min_count} times; lower {argument('min_count')}": (
            uses >= settings.min_count
        ),
        f"none is in {settings.min_docs} documents; lower {argument('min_docs')}": (
            documents >= settings.min_docs
        ),
    }
    if tags:
        tagged = labels[has(corpus, "upos", tags, np.arange(len(labels)))]
        tests[f"none has that shape; change {argument('shape')}"] = (
            2 * np.bincount(tagged, minlength=size) > uses
        )
    passing = np.logical_and.accumulate(list(tests.values()))
    why_empty = next((why for why, own in zip(tests, passing, strict=True) if not own.any()), "")
    ids = np.flatnonzero(passing[-1])
    names = dict(zip(ids.tolist(), corpus.vocabulary.take(ids), strict=True))
    names = {id: name for id, name in names.items() if is_word(name)}
    items = np.array([(0, id) for id in names], np.int32).reshape(-1, 2)
    rows = [
        Listed(name, int(uses[id]), str(Node((equals(LABEL, name),))), int(documents[id]), query)
        for (id, name), query in zip(names.items(), _queries(corpus, items), strict=True)
    ]
    return Phrases(rows, items, why_empty)


class Tally:
    """Finds lists of phrases in a corpus, all in one search. `vocabulary` has their labels."""

    def __init__(self, lists: Sequence[Phrases], vocabulary: Strings) -> None:
        items = np.concatenate([phrases.items for phrases in lists])
        labels, ranks = rank_labels(vocabulary, distinct(items[:, 1]).tolist())
        items[:, 1] = np.asarray(ranks)[items[:, 1]]
        self._vocabulary, self._labels, self._patterns = vocabulary, labels, PatternSet(items)
        # A PatternSet, too, numbers each pattern where it first comes.
        patterns = dict.fromkeys(row.pattern for phrases in lists for row in phrases.rows)
        self.numbers = {pattern: at for at, pattern in enumerate(patterns)}

    def by_group(
        self, corpus: Corpus, of_document: Ints, group_count: int, ordered: bool, jobs: int
    ) -> NDArray[np.int32]:
        """The uses of each pattern in each group of documents."""
        uses = np.zeros((len(self.numbers), group_count), np.int32)
        of_sentence = of_document[corpus.documents]

        def add(patterns: Integers, groups: Integers) -> None:
            np.add.at(uses.ravel(), patterns.astype(np.int64) * group_count + groups, np.int32(1))

        if not self.numbers:
            return uses
        names = self._vocabulary.take(self._labels).tolist()
        labels = np.array(corpus.vocabulary.find_all(names), np.int32)
        ranks = np.full(len(corpus.vocabulary), -1, np.int32)
        ranks[labels[labels >= 0]] = np.flatnonzero(labels >= 0)
        if len(items := self._patterns.items()) == len(self.numbers):  # single words
            patterns = np.append(np.argsort(items[:, 1]), -1)[ranks][corpus.labels]
            add(patterns[patterns >= 0], _of_nodes(corpus, of_sentence)[patterns >= 0])
            return uses
        alphabet = Alphabet(self._vocabulary, self._labels, ranks)
        for found in locate(corpus, alphabet, self._patterns, ordered=ordered, jobs=jobs):
            found = found.distinct()
            add(found.rows, of_sentence[found.sentences])
        return uses


def _of_nodes(corpus: Corpus, of_sentence: Ints) -> Ints:
    return of_sentence.repeat(np.diff(corpus.sentence_start))
