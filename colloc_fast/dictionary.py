"""Collocations as dictionary entries, with their variants, open places and examples."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.console import progress_bar
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.common.threads import job_count
from colloc_fast.corpus.model import Corpus
from colloc_fast.lexicon import lookup
from colloc_fast.lexicon.collocations import Collocation, count_wordings, rank, select_patterns
from colloc_fast.lexicon.entry import Entries, Entry, Phrase, Word
from colloc_fast.lexicon.examples import Picker, word_orders
from colloc_fast.lexicon.frames import frame, headword_places
from colloc_fast.lexicon.slots import Dependents
from colloc_fast.matching.occurrences import Occurrences, locate
from colloc_fast.mining._listing import Printer
from colloc_fast.mining.labels import label_names
from colloc_fast.mining.settings import Settings

DEFAULTS = Settings(select="core", sort="count")
EXAMPLES = 3
MOST_EXAMPLES = 100


class Dictionary:
    """Mines a corpus, which must have been read with `keep_text=True`, to look words up in it.

    >>> dictionary = Dictionary(read_corpus("papers.conllu", keep_text=True))
    >>> pandas.DataFrame(dictionary.lookup("示す", "述べる").rows())
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings = DEFAULTS,
        *,
        examples: int = EXAMPLES,
        jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        if corpus.text is None:
            raise CollocError("a dictionary quotes its corpus; read that with keep_text=True")
        if not 0 <= examples <= MOST_EXAMPLES:
            raise CollocError(f"{argument('examples')} must be from 0 to {MOST_EXAMPLES}")
        settings = settings.over(DEFAULTS)
        self.corpus, self.settings = corpus, settings
        self._text, self._examples = corpus.text, examples
        self._jobs, self._progress = job_count(jobs), progress
        self._alphabet, selection = select_patterns(corpus, settings, self._jobs, progress)
        self._patterns = selection.patterns
        usage = count_wordings(
            corpus, self._alphabet, self._patterns, settings, self._jobs, progress
        )
        self.collocations = rank(selection, usage, self._alphabet, settings)

        # What is known of each collocation before its occurrences are read, by its pattern.
        patterns = Printer(self._alphabet).texts(self._patterns)
        self._ids = {pattern: id for id, pattern in enumerate(patterns)}
        names, items = label_names(self._alphabet), self._patterns.items().tolist()
        bounds = pairwise([0, *np.cumsum(self._patterns.sizes()).tolist()])
        self._trees = {
            pattern: [(depth, names[rank]) for depth, rank in items[start:stop]]
            for pattern, (start, stop) in zip(patterns, bounds, strict=True)
        }
        self._variants: dict[str, list[Phrase]] = defaultdict(list)
        self._spellings: dict[str, list[str]] = defaultdict(list)
        counts, texts = usage.wordings.counts, usage.wordings.texts()
        for spelling in sorted(counts, key=lambda spelling: (-counts[spelling], spelling)):
            id, labels, _ = spelling
            self._spellings[patterns[id]].append(labels)
            self._variants[patterns[id]].append(
                Phrase(texts.get(spelling, labels), counts[spelling])
            )

    @cached_property
    def forms(self) -> dict[str, list[str]]:
        """The collocations' labels. Lemmas come with the forms that they have in the text."""
        labels = {label for row in self.collocations for _, label in self._trees[row.pattern]}
        if self.corpus.label_kind != "lemma":
            return {label: [] for label in sorted(labels)}
        used = np.array([name in labels for name in label_names(self._alphabet)], bool)
        return lookup.written_forms(self.corpus, self._text, self._alphabet.labels[used])

    def entries(self) -> Entries:
        """Every collocation, under its highest content word."""
        entries = self._describe(self.collocations)
        return Entries(entries, self._examples, self.collocations.why_empty)

    def lookup(self, *words: str) -> Entries:
        """The collocations of each word or phrase in turn. docs/dictionary.md says what matches."""
        found = {word: self._find(word) for word in words}
        rows = list(dict.fromkeys(row for matches in found.values() for row, _ in matches))
        described = dict(zip(rows, self._describe(rows), strict=True))
        entries = (
            described[row] if place is None else self._under(described[row], place)
            for matches in found.values()
            for row, place in matches
        )
        missing = [self._why_missing(word) for word, matches in found.items() if not matches]
        why_empty = self.collocations.why_empty or "; ".join(missing)
        return Entries(entries, self._examples, why_empty)

    def write_page(self, path: str | os.PathLike[str], title: str = "Collocations") -> None:
        """Write the whole dictionary as one HTML file that works offline."""
        from colloc_fast.report.page import write_dictionary

        write_dictionary(Path(path), title, self.entries(), self.forms, self.corpus, self.settings)

    def _find(self, word: str) -> list[tuple[Collocation, int | None]]:
        """The matching collocations, each with the word's place in it unless that is a phrase."""
        if not lookup.fold(word):
            raise CollocError("the word to look up is empty")
        labels, holds = lookup.matching(word, self.forms), lookup.phrase_test(word)
        found: list[tuple[Collocation, int | None]] = []
        for row in self.collocations:
            places = (
                at for at, (_, label) in enumerate(self._trees[row.pattern]) if label in labels
            )
            if (place := next(places, None)) is not None:
                found.append((row, place))
            elif self._spans_words(row, holds):
                found.append((row, None))
        return found

    def _spans_words(self, row: Collocation, holds: Callable[[str], bool]) -> bool:
        """Whether a wording holds a phrase, and no single word of it does."""
        labels = (label for _, label in self._trees[row.pattern])
        words = (form for label in labels for form in (label, *self.forms[label]))
        texts = [variant.text for variant in self._variants[row.pattern]]
        texts += self._spellings[row.pattern]
        return any(map(holds, texts)) and not any(map(holds, words))

    def _why_missing(self, word: str) -> str:
        reason = f"no collocation that occurs {self.settings.min_count} times has {word}"
        if similar := lookup.near(word, self.forms):
            reason += f" (near matches: {', '.join(similar)})"
        lemmas = f", or join inflected forms with {argument('label', 'lemma')}"
        advice = f"lower {argument('min_count')}"
        return f"{reason}; {advice}{lemmas if self.corpus.label_kind == 'form' else ''}"

    def _under(self, entry: Entry, place: int) -> Entry:
        construction = frame(entry.words, place, self.corpus.unit)
        return replace(entry, headword=entry.words[place].label, frame=construction)

    def _describe(self, rows: Sequence[Collocation]) -> list[Entry]:
        if not rows:
            return []
        ids = np.array([self._ids[row.pattern] for row in rows], np.int32)
        patterns, ordered = self._patterns.take(ids), self.settings.ordered
        batches = locate(self.corpus, self._alphabet, patterns, ordered=ordered, jobs=self._jobs)
        picker = Picker(self.corpus, self._text, self._examples)
        entries = {}
        with progress_bar(
            "Examples", unit="entry", total=len(rows), show=self._progress
        ) as advance:
            for id, sentences, nodes in _by_pattern(batches):
                row, orders = rows[id], word_orders(self.corpus, nodes)
                words = self._words(row, nodes, nodes[orders.argmin()])
                entry = Entry(
                    collocation=row,
                    headword="",
                    frame="",
                    words=words,
                    variants=tuple(self._variants[row.pattern]),
                    slots=tuple(self._dependents.slots(words, nodes)),
                    examples=tuple(picker.pick(sentences, nodes, orders)),
                )
                entries[id] = self._under(entry, headword_places(words)[0])
                advance(1)
        return [entries[id] for id in range(len(rows))]

    @cached_property
    def _dependents(self) -> Dependents:
        return Dependents(self.corpus)

    def _words(
        self, row: Collocation, nodes: NDArray[np.int32], typical: NDArray[np.int32]
    ) -> tuple[Word, ...]:
        positions = np.argsort(np.argsort(typical)).tolist()
        is_content = (self.corpus.is_content[nodes].mean(axis=0) > 0.5).tolist()
        words, path = [], [-1]
        for place, (depth, label) in enumerate(self._trees[row.pattern]):
            words.append(Word(label, path[depth], positions[place], is_content[place]))
            path[depth + 1 :] = [place]
        return tuple(words)


def _by_pattern(
    batches: Iterable[Occurrences],
) -> Iterator[tuple[int, NDArray[np.int32], NDArray[np.int32]]]:
    """Each pattern's id, and for each of its occurrences the sentence and a row of nodes."""
    for batch in batches:
        sentences = np.split(batch.sentences, np.cumsum(batch.counts))
        nodes = np.split(batch.nodes, np.cumsum(batch.counts * batch.sizes.astype(np.int64)))
        for at, id in enumerate(batch.ids.tolist()):
            yield id, sentences[at], nodes[at].reshape(-1, batch.sizes[at])
