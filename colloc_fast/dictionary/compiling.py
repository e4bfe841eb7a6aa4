"""From a corpus's pairs and mined patterns to entries, whose rows have variants and examples.

One word's entry and the whole dictionary come from the same code: for a word it runs on that word's
sentences alone, which hold every use of every row that has the word.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress

import numpy as np

from colloc_fast.common.arrays import Ints
from colloc_fast.common.system import give_back_memory
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.nodes import Flags
from colloc_fast.dictionary.entry import Example, Formula, Row
from colloc_fast.dictionary.examples import Picker
from colloc_fast.dictionary.inventory import Inventory
from colloc_fast.dictionary.nesting import Relations, nest
from colloc_fast.dictionary.pair_rows import PairBatch, pair_rows
from colloc_fast.dictionary.phrase_rows import PhraseRow, Source, phrase_rows
from colloc_fast.mining.settings import Settings
from colloc_fast.sketching.headwords import Target
from colloc_fast.wording.excerpts import Excerpts
from colloc_fast.wording.uses import Uses
from colloc_fast.wording.variants import Variant, variants

Details = dict[str, tuple[tuple[Variant, ...], tuple[Example, ...]]]  # by query


@dataclass(frozen=True)
class Compiler:
    whole: Corpus
    settings: Settings
    totals: Ints | None  # None if the corpus has no pairs
    examples: int
    jobs: int

    def entries(
        self,
        part: Corpus,
        least: int,
        inventory: Inventory | None,
        formulas: list[Formula],
        among: Flags | None = None,
        phrase: Target | None = None,
    ) -> dict[str, Relations]:
        """Those of the words `among` some are whole. `least` is the least count of a pair."""
        excerpts, pairs, batches = Excerpts(part, self.jobs), None, list[PairBatch]()
        if self.totals is not None:
            pairs, batches = pair_rows(excerpts, self.whole, least, self.totals, among, phrase)
        phrases, sources = list[PhraseRow](), list[Source]()
        if among is None:
            give_back_memory()
        if inventory:
            options = self.whole, inventory, self.settings, among
            phrases, sources = phrase_rows(excerpts, *options, pairs)
        sources += ((batch.uses, batch.queries) for batch in batches)
        entries = nest(part, self.settings, pairs, batches, phrases, formulas)
        del pairs, batches, phrases
        if among is None:
            give_back_memory()
        return self._detailed(excerpts, entries, sources)

    def _detailed(
        self, excerpts: Excerpts, entries: dict[str, Relations], sources: list[Source]
    ) -> dict[str, Relations]:
        """Only the rows that are left get their variants and examples."""
        lists = [rows for entry in entries.values() for rows in entry.values()]
        wanted = {own.query for rows in lists for row in rows for own in (row, *row.longer)}
        details: Details = {}
        for own in excerpts.map(self._details, _wanted(sources, wanted)):
            details |= own

        def filled(row: Row) -> Row:
            wordings, quotes = details.get(row.query) or (row.variants, row.examples)
            longer = tuple(map(filled, row.longer))
            return row._replace(variants=wordings, examples=quotes, longer=longer)

        for rows in lists:
            rows[:] = map(filled, rows)
        return entries

    def _details(self, corpus: Corpus, uses: Uses, queries: list[str]) -> Details:
        wordings, wording_of = variants(corpus, uses)
        quotes = Picker(corpus, self.examples, 1).pick(uses, wording_of)
        return dict(zip(queries, zip(wordings, quotes, strict=True), strict=True))


def _wanted(sources: list[Source], queries: set[str]) -> Iterator[Source]:
    """The distinct uses of the rows with these queries. Each source goes once it is read."""
    while sources:
        uses, own = sources.pop()
        if (is_wanted := np.array([query in queries for query in own], bool)).any():
            uses = uses.take(is_wanted[uses.rows]).distinct()
            yield uses.renumbered((is_wanted.cumsum() - 1)[uses.rows]), [*compress(own, is_wanted)]
