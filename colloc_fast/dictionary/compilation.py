"""Where a dictionary's entries come from: an index, a word's sentences, or the whole corpus."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.arrays import distinct, ranges
from colloc_fast.common.cache import cached_property
from colloc_fast.common.errors import LimitError
from colloc_fast.common.memory import uncollected
from colloc_fast.common.threads import meanwhile
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.index.extras import SOUGHT, Kept, restored
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.corpus.nodes import language_of
from colloc_fast.dictionary.compiling import Compiler
from colloc_fast.dictionary.entry import Formula
from colloc_fast.dictionary.formulas import find_formulas
from colloc_fast.dictionary.inventory import Inventory, take_inventory
from colloc_fast.dictionary.lookup import WordIndex
from colloc_fast.dictionary.nesting import Relations
from colloc_fast.dictionary.packing import PackedEntries, unpacked_formulas
from colloc_fast.mining.settings import Settings
from colloc_fast.search import phrasal
from colloc_fast.search.concordance import find
from colloc_fast.search.counting import IN_COMPOUNDS
from colloc_fast.search.figures import FIGURE, folded_ids, with_figures_folded
from colloc_fast.search.word_counts import uses_in_all
from colloc_fast.sketching import storing
from colloc_fast.sketching.headwords import Target
from colloc_fast.sketching.pairs import has_pairs
from colloc_fast.wording.excerpts import MOST_NODES

DEFAULTS = Settings(select="core").over(Settings())
EXAMPLES = 3  # and so many an index keeps
STORED = "dictionary_10"  # renumber it with any change to what is kept
MINED_APART = 3  # entries, after which it pays to mine the whole corpus
# The bytes of frequent patterns, past which each entry is mined apart.
MOST_BYTES_PER_NODE, MOST_BYTES = 100, 1_500_000_000


def stored_min_count(corpus: Corpus) -> int:
    """That of the dictionary which an index keeps, or 0."""
    stored = corpus.columns.extra(STORED)
    return 0 if stored is None else int(stored[0])


class Compilation:
    """Each part is made when it is first needed, unless an index has it for these settings."""

    _last: tuple[Collection[str], int | None, dict[str, Relations]] = (), None, {}
    _looked_up = 0

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        label: LabelKind,
        examples: int,
        jobs: int,
        progress: bool = False,
    ) -> None:
        self.corpus, self.settings = corpus, replace(settings, sort=DEFAULTS.sort)
        self._labelled, self._label, self._examples = corpus.labelled(label), label, examples
        self._jobs, self._progress = jobs, progress
        self.has_pairs = label == "lemma" and has_pairs(corpus)
        is_usual = self.settings == replace(DEFAULTS, min_count=settings.min_count)
        is_usual &= settings.min_count == stored_min_count(corpus)
        self.is_stored = is_usual and label == "lemma"

    def warm(self) -> None:
        """Load, or mine, now what look-ups would."""
        self._looked_up = MINED_APART
        _ = self.formulas, self.index.words
        if not self._packed:
            _ = self._usable_inventory(), self._compiler

    def of(self, words: Collection[str], min_count: int | None = None) -> dict[str, Relations]:
        """Entries, of which these words' are whole. A lower `min_count` adds rarer pairs."""
        least = min(min_count or self.settings.min_count, self.settings.min_count)
        if not words:
            return {}
        last = self._last  # a look-up asks twice running
        if last[1] != least or not all(word in last[0] for word in words):
            is_packed = self._packed and least == self.settings.min_count
            found = self._unpacked(words) if is_packed else self._compiled(words, least)
            last = self._last = frozenset(words), least, found
        return last[2]

    def of_phrase(self, target: Target, min_count: int | None) -> Relations:
        """The pairs of a phrase that has one head."""
        view, settings = self.view, self.settings
        part = view.select(distinct(find(view, target.headword.query).uses[:, 0]))
        least = min(min_count or settings.min_count, settings.min_count)
        found = self._compiler.entries(part, least, None, [], self._among([target.word]), target)
        return found.get(view.vocabulary[target.word], {})

    @cached_property
    @uncollected()
    def whole(self) -> dict[str, Relations]:
        if self._packed:
            return self._packed.all()
        if not self.corpus.sentence_count:
            return {}
        least = self.settings.min_count
        return self._compiler.entries(self.view, least, self.inventory, self.formulas)

    def _unpacked(self, words: Collection[str]) -> dict[str, Relations]:
        """With the phrasal verbs that have rows with these words, as `_compiled` has."""
        assert self._packed
        found, splits = self._packed.among(words), language_of(self.corpus).phrasal_splits
        tops = (row for entry in found.values() for rows in entry.values() for row in rows)
        heads = {own.head for row in tops for own in (row, *row.longer)}
        verbs = (
            verb
            for verb in self.phrasal_uses
            if verb in heads or any(part in words for split in splits(verb) for part in split)
        )
        return found | self._packed.among(list(verbs))

    def _compiled(self, words: Collection[str], least: int) -> dict[str, Relations]:
        view, known = self.view, self.index.ids
        ids = [known[word] if word in known else view.vocabulary.find(word) for word in words]
        if self.phrasal_uses:
            ids = [id for word in words for id, _ in phrasal.sources(view, word)]
        is_content = least < self.settings.min_count or self.index.is_content[ids].all()
        if not is_content and (self._inventory_at_hand() or self.modest_inventory):
            return self.whole  # a function word's rows rest on those of other words
        if not len(sentences := view.sentences_with(self._label, ids)):
            return {}
        among = self._among(ids)
        if view.node_count > MOST_NODES:  # their search and the mining would not fit in memory
            _ = self.formulas
        inventory = self._usable_inventory() or self._mined(among=among)
        part = view.select(sentences)
        return self._compiler.entries(part, least, inventory, self.formulas, among)

    def _among(self, ids: list[int]) -> NDArray[np.bool_]:
        among = np.zeros(len(self.view.vocabulary), bool)
        among[ids] = True
        return among

    @cached_property
    def _compiler(self) -> Compiler:
        totals = None
        if self.has_pairs:
            ids, values = self.folds["lemma"]
            unfolded = storing.totals_of(self.corpus, jobs=self._jobs)
            totals = np.bincount(ids, unfolded, len(values)).astype(np.int32)
        return Compiler(self.view, self.settings, totals, self._examples, self._jobs)

    def _usable_inventory(self) -> Inventory | None:
        """The first few entries are mined apart, and so are all if the whole is too much."""
        self._looked_up += 1
        if known := self._inventory_at_hand():
            return known
        return self.modest_inventory if self._looked_up > MINED_APART else None

    def _inventory_at_hand(self) -> Inventory | None:
        return vars(self).get("inventory") or self.stored_inventory

    @cached_property
    def inventory(self) -> Inventory:
        return self.stored_inventory or vars(self).get("modest_inventory") or self._mined()

    @cached_property
    def stored_inventory(self) -> Inventory | None:
        kept = self._kept("inventory") if self.is_stored else None
        return Inventory(kept) if kept else None

    @cached_property
    def modest_inventory(self) -> Inventory | None:
        """None if the corpus has far more frequent patterns than prose does."""
        most = 2**20 + min(MOST_BYTES_PER_NODE * self.corpus.node_count, MOST_BYTES)
        try:
            return self._mined(most)
        except LimitError:
            return None

    def _mined(self, most_bytes: int = 0, among: NDArray[np.bool_] | None = None) -> Inventory:
        options = self.settings, self._jobs, self._progress
        return take_inventory(self.view, *options, among=among, most_bytes=most_bytes)

    @cached_property
    def formulas(self) -> list[Formula]:
        try:
            return self.await_formulas()
        except Exception:  # such as a passing lack of memory, so the next look-up searches again
            vars(self).pop("await_formulas", None)
            raise

    @cached_property
    def await_formulas(self) -> Callable[[], list[Formula]]:
        """To ask for this starts their search."""
        stored = self.is_stored and self.corpus.columns.extra(f"{STORED}.formulas")
        if isinstance(stored, Strings) and self._examples <= EXAMPLES:
            return partial(unpacked_formulas, stored, self._examples)
        arguments = self._labelled, self.settings.min_count, self._examples, self._jobs
        return meanwhile(partial(find_formulas, *arguments), self._jobs)

    def in_compounds(self, words: list[str]) -> dict[str, int]:
        """These Japanese headwords' uses, with those inside compounds."""
        corpus = self.corpus
        if (corpus.unit, self._label) != ("bunsetsu", "lemma") or not corpus.has("token_form"):
            return {}
        if self.is_stored and (kept := restored(corpus, IN_COMPOUNDS)):
            return dict(zip(kept[SOUGHT], kept["uses"].tolist(), strict=True))
        words = [word for word in words if FIGURE not in word]
        return dict(zip(words, uses_in_all(corpus, words, self._jobs), strict=True))

    @cached_property
    def _packed(self) -> PackedEntries | None:
        def read(name: str, first: int = 0, stop: int | None = None) -> Any:
            return self.corpus.columns.extra(f"{STORED}.entries.{name}", first, stop)

        is_usable = self.is_stored and self._examples <= EXAMPLES and read(SOUGHT) is not None
        return PackedEntries(read, self._examples) if is_usable else None

    @cached_property
    def index(self) -> WordIndex:
        return WordIndex(self.view, self.settings.min_count, self._jobs, self._kept("words"))

    @cached_property
    def phrasal_uses(self) -> Counter[str]:
        if kept := self._kept("verbs"):
            return Counter(dict(zip(kept[SOUGHT], kept["uses"].tolist(), strict=True)))
        return self.view.cached(phrasal.phrasal_uses) if self.has_pairs else Counter()

    @cached_property
    def folds(self) -> dict[str, Coded]:
        names = [name for name in ("form", "lemma") if self.corpus.has(name)]
        kept = {name: restored(self.corpus, f"{STORED}.{name}") for name in names}
        return {name: folded_ids(self.corpus.values(name), own) for name, own in kept.items()}

    @cached_property
    def view(self) -> Corpus:
        """The corpus by the dictionary's labels, with figures folded."""
        view = with_figures_folded(self._labelled, self.folds)
        if self._label == "lemma" and not view.has("form"):
            return view.with_columns({"form": _written(view)})
        return view

    def _kept(self, table: str) -> Kept | None:
        return restored(self.corpus, f"{STORED}.{table}") if self._label == "lemma" else None


def _written(corpus: Corpus) -> Coded:
    """Each node's text, for a version 1 index of lemmas, which has no forms."""
    texts = corpus.strings("text")
    starts, ends = corpus.numbers("span_start"), corpus.numbers("span_end")
    origins = np.repeat(texts.offsets[:-1], np.diff(corpus.sentence_start))
    data = texts.data[ranges(origins + starts, ends - starts)]
    table, written = StringTable(), Strings(data, np.append(0, np.cumsum(ends - starts)))
    ids = table.add(written, np.arange(len(written), dtype=np.int32))
    folded = folded_ids(table.strings())
    return Coded(folded.ids[ids], folded.values)
