"""How a pattern reads in the corpus."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from colloc_fast.common.threads import ordered_map
from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.occurrences import Occurrences
from colloc_fast.report._spelling import Speller


class Spelling(NamedTuple):
    text: str
    gapped: bool
    occurrences: int


@dataclass(slots=True)
class Wording:
    spellings: list[Spelling]  # the commonest first; on a tie, the first by code point
    documents: int


def find_wordings(corpus: Corpus, batches: Iterable[Occurrences], jobs: int) -> dict[int, Wording]:
    """The wording of each pattern that occurs, by its id."""
    wordings: dict[int, Wording] = {}
    tallies = ordered_map(lambda batch: (batch.ids, *Speller(corpus).tally(batch)), batches, jobs)
    for ids, spellings, documents in tallies:
        wordings.update(zip(ids.tolist(), (Wording([], count) for count in documents), strict=True))
        for id, text, gapped, count in spellings:
            wordings[id].spellings.append(Spelling(text, gapped, count))
    for wording in wordings.values():
        if len(wording.spellings) > 1:
            wording.spellings.sort(key=lambda spelling: (-spelling.occurrences, spelling.text))
    return wordings
