"""A corpus as a dictionary: each word's entry, with its collocations, variants and examples."""

from __future__ import annotations

import math
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.collocations.ranked import Collocations, mine
from colloc_fast.common.arrays import Ints, distinct, ranges
from colloc_fast.common.console import counted, note, warn
from colloc_fast.common.errors import CollocError, LimitError, argument
from colloc_fast.common.system import quoted
from colloc_fast.common.threads import job_count, meanwhile
from colloc_fast.corpus._strings import StringTable
from colloc_fast.corpus.columns import ENTRY_COLUMNS, TEXT_COLUMNS, Coded, Strings
from colloc_fast.corpus.index.extras import Kept, flattened, restored
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.dictionary.compiling import Compiler, PairRow
from colloc_fast.dictionary.entry import (
    GRAMMAR,
    Counted,
    Entry,
    Formula,
    Row,
    Rows,
    distinct_headings,
)
from colloc_fast.dictionary.formulas import find_formulas, packed, unpacked
from colloc_fast.dictionary.inventory import Inventory, take_inventory, trees_of
from colloc_fast.dictionary.lookup import MOST_OVERLAPPING, WordIndex, key, keys, row_keys
from colloc_fast.dictionary.nesting import Relations, nest, passes
from colloc_fast.mining.settings import Settings
from colloc_fast.search import phrasal
from colloc_fast.search.concordance import find
from colloc_fast.search.figures import folded_ids, folds_to_keep, with_figures_folded
from colloc_fast.search.query import Value
from colloc_fast.search.words import EXACT, MARKED, marked_values, meanings
from colloc_fast.sketching import headwords, storing
from colloc_fast.sketching.pairs import has_pairs
from colloc_fast.wording.uses import Uses

DEFAULTS = Settings(select="core").over(Settings())
EXAMPLES = 3
MOST_EXAMPLES = 100
STORED = "dictionary_9"  # renumber it with any change to what is mined
NODES_PER_USE = 1_500_000  # in the threshold of the phrases that a large index keeps
MINED_APART = 3  # entries, after which it pays to mine the whole corpus
STORED_EXAMPLES = 10  # of each grammatical phrase
MOST_BYTES_PER_NODE = 100  # of frequent patterns; past this, each entry is mined apart
MOST_TYPED = 200  # characters
MOST_FORMS = 16
MOST_COMPOUNDS = 12


class Matches(NamedTuple):
    words: list[str]  # headwords, best first
    rows: Rows  # the collocations that are, or hold, a phrase


class Dictionary:
    """Looks words up in a corpus.

    Entries are by lemma, unless `label` says otherwise or the corpus has no lemmas.

    >>> dictionary = Dictionary(read_corpus("papers.conllu"))
    >>> pandas.DataFrame(dictionary.lookup("示す", "述べる").rows())
    """

    _last_compiled: tuple[object, dict[str, Relations]] | None = None
    _looked_up = 0

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings = DEFAULTS,
        *,
        label: LabelKind | None = None,
        examples: int = EXAMPLES,
        jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        corpus.needs(ENTRY_COLUMNS)
        if not corpus.has(*TEXT_COLUMNS):
            raise CollocError("a dictionary quotes its corpus, and this one has no text")
        if not 0 <= examples <= MOST_EXAMPLES:
            raise CollocError(f"{argument('examples')} must be from 0 to {MOST_EXAMPLES}")
        self.corpus, self.settings = corpus, settings.over(DEFAULTS)
        has_lemmas = corpus.has("lemma") and corpus.label_kind != "pos"
        self.label: LabelKind = label or ("lemma" if has_lemmas else corpus.label_kind)
        self._labelled = corpus.labelled(self.label)
        self.examples, self._jobs, self._progress = examples, job_count(jobs), progress

    @cached_property
    def collocations(self) -> Collocations:
        """The rows that it mined: what `mine` returns under its labels and settings."""
        return mine(self._view, self.settings, jobs=self._jobs, progress=self._progress)

    def warm(self) -> None:
        """Load, or mine, now what look-ups would."""
        self._looked_up = MINED_APART
        _ = self._usable_inventory(), self._formula_keys, self._index.words, self._totals

    @property
    def remark(self) -> str:
        """What a summary should say, if the index's phrases have a higher threshold."""
        return _remark(self.corpus) if self._is_stored else ""

    def entry(self, word: str, *, min_count: int | None = None) -> Entry:
        """The entry of a headword, or of a form of one. A lower `min_count` adds rarer pairs."""
        words = self._index.find(typed := _key(word))
        if not (own := self._meant(word)[:1]) and self.label != "lemma":
            own = [word] if self._view.vocabulary.find(word) >= 0 else []
        own = own or self._index.words.get(typed, [])[:1]
        if not own and (entry := self._of_several_words(word, min_count)):
            return entry
        if not own:
            is_phrase = self.search(word).rows
            why_empty = (
                f"{word} is a phrase, not a headword" if is_phrase else self._why_missing(word)
            )
            return Entry(word, 0, 0.0, "", (), {}, tuple(words[:MOST_COMPOUNDS]), why_empty)
        is_listed = self._is_headword(own[0]) or min_count is not None
        entry = self._entry(own[0], self._compile(own * is_listed, min_count).get(own[0], {}))
        return entry if entry.relations else entry._replace(why_empty=self._why_missing(word))

    def search(self, text: str) -> Matches:
        """The words that a user may mean, and the rows that match a phrase."""
        typed = _key(text)
        meant = [word for word in self._meant(text) if self._is_headword(word)]
        words = list(dict.fromkeys([*meant, *self._index.find(typed)]))
        found = self._matching(typed, is_whole=bool(words))
        if not (words or found) and (plain := self._index.uninflected(typed)) != typed:
            found = self._matching(plain, is_whole=True)
        found.sort(key=lambda row: (-row.uses, row.text))
        if not (words or found):
            found = self._overlapping(self._index.lemmas_in(typed))
        return Matches(words, Rows(found, self.examples))

    def lookup(self, *words: str) -> Rows:
        """The rows of each word or phrase in turn.

        A word is a lemma or any form of one, and a Japanese noun also finds its compounds. A
        phrase finds the rows that hold it. Case, character width and punctuation play no part.
        """
        return self.table(map(self.find, words))

    def table(self, found: Iterable[tuple[list[Entry], Rows]]) -> Rows:
        """What `find` gave for some words, as flat rows."""
        rows, missing = [], []
        for entries, phrases in found:
            own = distinct_headings([*phrases, *(row for entry in entries for row in entry.rows())])
            rows += own if self.settings.sort == DEFAULTS.sort else self._sorted(own)
            missing.append(phrases.why_empty)
        return Rows(rows, self.examples, "; ".join(filter(None, missing)))

    def find(self, text: str) -> tuple[list[Entry], Rows]:
        """As `search`, with the entry of each word that has any row."""
        words, rows = self.search(text)
        found = self._compile(words)
        entries = [self._entry(word, found[word]) for word in words if found.get(word)]
        if not words and (entry := self._of_several_words(text)):
            entries.append(entry)
        if not entries and not rows:
            rows.why_empty = self._why_missing(text)
        return entries, rows

    def entries(self) -> Rows:
        """Every row once, under its highest content word, best first."""
        why_empty = "" if self._rows else self._inventory.columns["why_empty"][0]
        return Rows(self._rows, self.examples, why_empty)

    def headwords(self) -> Iterator[Entry]:
        """Every entry."""
        whole, ids, is_content = self._whole, self._index.ids, self._index.is_content
        words = sorted(filter(whole.get, ids), key=lambda word: not is_content[ids[word]])
        words += sorted(word for word in whole if word not in ids and self._is_headword(word))
        return (self._entry(word, whole[word]) for word in words)

    def write_page(self, path: str | os.PathLike[str], title: str = "Collocations") -> None:
        """Write the whole dictionary as one HTML file that works offline."""
        self.write_listed(Path(path), title, self.headwords(), self._rows)

    def write_listed(
        self, path: Path, title: str, entries: Iterable[Entry], rows: list[Row]
    ) -> None:
        """The page, with these entries and rows in place of its own."""
        from colloc_fast.dictionary.page import write_dictionary

        contents = entries, rows, self._index
        write_dictionary(path, title, *contents, self._view, self.settings, self._jobs)

    def _meant(self, text: str) -> list[str]:
        """The lemmas that the text may mean, with their figures folded."""
        if self.label != "lemma":
            return []
        ids, values = self._folds["lemma"]
        if found := [values[ids[meaning.id]] for meaning in meanings(self.corpus, text)]:
            return found
        verb = headwords.phrasal_verb(self.corpus, text) if self._has_pairs else None
        return [verb.headword.lemma] if verb else []

    def _is_headword(self, word: str) -> bool:
        return word in self._index.ids or self._phrasal_uses[word] >= self.settings.min_count

    def _of_several_words(self, text: str, min_count: int | None = None) -> Entry | None:
        """The entry of a phrase that has one head, if it has any row."""
        view, settings = self._view, self.settings
        if not self._has_pairs or not (target := headwords.phrase(view, text)):
            return None
        part = view.select(distinct(find(view, target.headword.query).uses[:, 0]))
        among = np.arange(len(view.vocabulary)) == target.word
        least = min(min_count or settings.min_count, settings.min_count)
        pairs = self._compiler(part).pairs(least, 1, self._totals, among, target)
        found = nest(part, settings, pairs, [], []).get(view.vocabulary[target.word])
        name = target.headword.lemma
        named = {
            r: [row._replace(headword=name) for row in rows] for r, rows in (found or {}).items()
        }
        return Entry(*target.headword, (), named) if named else None

    def _matching(self, typed: str, is_whole: bool) -> list[Row]:
        if not typed.strip():
            return []
        is_formula = typed in self._formula_keys  # だけでなく must not find all that may precede it
        covering = self._index.covering(typed, is_whole or is_formula)
        rows = self._rows_of(covering)
        return [
            row
            for row, own in zip(rows, row_keys(rows), strict=True)
            if own.match(typed, is_whole or (is_formula and row.relation != GRAMMAR))
        ]

    def _overlapping(self, lemmas: set[str]) -> list[Row]:
        """The rows whose words are all among these, or that have them all. Closest first."""
        index = self._index
        words = [word for key in lemmas for word in index.words.get(key, [])[:1]]
        words = [word for word in words if index.is_content[index.ids[word]]]
        found = []
        for row in self._rows_of(words) if 1 < len(lemmas) <= MOST_OVERLAPPING else ():
            own = set(keys(row.labels))
            if len(own) > 1 and (own <= lemmas or lemmas <= own):
                found.append((-len(own & lemmas), -row.uses, row.text, row))
        return [row for *_, row in sorted(found)]

    def _rows_of(self, words: Collection[str]) -> list[Row]:
        """With those of their phrasal verbs, and all grammatical phrases."""
        entries = self._compile(words)
        verbs = (own for own in entries if " " in own or own not in self._index.ids)
        return self._listed(entries[word] for word in sorted({*words, *verbs}) if word in entries)

    def _listed(self, entries: Iterable[Relations]) -> list[Row]:
        """The rows of these entries and the grammatical phrases, each heading once."""
        pairs = (pair for entry in entries for rows in entry.values() for pair in rows)
        rows = sorted((row for pair in pairs for row in (pair, *pair.longer)), key=_depth)
        formulas = (row for row, _ in self._formulas if passes(row, self.settings))
        return distinct_headings([*rows, *formulas])

    def _sorted(self, rows: list[Row]) -> list[Row]:
        def merit(row: Row) -> tuple[float, int, str]:
            score = row.score(self.settings.sort)
            return math.inf if math.isnan(score) else -score, -row.uses, row.text

        return sorted(rows, key=merit)

    def _why_missing(self, text: str) -> str:
        words, text = self._meant(text)[:1], text.removeprefix(EXACT)
        least, query = self.settings.min_count, text.replace("～", "…").strip("… ")
        for word in words:  # its entry counts it by itself, and a phrase within compounds too
            text, query = word, self._entry(word, {}).query
        try:
            uses = len(find(self.corpus, query))
        except CollocError:  # it is no query, or the corpus has no tokens
            uses = -1
        if uses <= 0:
            similar = ", ".join(self._index.near(_key(text)))
            reason = f"{'no collocation has' if uses else 'the corpus lacks'} {text}"
            return reason + f" (near matches: {similar})" * bool(similar)
        if uses < least:
            reason = f"fewer than {argument('min_count', least)}"
        elif self._index.find(_key(text)):
            reason = f"but no collocate with {least}; lower {argument('min_count')}"
        else:
            reason = (
                f"but no row has it: its words are not linked in one way {least} times, "
                "or they go together no more than a part or an extension does"
            )
        command = f"colloc find {quoted(query)} CORPUS"
        return f"{text} has {counted(uses, 'use')}, {reason}; `{command}` lists them"

    def _entry(self, word: str, relations: Relations) -> Entry:
        index, query = self._index, f"({self.label}={Value(word)}"
        id = index.ids[word] if word in index.ids else self._view.vocabulary.find(word)
        if id < 0 or (word not in index.ids and word in self._phrasal_uses):
            uses = self._phrasal_uses[word] + (int(index.frequencies[id]) if id >= 0 else 0)
            verb = headwords.headword(self.corpus, word, uses, f"(headword={Value(word)})")
            return Entry(*verb, (), relations)
        owners, forms, counts = index.pairings if self.label == "lemma" else np.empty((3, 0), int)
        first, stop = owners.searchsorted(np.array([id, id + 1], owners.dtype)).tolist()
        own = slice(first, min(stop, first + MOST_FORMS))
        names = self._view.values("form").take(forms[own]) if len(owners) else ()
        has_queries = self.corpus.has("form")
        counted_forms = tuple(
            Counted(name, uses, f"{query}&form={Value(name)})" * has_queries)
            for name, uses in zip(names, counts[own].tolist(), strict=True)
        )
        uses = int(index.frequencies[id])
        others = tuple(other for other in index.related(word) if other != word)[:MOST_COMPOUNDS]
        verbs = (row.text for row in relations.get("particle", ()) if row.head == word)
        others += tuple(verb for verb in verbs if verb in self._phrasal_uses)
        per_million = uses * 1e6 / self.corpus.node_count
        return Entry(word, uses, per_million, f"{query})", counted_forms, relations, others)

    def _compile(
        self, words: Collection[str], min_count: int | None = None
    ) -> dict[str, Relations]:
        """Entries, of which those of these words are whole. A look-up may ask twice running."""
        if not words:
            return {}
        asked, last = (frozenset(words), min_count), self._last_compiled
        if last is None or last[0] != asked:
            last = self._last_compiled = asked, self._compile_part(words, min_count)
        return last[1]

    def _compile_part(self, words: Collection[str], min_count: int | None) -> dict[str, Relations]:
        view, known = self._view, self._index.ids
        ids = [known[word] if word in known else view.vocabulary.find(word) for word in words]
        if self._phrasal_uses:
            ids = [id for word in words for id, _ in phrasal.sources(view, word)]
        among = np.zeros(len(view.vocabulary), bool)
        among[ids] = True
        sentences = view.sentences_with(self.label, ids)
        if not len(sentences):
            return {}
        part, settings = view.select(sentences), self.settings
        compiler = self._compiler(part)
        least = min(min_count or settings.min_count, settings.min_count)
        pairs = compiler.pairs(least, 1, self._totals, among) if self._has_pairs else None
        inventory = self._usable_inventory() or take_inventory(
            view, self._mined, self._jobs, self._progress, among=among
        )
        phrases = compiler.phrases(*inventory.located(part, settings.ordered, 1, among))
        return nest(part, settings, pairs, phrases, self._formulas)

    def _usable_inventory(self) -> Inventory | None:
        """The first few entries are mined apart, and so are all if the whole is too much."""
        self._looked_up += 1
        if self._is_stored or "_inventory" in vars(self):
            return vars(self).get("_inventory") or self._stored_inventory
        return self._modest_inventory if self._looked_up > MINED_APART else None

    def _compiler(self, corpus: Corpus) -> Compiler:
        is_vetted = self._has_pairs and self.settings.select == "core"
        return Compiler(corpus, self._view, self.examples, self.settings.ordered, is_vetted)

    @property
    def _phrasal_uses(self) -> Counter[str]:
        return self._view.cached(phrasal.phrasal_uses) if self._has_pairs else Counter()

    @cached_property
    def _rows(self) -> list[Row]:
        return self._sorted(self._listed(self._whole.values()))

    @cached_property
    def _whole(self) -> dict[str, Relations]:
        if not self.corpus.sentence_count:
            return {}
        view, settings, jobs = self._view, self.settings, self._jobs
        compiler = self._compiler(view)

        def unmined() -> tuple[list[PairRow], list[Uses]] | None:
            _ = self._index.all_found, self._formulas
            spare = max(jobs - 1, 1)  # the phrases are mined meanwhile
            return compiler.pairs(settings.min_count, spare) if self._has_pairs else None

        await_pairs = meanwhile(unmined, 1 if compiler.works_in_parts else jobs)
        inventory = self._inventory
        phrases = compiler.phrases(*inventory.located(trees_of(view), settings.ordered, jobs))
        return nest(view, settings, await_pairs(), phrases, self._formulas)

    @cached_property
    def _folds(self) -> dict[str, Coded]:
        names = [name for name in ("form", "lemma") if self.corpus.has(name)]
        kept = {name: restored(self.corpus, f"{STORED}.{name}") for name in names}
        values = self.corpus.values
        return {name: folded_ids(values(name), own) for name, own in kept.items()}

    @cached_property
    def _view(self) -> Corpus:
        """The corpus by the dictionary's labels, with figures folded."""
        view = with_figures_folded(self._labelled, self._folds)
        if self.label == "lemma" and not view.has("form"):
            return view.with_columns({"form": _written(view)})
        return view

    @property
    def _mined(self) -> Settings:
        return replace(self.settings, sort=DEFAULTS.sort)

    @cached_property
    def _is_stored(self) -> bool:
        is_usual = self._mined == DEFAULTS and self.label == "lemma"
        return is_usual and self.corpus.columns.extra(STORED, 0, 0) is not None

    @cached_property
    def _stored_inventory(self) -> Inventory | None:
        kept = restored(self.corpus, f"{STORED}.inventory") if self._is_stored else None
        return Inventory(kept) if kept else None

    @cached_property
    def _inventory(self) -> Inventory:
        known = self._stored_inventory or vars(self).get("_modest_inventory")
        return known or take_inventory(self._view, self._mined, self._jobs, self._progress)

    @cached_property
    def _modest_inventory(self) -> Inventory | None:
        return _if_modest(self._view, self._mined, self._jobs, self._progress)

    @cached_property
    def _formulas(self) -> list[Formula]:
        stored = self.corpus.columns.extra(STORED) if self._is_stored else None
        if stored is not None and self.examples <= STORED_EXAMPLES:
            return unpacked(stored, self.examples)
        return find_formulas(self._view, self.settings.min_count, self.examples)

    @cached_property
    def _formula_keys(self) -> set[str]:
        return set(keys(row.text for row in self._listed([])))

    @cached_property
    def _index(self) -> WordIndex:
        kept = restored(self.corpus, f"{STORED}.words") if self.label == "lemma" else None
        return WordIndex(self._view, self.settings.min_count, kept)

    @property
    def _has_pairs(self) -> bool:
        return self.label == "lemma" and has_pairs(self.corpus)

    @cached_property
    def _totals(self) -> Ints | None:
        """Each word's uses as a collocate, which logDice needs from the whole corpus."""
        if not self._has_pairs:
            return None
        ids, values = self._folds["lemma"]
        totals = storing.totals_of(self.corpus, jobs=self._jobs)
        return np.bincount(ids, totals, len(values)).astype(np.int32)


def arrays_to_store(
    corpus: Corpus, jobs: int | None = None, folder: Path | None = None
) -> dict[str, NDArray[Any]]:
    """What `write_index` should keep, so that no look-up needs to search the whole corpus.

    Each stage frees its memory before the next. Temporary files go in `folder`.
    """
    if corpus.reading.left_out.intersection(ENTRY_COLUMNS) - corpus.columns.keys():
        return {}
    arrays, jobs = {}, job_count(jobs)
    if has_pairs(corpus) and corpus.has(*TEXT_COLUMNS):
        arrays = _dictionary_arrays(corpus, jobs)
    return arrays | storing.arrays_to_store(corpus, jobs, folder)


def _dictionary_arrays(corpus: Corpus, jobs: int) -> dict[str, NDArray[Any]]:
    dictionary, least = Dictionary(corpus, label="lemma"), _stored_min_count(corpus)
    view, tables = dictionary._view, dict[str, Kept]()
    arrays = {STORED: packed(find_formulas(view, least, STORED_EXAMPLES))}
    if inventory := _if_modest(view, replace(DEFAULTS, min_count=least), jobs):
        tables["inventory"] = inventory.columns
    else:
        warn(
            "the corpus has too many frequent patterns to keep, as happens when sentences follow "
            "a template, so each entry will be mined when it is looked up. "
            f"{argument('dedupe_near', True)} drops such sentences"
        )
    if remark := _remark(corpus):
        note(remark)
    tables["words"] = dictionary._index.to_keep()
    tables |= {name: folds_to_keep(table) for name, table in dictionary._folds.items()}
    for name in dictionary._folds:
        arrays |= flattened(MARKED + name, marked_values(corpus.values(name)))
    for name, table in tables.items():
        arrays |= flattened(f"{STORED}.{name}", table)
    return arrays


def _if_modest(
    corpus: Corpus, settings: Settings, jobs: int, progress: bool = False
) -> Inventory | None:
    """The inventory, unless the corpus has far more frequent patterns than prose does."""
    nodes = min(corpus.node_count, NODES_PER_USE * DEFAULTS.min_count)
    try:
        most = 2**20 + MOST_BYTES_PER_NODE * nodes
        return take_inventory(corpus, settings, jobs, progress, most_bytes=most)
    except LimitError:
        return None


def _stored_min_count(corpus: Corpus) -> int:
    return max(DEFAULTS.min_count, corpus.node_count // NODES_PER_USE)


def _remark(corpus: Corpus) -> str:
    if (least := _stored_min_count(corpus)) == DEFAULTS.min_count:
        return ""
    return (
        f"The index keeps longer and grammatical phrases from {least} uses, and pairs from "
        f"{DEFAULTS.min_count}. Any other {argument('min_count')} mines them afresh."
    )


def _key(text: str) -> str:
    if len(text) > MOST_TYPED:
        raise CollocError(f"a word or phrase to look up may have {MOST_TYPED} characters")
    if not text.strip():
        raise CollocError("the word to look up is empty")
    return key(text)


def _depth(row: Row) -> tuple[int, str]:
    """Puts first the copy of a row that is listed under its highest content word."""
    return row.headword != row.head, row.headword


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
