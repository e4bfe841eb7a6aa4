"""What a typed word or phrase finds. It is all decided here, as keys; the page gets the keys."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, combinations, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.common.cache import cached_property
from colloc_fast.corpus._ranges import ranges_holding
from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.corpus.pairings import find_pairings
from colloc_fast.corpus.slicing import by_slice
from colloc_fast.corpus.store import Pairings
from colloc_fast.dictionary.entry import Row
from colloc_fast.dictionary.listing import Listing
from colloc_fast.languages import japanese
from colloc_fast.search.figures import FIGURE
from colloc_fast.search.words import plain
from colloc_fast.wording.uses import GAP

MOST_FORMS = 16
MOST_OVERLAPPING = 8  # words of a phrase that has no row, for it to find those that it holds
USUAL_SHARE = 0.1  # of a row's uses, for a part of a variant to find it
# What `key` replaces in `plain` text. The page runs the same expressions.
# Each opens with one plain character or set, which `re` searches for much faster.
SPELLING_RULES = (
    (r"[0-9][0-9]*(?:[.,][0-9]+)*", "0"),
    ("⟨num⟩", "0"),
    (r"[\t\r.,~、。「」『』()\"“”]", " "),
    ("  +", " "),
    (" (?:(?=[ぁ-ヿ一-鿿])|(?<=[ぁ-ヿ一-鿿] ))", ""),
)
_RULES = [(re.compile(pattern), replacement) for pattern, replacement in SPELLING_RULES]
_IS_OWN_KEY = re.compile("[ぁ-ゖァ-ヺー一-鿿]+").fullmatch  # most Japanese, which no rule changes


def keys(texts: Iterable[str]) -> list[str]:
    """Without letter case, width, figures, gaps or punctuation.

    A space marks each edge of a word, in scripts that have spaces; so "take" is not in "mistake".
    """
    found, others = list[str](), dict[int, str]()
    for text in texts:
        if text.isascii() and text.isalpha():  # most English words, which no rule changes
            bare = f" {text.lower()} "
        elif not _IS_OWN_KEY(bare := text.replace(GAP, "")):
            others[len(found)] = f" {text.replace(GAP, ' ')} "
        found.append(bare)
    joined = plain("\n".join([line.replace("\n", " ") for line in others.values()]))
    for pattern, replacement in _RULES:
        joined = pattern.sub(replacement, joined)
    for at, line in zip(others, joined.split("\n"), strict=False):
        found[at] = line
    return found


def key(text: str) -> str:
    return keys([text])[0]


class RowKeys(NamedTuple):
    """A phrase matches a row if its key is among these, or is part of a main one."""

    main: list[str]  # of its text, the pairs that it extends and its usual variants
    rare: list[str]

    def match(self, typed: str, is_whole: bool) -> bool:
        if is_whole or typed in self.rare:
            return typed in self.main or typed in self.rare
        return any(typed in own for own in self.main)


def row_keys(rows: list[Row]) -> list[RowKeys]:
    texts: list[list[str]] = []
    for row in rows:
        usual = [text for text, uses in row.variants if uses >= USUAL_SHARE * row.uses]
        texts += [row.text, *row.found_as, *usual], [text for text, _ in row.variants[len(usual) :]]
    found = iter(keys(chain.from_iterable(texts)))
    groups = [list(dict.fromkeys(islice(found, len(own)))) for own in texts]
    return list(map(RowKeys, groups[::2], groups[1::2]))


class WordIndex:
    """The labels that may head an entry, by the keys of their spellings and forms.

    `kept` is what `to_keep` gave for the same corpus, at any `min_count`.
    """

    def __init__(self, corpus: Corpus, min_count: int, jobs: int, kept: Kept | None = None) -> None:
        self._corpus, self.min_count, self._jobs = corpus, min_count, jobs
        self.has_lemmas = corpus.label_kind == "lemma"
        self._other = {"lemma": "form", "form": "lemma"}.get(corpus.label_kind, "")
        self.frequencies = corpus.frequencies(corpus.label_kind)
        ids = np.flatnonzero(self.frequencies >= min_count)
        self._ranked = ids[np.argsort(-self.frequencies[ids], kind="stable")]
        self.labels = corpus.vocabulary.take(self._ranked).tolist()
        self.ids = dict(zip(self.labels, self._ranked.tolist(), strict=True))
        if kept:
            self.is_content = kept["is_content"].view(bool)
        if kept and kept["min_count"][0] == min_count:
            self.keys, self.words = kept["own_keys"], Listing(kept, self.labels)

    def to_keep(self) -> Kept:
        own = {"is_content": self.is_content.view(np.uint8), "own_keys": self.keys}
        return {**own, **self.words.kept, "min_count": np.array([self.min_count])}

    def prepare(self) -> None:
        """For many entries, to look all words up at once is faster."""
        _ = self.all_related, self.has_lemmas and self.pairings

    @cached_property
    def keys(self) -> Strings:
        """Each label's."""
        return Strings.of(keys(self.labels))

    @cached_property
    def words(self) -> Listing:
        has_other = self._other and self._corpus.has(self._other)  # a version 1 index has not
        return self._listing(bool(has_other), bool(self._other) and not has_other)

    @cached_property
    def _spelt(self) -> Listing:
        """Every way in which a row's keys may spell a word."""
        if (self._corpus.unit, self._corpus.label_kind) == ("bunsetsu", "form"):
            return self._listing(self._corpus.has("lemma"), True)
        return self.words

    def _listing(self, has_pairings: bool, has_guesses: bool) -> Listing:
        """With each lemma's forms or each form's lemmas, and what it may be a form of."""
        texts, (places, counts) = [self.keys], np.empty((2, 0), np.int64)
        if has_pairings:
            labels, spellings, counts = self.pairings
            order = np.argsort(-counts, kind="stable")
            texts.append(Strings.of(keys(self._corpus.values(self._other).take(spellings[order]))))
            by_id = self._ranked.argsort()
            places, counts = by_id[self._ranked[by_id].searchsorted(labels)][order], counts[order]
        if has_guesses:
            found = [
                (b, at) for at, w in enumerate(self.labels) for b in japanese.dictionary_forms(w)
            ]
            texts.append(Strings.of(keys(base for base, _ in found)))
            places = np.append(places, [at for _, at in found])
            counts = np.append(counts, np.zeros(len(found), int))
        uses = self.frequencies[self._ranked].tolist() if self.has_lemmas else None
        return Listing.of(self.labels, Strings.joined(texts), places, counts, uses)

    @cached_property
    def pairings(self) -> Pairings:
        return find_pairings(self._corpus, self._corpus.label_kind, self._ranked, self._other)

    def forms(self, id: int) -> list[tuple[int, int]]:
        """A lemma's, with their uses."""
        if "pairings" in vars(self) and self.frequencies[id] >= self.min_count:
            lemmas, forms, counts = self.pairings
        else:
            lemmas, forms, counts = find_pairings(self._corpus, "lemma", np.array([id]), "form")
        first, stop = lemmas.searchsorted(np.array([id, id + 1], lemmas.dtype)).tolist()
        own = slice(first, min(stop, first + MOST_FORMS))
        return list(zip(forms[own].tolist(), counts[own].tolist(), strict=True))

    def related(self, word: str) -> list[str]:
        if "all_related" in vars(self):
            return self.all_related.get(word, [])
        return self.find(key(word)) if word in self.ids else []

    @cached_property
    def all_related(self) -> dict[str, list[str]]:
        """What `find` gives for each label."""
        words, compounds = self.words.first(len(self.labels)), self.compounds
        return {
            label: list(dict.fromkeys(words[own] + compounds.get(own, [])))
            for label, own in zip(self.labels, self.keys, strict=True)
        }

    @cached_property
    def compounds(self) -> dict[str, list[str]]:
        return _by_part(self.labels)

    def find(self, typed: str) -> list[str]:
        """The words with this key, and then the Japanese compounds that start or end with it."""
        part = typed.strip().encode(errors="replace")
        holders = ranges_holding(*self.keys.buffers, part, True, True).tolist() if part else ()
        compounds = _by_part(self.labels[at] for at in holders)
        return list(dict.fromkeys([*self.words.get(typed), *compounds.get(typed, ())]))

    def _is_form(self, typed: str) -> bool:
        return self.has_lemmas and bool(self.words.get(typed))

    def _lemma(self, typed: str) -> str:
        return key(self.words.get(typed)[0]) if self._is_form(typed) else typed

    def uninflected(self, typed: str) -> str:
        """With each word, or in unspaced text the last, as its lemma: made sure is make sure."""
        words = keys(typed.split())
        for position, word in enumerate(words):
            if (at := next((at for at in range(len(word)) if self._is_form(word[at:])), -1)) >= 0:
                words[position] = word[:at] + self._lemma(word[at:])
        return key(" ".join(words))

    def lemmas_in(self, typed: str) -> set[str]:
        """The keys of a phrase's lemmas. Unspaced text is cut into the longest known words."""
        found = set()
        for word in keys(typed.split()):
            while word:
                ends = [len(word)] if word[0] == " " else range(len(word), 0, -1)
                end = next((end for end in ends if self._is_form(word[:end])), ends[-1])
                found.add(self._lemma(word[:end]))
                word = word[end:]
        return found

    def covering(self, typed: str, is_whole: bool) -> set[str]:
        """Words of which every row has one, if its key holds this key or, if `is_whole`, is it.

        Such a row has a word at each character, so the rarest character's words are enough.
        """
        text = typed.strip()
        at_each: list[set[str]] = [set() for _ in text]
        spans = list(combinations(range(len(text) + 1), 2))
        parts = keys(text[start:stop] for start, stop in spans)
        known = self._spelt.among({*parts, *keys(text.split())})
        for (start, stop), part in zip(spans, parts, strict=True):
            any_start = not is_whole and start == 0 and typed[0] != " "
            any_end = not is_whole and stop == len(text) and typed[-1] != " "
            if any_start or any_end:
                words = self._spelt.holding(part, any_start, any_end)
            else:
                words = known[part] * (not is_whole or stop - start < len(text))
            for own in at_each[start:stop] if words else ():
                own.update(words)
        choices = [own for own, c in zip(at_each, text, strict=True) if c.isalnum()]
        if is_whole and not all(choices):
            return set()
        # A pair is not in the entries of its particle, or of the "their" in "take their place".
        if self._corpus.unit != "bunsetsu":  # pieces of words matter only in contractions
            whole = [set(known[word]) for word in keys(text.split()) if known[word]]
            sure = [own for own in whole if all(map(self._may_head_pairs, own))]
            return min(sure, key=self._uses) if sure else set().union(*choices, *whole)
        content = [{word for word in own if self._may_head_pairs(word)} for own in choices]
        if sure := [own for own, same in zip(content, choices, strict=True) if own and own == same]:
            return min(sure, key=self._uses)
        return set().union(*content) or min(filter(None, choices), key=self._uses, default=set())

    def _may_head_pairs(self, word: str) -> bool:
        return word == FIGURE or bool(self.is_content[self.ids[word]])

    def _uses(self, words: set[str]) -> int:
        return int(self.frequencies[[self.ids[word] for word in words]].sum())

    @cached_property
    def is_content(self) -> NDArray[np.bool_]:
        counts = self.frequencies.copy()
        read = by_slice(self._corpus, lambda p: p.labels.compress(p.is_content == 0), self._jobs)
        for own in map(np.bincount, read):
            counts[: len(own)] -= own
        return 2 * counts > self.frequencies

    def near(self, typed: str, limit: int = 6) -> list[str]:
        """The words that look most like this key."""
        from rapidfuzz import fuzz, process

        word, labels = typed.strip(), list(self.ids)
        found = process.extract(word, labels, scorer=fuzz.ratio, limit=limit, score_cutoff=65)
        if not found and (kanji := set(re.findall(japanese.KANJI, word))):  # one in common is much
            labels = [own for own in labels if kanji & set(own)]
            found = process.extract(word, labels, scorer=fuzz.ratio, limit=limit)
        return [label for label, _, _ in found]


def _by_part(words: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    parts = [(part, word) for word in words for part in sorted(japanese.compound_parts(word))]
    for own, (_, word) in zip(keys(part for part, _ in parts), parts, strict=True):
        found[own].append(word)
    return dict(found)
