"""Entries with what a published dictionary also says of a headword: its class and its reading."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from colloc_fast.corpus.model import Corpus
from colloc_fast.dictionary.entry import GRAMMAR, Entry, Row
from colloc_fast.languages.japanese import IS_HIRAGANA, KANA, hiragana, is_potential
from colloc_fast.search.readings import readings

UNKNOWN = "und"  # as a language's code
SAMPLE = 200  # sentences that tell the language
LEAST_CLASS_SHARE = 0.1  # of a word's uses


class Article(NamedTuple):
    entry: Entry
    classes: list[str]  # parts of speech, the commonest first
    reading: str  # in kana, if it has kanji
    spellings: list[str]  # the others


class Publication(NamedTuple):
    title: str
    language: str
    sentences: int
    articles: list[Article]


def language_code(corpus: Corpus) -> str:
    """Japanese shows in its script, and English and German in the tags of their treebanks."""
    opening = corpus.slice(0, min(corpus.sentence_count, SAMPLE))
    if corpus.unit == "bunsetsu" or KANA.search("".join(opening.strings("text"))):
        return "ja"
    tags = set(corpus.values("token_xpos")) if corpus.has("token_xpos") else set()
    return "en" if "VBZ" in tags else "de" if "VVFIN" in tags else UNKNOWN


def articles(
    corpus: Corpus, language: str, entries: Sequence[Entry], rows: Sequence[Row]
) -> list[Article]:
    """By reading or spelling. A grammatical phrase that no entry has becomes a headword."""
    listed = {row.text for entry in entries for row in entry.rows()}
    phrases = [
        Entry(row.text, row.uses, 0, row.query, (), {GRAMMAR: [row]})
        for row in rows
        if row.text not in listed
    ]
    classes, spellings = _classes(corpus), _spellings(corpus)
    read = _reader(corpus) if language == "ja" else lambda word: ""
    found = [
        Article(entry, classes(word), as_written(read(word), word), sorted(spellings.get(word, ())))
        for entry in [*entries, *phrases]
        for word in [entry.word]
    ]
    return sorted(
        found, key=lambda own: (hiragana(own.reading or own.entry.word.lower()), own.entry.word)
    )


def as_written(reading: str, word: str) -> str:
    """With the word's own katakana, as dictionaries have it. Only kanji need a reading."""
    for run in re.findall("[ァ-ヶー]+", word):
        reading = reading.replace(hiragana(run), run, 1)
    return reading if re.search("[々㐀-鿿𠀀-𱍏]", word) else ""


def _classes(corpus: Corpus) -> Callable[[str], list[str]]:
    if not corpus.has("lemma", "upos"):
        return lambda word: []
    (lemmas, words), (tags, names) = corpus.coded("lemma"), corpus.coded("upos")
    ids = {word: id for id, word in enumerate(words.tolist())}
    cells = lemmas.astype(np.int64) * len(names) + tags
    counts = np.bincount(cells, minlength=len(words) * len(names)).reshape(len(words), -1)

    def classes(word: str) -> list[str]:
        if word not in ids:
            return []
        own = counts[ids[word]]
        usual = np.count_nonzero(own > LEAST_CLASS_SHARE * own.sum())
        return [name for name in names.take(np.argsort(-own, kind="stable")[:usual]) if name]

    return classes


def _spellings(corpus: Corpus) -> dict[str, set[str]]:
    found = defaultdict(set)
    for label in corpus.values("spelling") if "spelling" in corpus.columns else ():
        if len(fields := label.split("\t")) == 5:
            _, written, standard, _, lemma = fields
            if written not in ("", lemma) and not is_potential(standard, written):
                found[lemma].add(written)
    return found


def _reader(corpus: Corpus) -> Callable[[str], str]:
    """The corpus's commonest reading or, where its parser gave none, Sudachi's."""
    from sudachipy import Dictionary

    sudachi = cache(lambda: Dictionary(dict="core").create())

    def read(word: str) -> str:
        if own := readings(corpus, word):
            return own[0]
        parts = sudachi().tokenize(word)
        said = hiragana("".join(part.reading_form() for part in parts))
        # It reads any symbol as キゴウ, 10 as イチレイ and a as アール.
        is_japanese = word.isalpha() and not re.search("[A-Za-zＡ-ｚΑ-ω]", word)
        return said if is_japanese and IS_HIRAGANA(said) else ""

    return read
