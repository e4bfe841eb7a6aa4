"""A corpus as a dictionary: each word's entry, with its collocations, variants and examples."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from colloc_fast.collocations.ranked import Collocations, mine
from colloc_fast.common.cache import cached_property
from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.memory import uncollected
from colloc_fast.common.system import quoted
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.columns import ENTRY_COLUMNS, TEXT_COLUMNS
from colloc_fast.corpus.model import Corpus, LabelKind
from colloc_fast.dictionary.compilation import DEFAULTS, EXAMPLES, Compilation, stored_min_count
from colloc_fast.dictionary.entry import (
    GRAMMAR,
    Counted,
    Entry,
    Row,
    Rows,
    distinct_headings,
)
from colloc_fast.dictionary.lookup import MOST_OVERLAPPING, WordIndex, key, keys, row_keys
from colloc_fast.dictionary.nesting import Relations, passes
from colloc_fast.mining.settings import Settings
from colloc_fast.search.concordance import find
from colloc_fast.search.query import Value, escaped
from colloc_fast.search.words import EXACT, meanings
from colloc_fast.sketching import headwords

MOST_EXAMPLES = 100
MOST_TYPED = 200  # characters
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

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings = Settings(),  # noqa: B008 (it is frozen)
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
        least = stored_min_count(corpus) or DEFAULTS.min_count
        self.corpus, self.settings = corpus, settings.over(replace(DEFAULTS, min_count=least))
        has_lemmas = corpus.has("lemma") and corpus.label_kind != "pos"
        self.label: LabelKind = label or ("lemma" if has_lemmas else corpus.label_kind)
        self.examples, self._jobs, self._progress = examples, job_count(jobs), progress
        self._made = Compilation(corpus, self.settings, self.label, examples, self._jobs, progress)

    @cached_property
    def collocations(self) -> Collocations:
        """The rows that it mined: what `mine` returns under its labels and settings."""
        return mine(self._made.view, self.settings, jobs=self._jobs, progress=self._progress)

    def warm(self) -> None:
        """Load, or mine, now what look-ups would."""
        self._made.warm()
        _ = self._formula_keys

    @property
    def remark(self) -> str:
        """What a summary should say, if the index's own threshold is a higher one."""
        return threshold_remark(self.settings.min_count) if self._made.is_stored else ""

    def entry(self, word: str, *, min_count: int | None = None) -> Entry:
        """The entry of a headword, or of a form of one. A lower `min_count` adds rarer pairs."""
        words = self._index.find(typed := _key(word))
        if not (own := self._meant(word)[:1]) and self.label != "lemma":
            own = [word] if self._made.view.vocabulary.find(word) >= 0 else []
        own = own or self._index.words.get(typed)[:1]
        if not own and (entry := self._of_several_words(word, min_count)):
            return entry
        if not own:
            is_phrase = self.search(word).rows
            why_empty = (
                f"{word} is a phrase, not a headword" if is_phrase else self._why_missing(word)
            )
            return Entry(word, 0, 0.0, "", (), {}, tuple(words[:MOST_COMPOUNDS]), why_empty)
        is_listed = self._is_headword(own[0]) or min_count is not None
        entry = self._entry(own[0], self._made.of(own * is_listed, min_count).get(own[0], {}))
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
        found = self._made.of(words)
        entries = [self._entry(word, found[word]) for word in words if found.get(word)]
        if not words and (entry := self._of_several_words(text)):
            entries.append(entry)
        if not entries and not rows:
            rows.why_empty = self._why_missing(text)
        return entries, rows

    def entries(self) -> Rows:
        """Every row once, under its highest content word, best first."""
        why_empty = "" if self._rows else self._made.inventory.columns["why_empty"][0]
        return Rows(self._rows, self.examples, why_empty)

    def headwords(self) -> Iterator[Entry]:
        """Every entry."""
        self._index.prepare()
        whole, ids, is_content = self._made.whole, self._index.ids, self._index.is_content
        words = sorted(filter(whole.get, ids), key=lambda word: not is_content[ids[word]])
        words += sorted(word for word in whole if word not in ids and self._is_headword(word))
        return (self._entry(word, whole[word]) for word in words)

    def write_page(self, path: str | os.PathLike[str], title: str = "Collocations") -> None:
        """Write the whole dictionary as one HTML file that works offline."""
        self.write_listed(Path(path), title, self.headwords(), self._rows)

    @uncollected()
    def write_listed(
        self, path: Path, title: str, entries: Iterable[Entry], rows: list[Row]
    ) -> None:
        """The page, with these entries and rows in place of its own."""
        from colloc_fast.dictionary.page import write_dictionary

        write_dictionary(path, title, entries, rows, self._made, self.settings, self._jobs)

    def _meant(self, text: str) -> list[str]:
        """The lemmas that the text may mean, with their figures folded."""
        if self.label != "lemma":
            return []
        ids, values = self._made.folds["lemma"]
        if found := [values[ids[meaning.id]] for meaning in meanings(self.corpus, text)]:
            return found
        verb = headwords.phrasal_verb(self.corpus, text) if self._made.has_pairs else None
        return [verb.headword.lemma] if verb else []

    def _is_headword(self, word: str) -> bool:
        return word in self._index.ids or self._made.phrasal_uses[word] >= self.settings.min_count

    def _of_several_words(self, text: str, min_count: int | None = None) -> Entry | None:
        """The entry of a phrase that has one head, if it has any row."""
        if not self._made.has_pairs or not (target := headwords.phrase(self._made.view, text)):
            return None
        found, name = self._made.of_phrase(target, min_count), target.headword.lemma
        named = {r: [row._replace(headword=name) for row in rows] for r, rows in found.items()}
        return Entry(*target.headword, (), named) if named else None

    def _matching(self, typed: str, is_whole: bool) -> list[Row]:
        if not typed.strip():
            return []
        # だけでなく must not find all that may precede it.
        is_formula = not is_whole and typed in self._formula_keys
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
        words = [word for key in lemmas for word in index.words.get(key)[:1]]
        words = [word for word in words if index.is_content[index.ids[word]]]
        found = []
        for row in self._rows_of(words) if 1 < len(lemmas) <= MOST_OVERLAPPING else ():
            own = set(keys(row.labels))
            if len(own) > 1 and (own <= lemmas or lemmas <= own):
                found.append((-len(own & lemmas), -row.uses, row.text, row))
        return [row for *_, row in sorted(found)]

    def _rows_of(self, words: Collection[str]) -> list[Row]:
        """With those of their phrasal verbs, and all grammatical phrases."""
        entries = self._made.of(words)
        verbs = (own for own in entries if " " in own or own not in self._index.ids)
        return self._listed(entries[word] for word in sorted({*words, *verbs}) if word in entries)

    def _listed(self, entries: Iterable[Relations]) -> list[Row]:
        """The rows of these entries and the grammatical phrases, each heading once."""
        pairs = (pair for entry in entries for rows in entry.values() for pair in rows)
        rows = sorted((row for pair in pairs for row in (pair, *pair.longer)), key=_depth)
        formulas = (row for row, _ in self._made.formulas if passes(row, self.settings))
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
        id = index.ids[word] if word in index.ids else self._made.view.vocabulary.find(word)
        if id < 0 or (word not in index.ids and word in self._made.phrasal_uses):
            uses = self._made.phrasal_uses[word] + (int(index.frequencies[id]) if id >= 0 else 0)
            verb = headwords.headword(self.corpus, word, uses, f"(headword={Value(word)})")
            return Entry(*verb, (), relations)
        forms = index.forms(id) if self.label == "lemma" else []
        names = (self._made.view.values("form")[form] for form, _ in forms)
        has_queries = self.corpus.has("form")
        counted_forms = tuple(
            Counted(name, uses, f"{query}&form={escaped(name)})" * has_queries)
            for name, (_, uses) in zip(names, forms, strict=True)
        )
        uses = int(index.frequencies[id])
        others = tuple(other for other in index.related(word) if other != word)[:MOST_COMPOUNDS]
        verbs = (row.text for row in relations.get("particle", ()) if row.head == word)
        others += tuple(verb for verb in verbs if verb in self._made.phrasal_uses)
        per_million = uses * 1e6 / self.corpus.node_count
        return Entry(word, uses, per_million, f"{query})", counted_forms, relations, others)

    @cached_property
    def _rows(self) -> list[Row]:
        return self._sorted(self._listed(self._made.whole.values()))

    @cached_property
    def _formula_keys(self) -> set[str]:
        return set(keys(row.text for row in self._listed([])))

    @property
    def _index(self) -> WordIndex:
        _ = self._made.await_formulas  # which are mostly kernels, while this is mostly Python
        return self._made.index


def threshold_remark(least: int) -> str:
    """What a summary should say of an index's threshold."""
    if least == DEFAULTS.min_count:
        return ""
    return (
        f"This index is large, so its dictionary has the rows with {least} uses or more. "
        f"Another {argument('min_count')} mines them afresh."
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
