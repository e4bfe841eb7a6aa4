"""`--add`: what is read again, and what the old index gives."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, compress
from pathlib import Path
from typing import cast

import numpy as np

from colloc_fast.common.arrays import distinct, number, ranges
from colloc_fast.common.cache import cached_property
from colloc_fast.common.errors import CollocError, InputError, argument
from colloc_fast.corpus.columns import Coded
from colloc_fast.corpus.index.builder import NODES_AT_ONCE
from colloc_fast.corpus.index.opening import open_index
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.index.stored import InFile
from colloc_fast.corpus.join import Sink, pour
from colloc_fast.corpus.model import Corpus, ReadReport
from colloc_fast.corpus.source import Source
from colloc_fast.corpus.store import Columns
from colloc_fast.files.rereading import Rereading
from colloc_fast.indexing.ledger import Ledger, Unchanged
from colloc_fast.indexing.recipes import are_read_again, recipe_of, updated_source
from colloc_fast.indexing.reuse import Reuse, lone_documents
from colloc_fast.indexing.splicing import Splice
from colloc_fast.sketching.storing import Change, is_complete

SMALL_CHANGE = 0.1  # of the sentences
LARGE_INDEX = 1 << 20  # nodes; a smaller one is finished in a second or two

Scratch = Callable[[Callable[[Sink], Corpus]], Corpus]  # keeps what a reader hands to a sink


class Update:
    """Reads the index's own inputs again, with the new ones. What none of them has, stays."""

    def __init__(self, given: Source, output: Path, scratch: Scratch, files: ExitStack) -> None:
        old = open_index(output)
        columns = cast(InFile, old.columns)
        files.callback(columns.file.close)
        was = columns.recipe
        self._names = old.document_names.tolist()
        source, is_whole = updated_source(was, given, output)
        self.source, self._output, self._was = source, output, was
        is_read = np.ones(len(self._names), bool)
        is_read[:] = is_whole or are_read_again(was, output, self._names)
        kept = old.select((old.documents < was.lone) | ~is_read[old.documents])
        is_same = bool(was.parser) and was.parser == source.parser()
        if kept.sentence_count:
            self._check(old, is_same)
        # Parses are of no use once relabelled, or if a CaboCha file has cost them columns.
        is_intact = not was.relabels and "token_rel" in old.columns
        self._is_usable = (old.documents >= was.lone) & (is_same and is_intact)
        self._old, self._scratch, self.ledger = old, scratch, Ledger.of(source)
        unchanged = self.ledger and not kept.sentence_count and Unchanged.of(self.ledger, old)
        self._splice = (unchanged and self._read_changed(unchanged)) or self._read(())
        self._lone = lone_documents(kept, self._splice.parts()) if kept.sentence_count else kept
        self._lone_names = set(self._lone.document_names.take(np.unique(self._lone.documents)))
        if self._lone_names:
            self.ledger = None

    def _read(self, skipped: Collection[str]) -> Splice:
        old, source = self._old, replace(self.source, dedupe=False, dedupe_near=False)
        reuse = Reuse(old, np.flatnonzero(self._is_usable))
        rereading = Rereading(skipped, reuse.stand_in)
        if self.ledger and len(skipped) == len(self.ledger.files):
            fresh = replace(old.select([]), reading=ReadReport())
        else:
            fresh = self._scratch(partial(source.pour, rereading=rereading))
        self.sizes = self.ledger.sizes(rereading.sizes) if self.ledger else np.empty(0, int)
        self._reading = fresh.reading
        return Splice.of(old, fresh, *reuse.expanded(fresh))

    def _read_changed(self, unchanged: Unchanged) -> Splice | None:
        """None if they cannot be judged apart from the other files, as a new picture cannot."""
        ledger, is_usable = cast(Ledger, self.ledger), self._is_usable.copy()
        self._is_usable[ranges(unchanged.firsts, unchanged.stops - unchanged.firsts)] = False
        with suppress(InputError):
            splice = self._read(set(compress(ledger.files, unchanged.is_known)))
            splice = splice.with_files(ledger, unchanged, self.sizes)
            if splice.fresh.unit == splice.old.unit and not splice.has_namesakes():
                self.sizes += unchanged.sizes
                formats = tuple(dict.fromkeys(unchanged.formats + self._reading.formats))
                self._reading = self._reading._replace(formats=formats)
                return splice
        self._is_usable = is_usable
        return None

    def if_needless(self) -> Corpus | None:
        """The old index's documents, if no file has changed and it lacks nothing."""
        old, splice = self._old, self._splice
        is_in_place = np.array_equal(splice.olds, np.arange(old.sentence_count))
        if not is_in_place or (splice.freshes >= 0).any():
            return None
        named = Coded(old.documents, old.document_names.unkept())  # as the file will be closed
        columns = Columns({"document": named, "metadata": old.strings("metadata")})
        documents = Corpus(old.unit, old.label_kind, columns, self._reading)
        is_same = json.dumps(self.recipe(documents)) == json.dumps(self._was)
        is_same &= splice.old_records.tolist() == old.strings("metadata").tolist()
        return documents if is_same and is_complete(old) else None

    @cached_property
    def change(self) -> Change | None:
        """If it is small beside a large index, and yet something."""
        old, olds = self._old, self._splice.olds
        is_gone = np.bincount(olds + 1, minlength=old.sentence_count + 1)[1:] == 0
        is_new = np.ones(len(olds), bool)
        is_new[number(olds)[1]] = False  # a second copy is new
        is_new |= olds < 0
        is_small = 0 < is_gone.sum() + is_new.sum() < SMALL_CHANGE * old.sentence_count
        is_plain = not (self.source.has_view or self.source.dedupe or self._lone_names)
        is_large = old.node_count > LARGE_INDEX
        return Change(old, is_gone, is_new) if is_small and is_plain and is_large else None

    def _check(self, old: Corpus, is_same_parser: bool) -> None:
        if not old.has("text"):
            cause = "lacks the sentences' text"
        elif self._was.parser and not is_same_parser:
            cause = "has another parser's trees, or other terms"
        elif self.source.open or self.source.classes:
            cause = f"cannot change labels by {argument('open')} or {argument('classes')} again"
        else:
            return
        raise CollocError(
            f"{self._output} {cause}, and not all that it was made from is where it was; "
            f"name all the inputs, and leave out {argument('add', True)}"
        )

    def read(self, sink: Sink) -> Corpus:
        lone = self._lone.slices(NODES_AT_ONCE) if self._lone.sentence_count else ()
        documents = pour(chain(lone, self._splice.parts()), sink, self.source.drops_copies_early)
        duplicates = documents.reading.duplicates
        return replace(documents, reading=self._reading._replace(duplicates=duplicates))

    def recipe(self, documents: Corpus) -> Recipe:
        recipe = recipe_of(self.source, self._output, documents)
        lone = len(self._lone_names.intersection(documents.document_names))
        return recipe._replace(
            lone=lone, parser=recipe.parser or (self._was.parser if lone else "")
        )

    def summary(self, documents: Corpus) -> tuple[int, tuple[str, ...]]:
        """How many documents were not parsed again, and the old ones that the new index lacks."""
        # A name gains its folder when another folder joins, and a lone one may gain a remark.
        left = {
            short
            for name in documents.document_names
            for short in (name, name.partition("/")[2], name.rpartition(" (")[0])
        }
        olds = self._splice.olds
        reused = [self._names[at] for at in distinct(self._old.documents[olds[olds >= 0]]).tolist()]
        left.update(reused)
        return len(reused), tuple(name for name in self._names if name not in left)
