"""Japanese lemmas by their readings, where the parser gives those."""

from __future__ import annotations

import re
from collections import defaultdict

import numpy as np

from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.languages.japanese import IS_HIRAGANA, hiragana, katakana, read_aloud


def read_as(corpus: Corpus, word: str) -> list[int]:
    """Only lemmas whose every character can be read as a part of the word are read aloud."""
    if not (IS_HIRAGANA(reading := hiragana(word)) and (parts := corpus.cached(_parts))):
        return []
    fitting = (part for part, said in parts.items() if any(map(reading.__contains__, said)))
    letters = re.escape("".join({*reading, *katakana(reading), *"".join(fitting)}))
    lemmas = corpus.values("lemma")
    found = re.findall(f"\n([{letters}]+)(?=\n)", lemmas.cached(_lines))
    ids = lemmas.find_all([lemma for lemma in found if reading in _said(lemma, parts)])
    return [id for id in ids if id >= 0]


def by_reading(corpus: Corpus, lemmas: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for lemma in lemmas:
        for reading in readings(corpus, lemma):
            found[reading].append(lemma)
    return dict(found)


def readings(corpus: Corpus, lemma: str) -> list[str]:
    """In hiragana and commonest first. A compound's is that of its longest parts."""
    parts = corpus.cached(_parts)
    return _said(lemma, parts) if parts else []


def _said(lemma: str, parts: dict[str, list[str]]) -> list[str]:
    return list(filter(IS_HIRAGANA, parts.get(lemma) or [read_aloud(lemma, parts)]))


def _parts(corpus: Corpus) -> dict[str, list[str]]:
    """The readings of tokens."""
    if "token_spelling" not in corpus.columns:
        return {}
    order = np.argsort(-corpus.frequencies("token_spelling"), kind="stable")
    labels = (label.split("\t") for label in corpus.values("token_spelling").take(order))
    read = [fields for fields in labels if len(fields) == 5 and fields[3]]
    said = hiragana("\t".join(fields[3] for fields in read).replace(";", "")).split("\t")
    parts: dict[str, list[str]] = {}
    for (start, written, _, _, name), reading in zip(read, said, strict=False):
        parts.setdefault(name, []).append(reading)
        if (start or written) != name:
            parts.setdefault(start or written, []).append(reading)
    return parts


def _lines(lemmas: Strings) -> str:
    return "\n".join(["", *lemmas, ""])
