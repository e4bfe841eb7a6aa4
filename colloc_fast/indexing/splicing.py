"""The updated corpus, from the sentences of the old index and of what was read afresh."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Integers, distinct, ranges, run_starts
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.join import concatenate
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.store import Change, Overlay
from colloc_fast.indexing.ledger import Ledger, Unchanged
from colloc_fast.indexing.sentence_ids import document_numbers, renumbered

SENTENCES_AT_ONCE = 1 << 15
LONG_RUN = 512  # of old sentences, which are copied several times as fast when they come alone


class Splice(NamedTuple):
    """The arrays have an item for each sentence, or -1."""

    old: Corpus
    fresh: Corpus
    freshes: Integers  # which gives its document, and its parse unless an old one does
    olds: Integers
    numbers: Integers  # of its document, if its id must change
    old_records: Strings

    @classmethod
    def of(cls, old: Corpus, fresh: Corpus, freshes: Integers, olds: Integers) -> Splice:
        numbers = np.where(olds < 0, -1, document_numbers(fresh)[freshes])
        return cls(old, fresh, freshes, olds, numbers, old.strings("metadata"))

    def with_files(self, ledger: Ledger, unchanged: Unchanged, fresh_sizes: Integers) -> Splice:
        """With the sentences of the files that were not read, each in its place."""
        is_known, has_documents = unchanged.is_known, np.arange(len(fresh_sizes)) >= ledger.parsed
        stops = self.freshes.searchsorted(ledger.stops(self.fresh, fresh_sizes))
        lengths = np.diff(stops, prepend=0) + unchanged.stops - unchanged.firsts
        is_old = np.repeat(is_known, lengths)
        freshes, olds, numbers = np.full((3, len(is_old)), -1)
        freshes[~is_old], olds[~is_old] = self.freshes, self.olds
        olds[is_old] = ranges(unchanged.firsts, unchanged.stops - unchanged.firsts)
        numbers[~is_old] = document_numbers(self.fresh)[self.freshes]
        numbers[is_old] = document_numbers(self.old.select(olds[is_old]))
        # Documents are numbered through all the files that we parse.
        read, passed = (own * has_documents for own in (fresh_sizes, unchanged.sizes))
        shifts = passed.cumsum() - passed + is_known * (read.cumsum() - unchanged.before)
        numbers += np.repeat(shifts, lengths)
        is_ours = np.repeat(has_documents, lengths)
        records = self.old_records.tolist()
        for document in distinct(self.old.documents[olds[is_old & is_ours]]).tolist():
            records[document] = ledger.record + records[document].removeprefix(unchanged.record)
        numbers[~is_ours | np.repeat(is_known & (shifts == 0), lengths)] = -1
        return Splice(self.old, self.fresh, freshes, olds, numbers, Strings.of(records))

    def has_namesakes(self) -> bool:
        """Whether a document that was read has the name of one that was not."""
        unread = distinct(self.old.documents[self.olds[self.freshes < 0]])
        read = self.fresh.document_names.take(distinct(self.fresh.documents))
        return not set(read).isdisjoint(self.old.document_names.take(unread))

    def parts(self) -> Iterator[Corpus]:
        old, fresh, freshes, olds = self[:4]
        names = Strings.joined([old.document_names, fresh.document_names])
        records = Strings.joined([self.old_records, fresh.strings("metadata")])
        documents = np.append(old.documents, len(old.document_names) + fresh.documents)
        documents = documents[np.where(freshes < 0, olds, old.sentence_count + freshes)]
        runs = np.append(np.flatnonzero(run_starts(olds < 0)), len(olds))
        long = np.flatnonzero(np.diff(runs) >= LONG_RUN)
        cuts = {*range(0, len(olds), SENTENCES_AT_ONCE), *runs[long], *runs[long + 1], len(olds)}
        for first, stop in pairwise(sorted(cuts)):
            own = slice(first, stop)
            yield self._part(own, Coded(documents[own], names), records)

    def _part(self, own: slice, documents: Coded, records: Strings) -> Corpus:
        is_old = self.olds[own] >= 0
        chosen = (self.old, self.olds[own][is_old]), (self.fresh, self.freshes[own][~is_old])
        part, *other = (corpus.select(sentences) for corpus, sentences in chosen if len(sentences))
        if other:
            order = np.argsort(np.argsort(~is_old, kind="stable"))
            part = concatenate([part, other[0].labelled(part.label_kind)]).select(order)
        changes: dict[str, Change] = {
            "sentence_id": lambda: renumbered(part.strings("sentence_id"), self.numbers[own]),
            "document": lambda: documents,
            "metadata": lambda: records,
        }
        return Corpus(part.unit, self.fresh.label_kind, Overlay(part.columns, changes))
