"""A query bound to a corpus: its tests as ids, and the sentences that are worth reading.

The search starts from the query's rarest word. It takes that word's sentences from the postings,
and runs a matcher over them in batches, so that the first lines come at once.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import Ints
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.corpus.views.relabel import fold_around_slots
from colloc_fast.search._phrases import PhraseMatcher
from colloc_fast.search._scanner import Scanner
from colloc_fast.search._subtrees import SubtreeMatcher
from colloc_fast.search.labels import (
    WORD_COLUMNS,
    IdTest,
    node_test,
    token_test,
)
from colloc_fast.search.lattice import cuts
from colloc_fast.search.query import (
    LABEL,
    Node,
    Phrase,
    Query,
    Subtrees,
    Test,
    equals,
    parse_query,
)

# The default limit: several seconds, and enough for any plain query on any corpus.
MAX_STEPS, STEPS_PER_NODE = 1_000_000_000, 200
FIRST_BATCH, LARGEST_BATCH = 1 << 10, 1 << 14  # sentences


class Item(NamedTuple):
    """What one node or token must pass."""

    tests: list[IdTest]
    is_slot: bool = False


class Search:
    """`label` is the column that bare labels match. `ordered` keeps siblings in their order."""

    def __init__(
        self,
        corpus: Corpus,
        query: str | Query,
        *,
        label: LabelKind | None = None,
        ordered: bool = False,
        max_steps: int | None = None,
    ) -> None:
        self.corpus, self.label, self.ordered = corpus, label, ordered
        self.max_steps = max_steps or MAX_STEPS + STEPS_PER_NODE * corpus.node_count
        self.query = parse_query(query) if isinstance(query, str) else query
        if corpus.unit == "nodes" and isinstance(self.query, Phrase):
            self.query = _as_subtree(self.query)
        elif isinstance(self.query, Phrase) and not corpus.has("token_form"):
            raise CollocError(
                "a phrase needs tokens, which this corpus lacks; if it is an index, run "
                "`colloc index` on its source again, or give a subtree, such as (take(care))"
            )
        self.items: list[Item] = []
        self.unknown = False  # whether the corpus lacks a part of the query
        self._required: list[tuple[Test, IdTest]] = []
        # For each tree, or the phrase: sets of words, of each of which a match has one.
        self._anchors: list[list[dict[str, Ints]]] = []
        self._parents: list[int] = []
        # What the matcher screens by: an item of each tree, or all that read one word.
        self._rarest: list[int] = []
        self._distance = 0  # of that word from the first
        self._edges: list[tuple[int, int, bool]] = []
        self._is_gap = [False]
        if isinstance(self.query, Phrase):
            self._add_phrase(self.query)
            self._distance, self._rarest = min(
                enumerate(self._opening()), key=lambda word: sum(map(self._accepted, word[1]))
            )
        else:
            for root in self.query.roots:
                self._anchors.append([])
                first = len(self.items)
                self._add_tree(root, -1)
                self._rarest.append(min(range(first, len(self.items)), key=self._accepted))

    @property
    def prefix(self) -> str:
        """What the names of its columns start with: phrases match tokens, and subtrees nodes."""
        return "token_" if isinstance(self.query, Phrase) else ""

    def starts(self, part: Corpus) -> NDArray[np.int64]:
        return part.numbers("token_start") if self.prefix else part.sentence_start

    def matcher(self, part: Corpus) -> Scanner:
        """For the corpus or a subset of it."""

        def sets(test: IdTest) -> list[tuple[Ints, Ints]]:
            if test.derived:
                return [(test.derived(part), np.ones(1, np.int32))]
            return [(part.coded(name).ids, ids) for name, ids in test.ids.items() if len(ids)]

        items = [([(sets(t), t.negated) for t in item.tests], item.is_slot) for item in self.items]
        common = self.starts(part), items, self.max_steps
        if isinstance(self.query, Subtrees):
            return SubtreeMatcher(*common, part.heads, self._parents, self._rarest, self.ordered)
        ends = ("start", "end") if any(is_attached for _, _, is_attached in self._edges) else ()
        spans = tuple(part.numbers(f"token_span_{end}") for end in ends)
        return PhraseMatcher(
            *common, spans, self._edges, self._is_gap, self._rarest, self._distance
        )

    def batches(self) -> Iterator[tuple[Ints, Corpus, Scanner]]:
        """The sentences that may match, in order: their numbers, themselves, and a matcher."""
        sentences = self._candidates()
        count = self.corpus.sentence_count
        if 2 * len(sentences) > count and "index" not in self.corpus.reading.formats:
            # It is in memory, where to pass over the other sentences costs less than to copy these.
            yield np.arange(count, dtype=np.int32), self.corpus, self.matcher(self.corpus)
            return
        first, size, steps = 0, FIRST_BATCH, 0
        while first < len(sentences):
            batch = sentences[first : first + size]
            matcher = self.matcher(part := self.corpus.select(batch))
            matcher.steps = steps
            yield batch, part, matcher
            first, size, steps = first + size, min(4 * size, LARGEST_BATCH), matcher.steps

    def unused(self) -> list[Test]:
        """The tests that nothing passes. A subset or a view keeps words that it no longer has."""
        return [written for written, test in self._required if not self._frequency(test.ids)]

    def _candidates(self) -> Ints:
        if not all(self._anchors):
            return np.arange(self.corpus.sentence_count, dtype=np.int32)
        is_found = np.zeros(self.corpus.sentence_count, bool)
        for choices in self._anchors:
            for column, ids in min(choices, key=self._frequency).items():
                if len(ids):
                    is_found[self.corpus.sentences_with(column, ids)] = True
        return np.flatnonzero(is_found).astype(np.int32)

    def _frequency(self, words: dict[str, Ints]) -> int:
        """Roughly, since a word is often in several of the columns."""
        counts = (self.corpus.frequencies(column)[ids].sum() for column, ids in words.items())
        return int(max(counts, default=0))

    def _accepted(self, item: int) -> int:
        """How many nodes the item accepts, roughly."""
        counts = (self._frequency(test.ids) for test in self.items[item].tests if not test.negated)
        return min(counts, default=self.corpus.node_count)

    def _add_node(self, node: Node, tests: list[IdTest]) -> None:
        self.items.append(Item(tests, node.is_slot))
        for written, test in zip(node.tests, tests, strict=True):
            if test.negated:
                continue
            self._required.append((written, test))
            if not any(map(len, test.ids.values())):
                self.unknown = True
                self._anchors[-1].append({})
            elif all(column in WORD_COLUMNS for column in test.ids):
                self._anchors[-1].append(test.ids)

    def _add_tree(self, node: Node, parent: int) -> None:
        item = len(self.items)
        self._parents.append(parent)
        self._add_node(node, [node_test(self.corpus, test, self.label) for test in node.tests])
        for child in node.children:
            self._add_tree(child, item)

    def _add_phrase(self, phrase: Phrase) -> None:
        self._anchors.append([])
        for part in phrase.parts:
            state = len(self._is_gap) - 1
            if part is None:
                self._is_gap[state] = True
            elif isinstance(part, Node):
                self._add_node(part, [token_test(self.corpus, test) for test in part.tests])
                self._edges.append((state, state + 1, False))
                self._is_gap.append(False)
            else:
                self._add_text(fold_around_slots(part, self.corpus.unit), state)

    def _opening(self) -> Iterator[list[int]]:
        """The items that may read a use's first token, its second, … up to a gap or the end."""
        states = {0}
        while True:
            items = [item for item, edge in enumerate(self._edges) if edge[0] in states]
            yield items
            states = {self._edges[item][1] for item in items}
            if not states or any(self._is_gap[s] or s == len(self._is_gap) - 1 for s in states):
                return

    def _add_text(self, text: str, state: int) -> None:
        """A state for each character, some within contractions, and the last for the text's end."""
        found = cuts(self.corpus, text)
        unused = state + len(text)
        end = unused + sum(len(cut.tokens) - 1 for cut in found)
        self._is_gap += [False] * (end - state)
        for start, stop, tokens in found:
            inner = range(unused, unused := unused + len(tokens) - 1)
            path = [state + start, *inner, end if stop == len(text) else state + stop]
            is_attached = start > 0 and text[start - 1] != " " and self.corpus.unit == "words"
            for test, (source, target) in zip(tokens, pairwise(path), strict=True):
                self.items.append(Item([test]))
                self._edges.append((source, target, is_attached or source in inner))
        # A match reads every character, so it has one of the words that cover any given one.
        for place in range(len(text)):
            covering = [r.tokens[0].ids for r in found if r.start <= place < r.stop]
            self._anchors[-1].append(
                {
                    column: np.concatenate([ids[column] for ids in covering if column in ids])
                    for column in {column for ids in covering for column in ids}
                }
            )
        self.unknown |= not found


def _as_subtree(phrase: Phrase) -> Subtrees:
    word = phrase.parts[0]
    if word is None or len(phrase.parts) > 1 or (isinstance(word, str) and " " in word):
        raise CollocError("S-expressions have no word order; give a subtree, such as (a(b))")
    return Subtrees((Node((equals(LABEL, word),)) if isinstance(word, str) else word,))
