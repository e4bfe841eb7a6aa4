"""What a typed word or phrase finds. It is all decided here, as keys; the page gets the keys."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.index.extras import Kept
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.slicing import slices
from colloc_fast.dictionary.entry import Row
from colloc_fast.dictionary.word_tables import Listing, Pairings, find_pairings
from colloc_fast.languages import japanese
from colloc_fast.search.figures import FIGURE
from colloc_fast.search.words import plain, precedence
from colloc_fast.wording.uses import GAP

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

    def __init__(self, corpus: Corpus, min_count: int, kept: Kept | None = None) -> None:
        self._corpus, self.min_count = corpus, min_count
        self._other = {"lemma": "form", "form": "lemma"}.get(corpus.label_kind, "")
        self.frequencies = corpus.frequencies(corpus.label_kind)
        ids = np.flatnonzero(self.frequencies >= min_count)
        self._ranked = ids[np.argsort(-self.frequencies[ids], kind="stable")]
        self._labels = corpus.vocabulary.take(self._ranked).tolist()
        self.ids = dict(zip(self._labels, self._ranked.tolist(), strict=True))
        if kept:
            self.pairings = Pairings(*(kept[name] for name in Pairings._fields))
            self.is_content = kept["is_content"].view(bool)
        if kept and kept["min_count"][0] == min_count:
            self._keys = kept["keys"].tobytes().decode()
            self.words = Listing(kept, "words", self._labels)
            self._bare = Listing(kept, "bare", self._labels)

    def to_keep(self) -> Kept:
        places = {label: at for at, label in enumerate(self._labels)}
        return {
            **self.pairings._asdict(),
            "is_content": self.is_content.view(np.uint8),
            "min_count": np.array([self.min_count]),
            "keys": np.frombuffer(self._keys.encode(), np.uint8),
            **Listing.to_keep(self.words, "words", places),
            **Listing.to_keep(self._bare, "bare", places),
        }

    @cached_property
    def _keys(self) -> str:
        """A line for each label."""
        return "\n".join(keys(self._labels))

    @cached_property
    def words(self) -> Mapping[str, list[str]]:
        """By key, best first."""
        words: dict[str, list[str]] = {}
        for label, own in zip(self._labels, self._keys.split("\n"), strict=False):
            words.setdefault(own, []).append(label)
        named = {own: len(labels) for own, labels in words.items()}
        texts, labels, counts = self._other_spellings()
        spelt = Counter[tuple[str, str]]()
        for own, label, count in zip(keys(texts), labels, counts, strict=True):
            spelt[own, label] += count
            if label not in words.setdefault(own, []):
                words[own].append(label)
        for own, labels in words.items():
            if len(labels) > 1 and self._corpus.label_kind == "lemma":
                ranks = {
                    w: precedence(spelt[own, w], at < named.get(own, 0), self._uses({w}), w)
                    for at, w in enumerate(labels)
                }
                labels.sort(key=ranks.__getitem__)
        return words

    def _other_spellings(self) -> tuple[list[str], list[str], list[int]]:
        """A lemma's forms or a form's lemmas, with the label and the uses of each pairing."""
        corpus, other = self._corpus, self._other
        if not (other and corpus.has(other)):  # as in a version 1 index of forms
            found = [(b, w) for w in self.ids for b in japanese.dictionary_forms(w) if other]
            return [base for base, _ in found], [label for _, label in found], [0] * len(found)
        labels, spellings, counts = self.pairings
        order = np.flatnonzero(self.frequencies[labels] >= self.min_count)
        order = order[np.argsort(-counts[order], kind="stable")]
        texts = corpus.values(other).take(spellings[order]).tolist()
        return texts, corpus.vocabulary.take(labels[order]).tolist(), counts[order].tolist()

    @cached_property
    def pairings(self) -> Pairings:
        return find_pairings(self._corpus, self._other)

    def related(self, word: str) -> list[str]:
        return self.find(key(word)) if word in self.ids else []

    @cached_property
    def all_found(self) -> dict[str, list[str]]:
        """What `find` gives for each key."""
        found = dict(self.words.items())
        for own, compounds in _by_part(self._labels).items():
            found[own] = list(dict.fromkeys([*found.get(own, ()), *compounds]))
        return found

    def find(self, typed: str) -> list[str]:
        """The words with this key, and then the Japanese compounds that start or end with it."""
        if "all_found" in vars(self):
            return list(self.all_found.get(typed, ()))
        between = self._keys.split(typed.strip())[:-1] if typed.strip() else []
        lines = dict.fromkeys(accumulate(text.count("\n") for text in between))
        compounds = _by_part(self._labels[line] for line in lines)
        return list(dict.fromkeys([*self.words.get(typed, ()), *compounds.get(typed, ())]))

    def lemmas(self) -> list[tuple[str, str]]:
        """Each form's key, with that of its commonest lemma."""
        words = dict(self.words.items()) if self._corpus.label_kind == "lemma" else {}
        return list(zip(words, keys(own[0] for own in words.values()), strict=True))

    def _is_form(self, typed: str) -> bool:
        return self._corpus.label_kind == "lemma" and typed in self.words

    def _lemma(self, typed: str) -> str:
        return key(self.words[typed][0]) if self._is_form(typed) else typed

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
        for start in range(len(text)):
            for stop in range(start + 1, len(text) + 1):
                is_open = start == 0 and typed[0] != " ", stop == len(text) and typed[-1] != " "
                if is_whole and stop - start == len(text):
                    continue
                words = self._holding(text[start:stop], *(o and not is_whole for o in is_open))
                for own in at_each[start:stop] if words else ():
                    own.update(words)
        choices = [own for own, c in zip(at_each, text, strict=True) if c.isalnum()]
        if is_whole and not all(choices):
            return set()
        # A pair is not in the entries of its particle, or of the "their" in "take their place".
        if self._corpus.unit != "bunsetsu":  # pieces of words matter only in contractions
            known = [set(self._bare[word]) for word in text.split() if word in self._bare]
            sure = [own for own in known if all(map(self._may_head_pairs, own))]
            return min(sure, key=self._uses) if sure else set().union(*choices, *known)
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
        counts = np.zeros_like(self.frequencies)
        for _, part in slices(self._corpus):
            counts += np.bincount(part.labels[part.is_content != 0], minlength=len(counts))
        return 2 * counts > self.frequencies

    def _holding(self, part: str, any_start: bool, any_end: bool) -> list[str]:
        if not (any_start or any_end):
            return self._bare.get(part, [])
        text = self._listing
        wanted = "\n" * (not any_start) + part + "\n" * (not any_end)
        ats = (found.start() + (not any_start) for found in re.finditer(re.escape(wanted), text))
        spellings = {text[text.rfind("\n", 0, at) + 1 : text.find("\n", at)] for at in ats}
        return [word for spelling in spellings for word in self._bare[spelling]]

    @cached_property
    def _bare(self) -> Mapping[str, list[str]]:
        """Every way in which a row's keys may spell a word."""
        bare = {spelling.strip(): words for spelling, words in self.words.items()}
        if (self._corpus.unit, self._corpus.label_kind) == ("bunsetsu", "form"):
            for label in self.ids:
                for base in keys(japanese.dictionary_forms(label)):
                    bare[base.strip()] = [*bare.get(base.strip(), ()), label]
        return bare

    @cached_property
    def _listing(self) -> str:
        return "\n".join(["", *self._bare, ""])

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
