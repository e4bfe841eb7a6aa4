"""How patterns read in the corpus."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus
from colloc_fast.matching._spelling import Speller
from colloc_fast.matching._spread import measure
from colloc_fast.matching.occurrences import Occurrences
from colloc_fast.matching.spread import Spread

# A pattern's id, its labels in sentence order, and whether there is a gap between them.
Spelling = tuple[int, str, bool]

CLOSERS = dict(zip("([{（［｛「『【〈《〔", ")]}）］｝」』】〉》〕", strict=True))
OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
_BRACKET = re.compile("|".join(map(re.escape, [*OPENERS, *CLOSERS])))


@dataclass(frozen=True, eq=False)
class Wordings:
    counts: dict[Spelling, int]
    written: dict[tuple[Spelling, str], int]  # by their text too, if that was asked for
    spread: Spread

    def __add__(self, other: Wordings) -> Wordings:
        counts, written = Counter(self.counts), Counter(self.written)
        counts.update(other.counts)
        written.update(other.written)
        return Wordings(counts, written, self.spread + other.spread)

    def texts(self) -> dict[Spelling, str]:
        """The commonest text of each spelling; on a tie, the first by code point."""
        ranked = sorted(self.written, key=lambda key: (-self.written[key], key[1]))
        return {spelling: close_brackets(text) for spelling, text in reversed(ranked)}

    def commonest(self) -> list[Spelling]:
        """Each pattern's commonest spelling; on a tie, the first by code point."""
        most = [0] * len(self.spread)
        best: list[Spelling] = [(0, "", False)] * len(most)
        for spelling, count in self.counts.items():
            id = spelling[0]
            if count > most[id] or (count == most[id] and spelling < best[id]):
                most[id], best[id] = count, spelling
        return best


def close_brackets(text: str) -> str:
    """A wording starts and ends with a word, so it may cut a pair: 終助詞「よ gets its 」."""
    if not _BRACKET.search(text):
        return text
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
    batches: Iterable[Occurrences],
    pattern_count: int,
    jobs: int,
    *,
    as_written: bool = False,
    shard: tuple[int, int] | None = None,
) -> Wordings:
    """`shard` has the number of sentences before a shard, and the number in its whole corpus."""
    before, total = shard or (0, corpus.sentence_count)
    found = Wordings({}, {}, spread := Spread.zeros(pattern_count))
    tallies = ordered_map(
        lambda batch: (
            batch.ids,
            Speller(corpus, as_written=as_written).tally(batch),
            measure(batch, corpus.documents, before, total),
        ),
        batches,
        jobs,
    )
    for ids, (counts, written), measured in tallies:
        found.counts.update(counts)
        found.written.update(written)
        spread.uses[ids], spread.documents[ids], spread.parts[ids] = measured
    return found
