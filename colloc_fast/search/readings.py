"""Japanese lemmas by their readings, where the parser gives those."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese import IS_HIRAGANA, hiragana, read_aloud


def read_as(corpus: Corpus, word: str) -> list[int]:
    reading = hiragana(word)
    return corpus.cached(by_reading).get(reading, []) if IS_HIRAGANA(reading) else []


def by_reading(corpus: Corpus) -> dict[str, list[int]]:
    known, found = corpus.cached(readings), defaultdict(list)
    for id, lemma in enumerate(corpus.values("lemma") if known else ()):
        for reading in known.get(lemma, ()):
            found[reading].append(id)
    return dict(found)


def readings(corpus: Corpus) -> dict[str, list[str]]:
    """Each lemma's, in hiragana and commonest first. A compound's is that of its longest parts."""
    if "token_spelling" not in corpus.columns:
        return {}
    parts = defaultdict(list)
    order = np.argsort(-corpus.frequencies("token_spelling"), kind="stable")
    for label in corpus.values("token_spelling").take(order):
        if len(fields := label.split("\t")) == 5 and fields[3]:
            for written in {fields[0] or fields[1], fields[4]}:
                parts[written].append(hiragana(fields[3].replace(";", "")))
    return {
        lemma: list(filter(IS_HIRAGANA, parts.get(lemma) or [read_aloud(lemma, parts)]))
        for lemma in (corpus.values("lemma") if parts else ())
    }
