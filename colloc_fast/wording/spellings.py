"""How patterns read in the corpus."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.wording._spelling import Speller, commonest
from colloc_fast.wording._spread import measure
from colloc_fast.wording.shapes import have_shape, marks_of
from colloc_fast.wording.spread import Spread
from colloc_fast.wording.uses import GAP, Uses

CLOSERS = dict(zip("([{（［｛「『【〈《〔", ")]}）］｝」』】〉》〕", strict=True))
OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
_BRACKET = re.compile("|".join(map(re.escape, [*OPENERS, *CLOSERS])))


@dataclass(frozen=True, eq=False)
class Spellings:
    """A row for each way in which a pattern reads. Rows that read alike add up."""

    owners: NDArray[np.int64]  # the patterns' ids
    counts: NDArray[np.int64]
    gapped: NDArray[np.bool_]
    labels: Strings  # in sentence order
    texts: Strings  # as in the corpus, if that was asked for; else empty

    @classmethod
    def joined(cls, parts: Sequence[Spellings]) -> Spellings:
        return cls(
            np.concatenate([part.owners for part in parts]),
            np.concatenate([part.counts for part in parts]),
            np.concatenate([part.gapped for part in parts]),
            Strings.joined([part.labels for part in parts]),
            Strings.joined([part.texts for part in parts]),
        )

    def take(self, rows: NDArray[np.intp]) -> Spellings:
        numbers = self.owners[rows], self.counts[rows], self.gapped[rows]
        return Spellings(*numbers, self.labels.take(rows), self.texts.take(rows))

    def commonest(self) -> Spellings:
        """By pattern: its commonest spelling, with that one's count and commonest text."""
        rows, counts = commonest(self)
        return replace(self.take(rows), counts=counts)

    def shown(self) -> Strings:
        """The texts if there are any, else the labels."""
        if not len(self.texts.data):
            return self.labels
        return Strings.of(map(close_brackets, self.texts))


@dataclass(frozen=True, eq=False)
class Wordings:
    spellings: Spellings
    spread: Spread


def spaced(first: str, second: str) -> str:
    """Two words, with a space unless their script has none."""
    is_unspaced = all("\u3000" <= end <= "\u9fff" for end in (first[-1:], second[:1]))
    return first + " " * (not is_unspaced) + second


def close_brackets(text: str) -> str:
    """A wording starts and ends with a word, so it may cut a pair: 終助詞「よ gets its 」."""
    if not _BRACKET.search(text) or _closed(text) == text:
        return text
    return GAP.join(map(_closed, text.split(GAP)))  # the other half is most likely in the gap


def _closed(text: str) -> str:
    before, unclosed = "", []
    for character in text:
        if character in CLOSERS:
            unclosed.append(CLOSERS[character])
        elif character in OPENERS:
            if unclosed:
                unclosed.pop()
            else:
                before = OPENERS[character] + before
    return before + text + "".join(reversed(unclosed))


def find_wordings(
    corpus: Corpus,
    batches: Iterable[Uses],
    pattern_count: int,
    jobs: int,
    *,
    as_written: bool = False,
    shape: Sequence[str] = (),
    shard: tuple[int, int] | None = None,
) -> Wordings:
    """`shard` has the number of sentences before a shard, and the number in its whole corpus."""
    before, total = shard or (0, corpus.sentence_count)
    spread, marks = Spread.zeros(pattern_count), marks_of(corpus, jobs)

    def tally(found: Uses) -> Spellings:
        measure(spread, found, corpus.documents, marks, before, total)
        if shape:
            np.add.at(spread.shaped, found.rows[have_shape(corpus, found, list(shape))], 1)
        speller = Speller(corpus, "written" if as_written else "labels")
        _, first, counts = speller.tally(found, by_text=as_written)
        found = found.take(first)
        labels, gapped = Speller(corpus, "labels").spell(found)
        texts = speller.spell(found)[0] if as_written else Strings.blank(len(first))
        return Spellings(found.rows.astype(np.int64), counts, gapped, labels, texts)

    nothing = Uses.of(*np.empty((3, 0), int), np.empty((0, 2), int))
    return Wordings(Spellings.joined([tally(nothing), *ordered_map(tally, batches, jobs)]), spread)
