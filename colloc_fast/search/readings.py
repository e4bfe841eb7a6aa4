"""Japanese lemmas by their readings, where the parser gives those."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.languages.japanese import IS_HIRAGANA, hiragana, read_aloud


def read_as(corpus: Corpus, word: str) -> list[int]:
    reading = hiragana(word)
    return corpus.cached(by_reading).get(reading, []) if IS_HIRAGANA(reading) else []


def by_reading(corpus: Corpus, least: int = 0) -> dict[str, list[int]]:
    """The lemmas with at least so many uses."""
    known, found = corpus.cached(readings, least), defaultdict(list)
    for id, lemma in zip(*_used(corpus, least), strict=True) if known else ():
        for reading in known.get(lemma, ()):
            found[reading].append(id)
    return dict(found)


def readings(corpus: Corpus, least: int = 0) -> dict[str, list[str]]:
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
        for lemma in (_used(corpus, least)[1] if parts else ())
    }


def _used(corpus: Corpus, least: int) -> tuple[list[int], Strings]:
    ids = np.flatnonzero(corpus.frequencies("lemma") >= least)
    return ids.tolist(), corpus.values("lemma").take(ids)
