"""What fills a collocation's open places: the words that hang on its own and are not part of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.lexicon.entry import Phrase, Slot, Word
from colloc_fast.lexicon.frames import BLANK, joined
from colloc_fast.matching.wording import close_brackets

MOST_FILLERS = 8
LEAST_FILLED = 0.2  # of a word's occurrences, for it to count as an open place


class Dependents:
    """Each corpus node's children."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        parents = np.where(corpus.heads < 0, corpus.node_count, corpus.parents())
        self._children = np.argsort(parents, kind="stable")
        self._degrees = np.bincount(parents, minlength=corpus.node_count)
        self._firsts = np.cumsum(self._degrees) - self._degrees
        # A particle says little without its word: 次の, not の.
        self._stems = np.full(corpus.node_count, -1, np.int32)
        if corpus.unit == "bunsetsu":
            follows = parents[:-1] == np.arange(1, corpus.node_count)
            particles = np.flatnonzero(follows & (corpus.is_content[1:] == 0)) + 1
            self._stems[particles] = corpus.labels[particles - 1]

    def slots(self, words: Sequence[Word], nodes: NDArray[np.int32]) -> Iterator[Slot]:
        """The open places, in the commonest word order. `nodes` has a row for each occurrence."""
        for place in sorted(range(len(words)), key=lambda place: words[place].position):
            word, holders = words[place], np.unique(nodes[:, place])
            degrees = self._degrees[holders]
            parents = np.repeat(holders, degrees)
            skips = np.repeat(self._firsts[holders] - (np.cumsum(degrees) - degrees), degrees)
            children = self._children[np.arange(len(parents)) + skips]
            inner = [at for at, other in enumerate(words) if other.head == place]
            if inner:
                is_open = ~np.isin(children, nodes[:, inner])
                parents, children = parents[is_open], children[is_open]
            # A bare particle needs a word, so even words seen once tell what goes there.
            least = 2 if word.is_content or inner else 1
            leads = children < parents
            for side, parts in ((leads, [BLANK, word.label]), (~leads, [word.label, BLANK])):
                is_usual = side.any() and len(np.unique(parents[side])) >= LEAST_FILLED * len(
                    holders
                )
                if is_usual and (fillers := self._fillers(children[side], least)):
                    yield Slot(place, joined(parts, self._corpus.unit), fillers)

    def _fillers(self, children: NDArray[np.intp], least: int) -> tuple[Phrase, ...]:
        vocabulary = self._corpus.vocabulary
        keys = (self._stems[children] + np.int64(1)) << 32 | self._corpus.labels[children]
        keys, counts = np.unique(keys, return_counts=True)
        # Labels are numbered by first use, so ties go to the word that the corpus has first.
        best = np.argsort(-counts, kind="stable")[:MOST_FILLERS]
        fillers = []
        for key, count in zip(keys[best].tolist(), counts[best].tolist(), strict=True):
            if count >= least:
                stem, label = divmod(key, 1 << 32)
                word = close_brackets(vocabulary[stem - 1]) if stem else ""
                fillers.append(Phrase(word + close_brackets(vocabulary[label]), count))
        return tuple(fillers)
