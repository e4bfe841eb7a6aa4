"""All the ways to read a run of typed text as a corpus's tokens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from colloc_fast.common.arrays import Ints, distinct, number
from colloc_fast.corpus import fold
from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese_words import FUSED_PARTICLES
from colloc_fast.search.figures import FIGURE
from colloc_fast.search.labels import IdTest, find_words, other_widths, token_test
from colloc_fast.search.query import LABEL, Test, Value, equals

LONGEST_TOKEN = 64  # characters, where spaces do not mark it off
BLANKS = [" ", "\N{NO-BREAK SPACE}", "\N{IDEOGRAPHIC SPACE}"]
CONTRACTIONS = "contraction_sentences"  # in an index

_CONTRACTIONS: WeakKeyDictionary[Corpus, dict[str, set[tuple[int, ...]]]] = WeakKeyDictionary()


class Reading(NamedTuple):
    """A stretch of the text, with the space after it, and a test for each of its tokens."""

    start: int
    stop: int
    tokens: tuple[IdTest, ...]


def readings(corpus: Corpus, text: str) -> list[Reading]:
    """Those that are part of some reading of the whole text, by their starts."""
    found = [
        Reading(start, stop + text.startswith(" ", stop), tokens)
        for start, stop, tokens in _all_readings(corpus, text)
    ]
    if " " in text and (blank := _blank(corpus)):
        spaced = [r._replace(tokens=(*r.tokens, blank)) for r in found if text[r.stop - 1] == " "]
        found = sorted(found + spaced, key=lambda reading: reading.start)
    reached, leads_on = {0}, {len(text)}
    for reading in found:
        if reading.start in reached:
            reached.add(reading.stop)
    for reading in reversed(found):
        if reading.stop in leads_on:
            leads_on.add(reading.start)
    return [reading for reading in found if reading.start in reached and reading.stop in leads_on]


def _all_readings(corpus: Corpus, text: str) -> Iterator[Reading]:
    stretches = _stretches(text)
    known = _known_words(corpus, {text[start:stop] for start, stop in stretches})
    contracted = _contractions(corpus) if corpus.unit == "words" else {}
    for start, stop in stretches:
        word = text[start:stop]
        if start == 0 and stop < len(text) and word in FUSED_PARTICLES:
            ending = Test(LABEL, (Value(word, any_start=True),))
            yield Reading(start, stop, (token_test(corpus, ending),))
        elif word in known:
            yield Reading(start, stop, (known[word],))
        elif word == FIGURE:
            yield Reading(start, stop, (token_test(corpus, equals(LABEL, word)),))
        for forms in sorted(contracted.get(word, ())):
            tests = (IdTest({"token_form": np.array([form], np.int32)}) for form in forms)
            yield Reading(start, stop, tuple(tests))


def _blank(corpus: Corpus) -> IdTest | None:
    """For a space that is a token, as Juman and MeCab make that in Windows XP."""
    if corpus.unit != "bunsetsu":
        return None
    ids = sorted(id for id in find_words(corpus.values("token_form"), BLANKS) if id >= 0)
    return IdTest({"token_form": np.array(ids, np.int32)}) if ids else None


def _known_words(corpus: Corpus, words: set[str]) -> dict[str, IdTest]:
    """Those that are some token's form or lemma, as typed or else in another width."""
    spellings = {word: [word, *other_widths(word, corpus.unit)] for word in words}
    sought = list({spelling for each in spellings.values() for spelling in each})
    ids: dict[str, dict[str, Ints]] = defaultdict(dict)
    for column in ("token_form", "token_lemma"):
        for spelling, id in zip(sought, find_words(corpus.values(column), sought), strict=True):
            if id >= 0:
                ids[spelling][column] = np.array([id], np.int32)
    return {
        word: IdTest(found[0])
        for word, each in spellings.items()
        if (found := [ids[spelling] for spelling in each if spelling in ids])
    }


def _stretches(text: str) -> list[tuple[int, int]]:
    """The (start, stop) of all that could be a token, by their starts."""
    bounds = {0, len(text)} | {at + n for at, c in enumerate(text) if c == " " for n in (0, 1)}
    return [
        (start, stop)
        for start in range(len(text))
        for stop in range(start + 1, len(text) + 1)
        if " " not in (text[start], text[stop - 1])
        and (stop - start <= LONGEST_TOKEN or (start in bounds and stop in bounds))
    ]


def _contractions(corpus: Corpus) -> dict[str, set[tuple[int, ...]]]:
    """The forms that each written word stands for, if they do not spell it: zum is zu and dem."""
    if corpus not in _CONTRACTIONS:
        stored = corpus.stored(CONTRACTIONS)
        found = defaultdict(set)
        for _, word, forms in _multiwords(corpus if stored is None else corpus.select(stored)):
            found[word].add(forms)
        _CONTRACTIONS[corpus] = dict(found)
    return _CONTRACTIONS[corpus]


def contraction_sentences(corpus: Corpus) -> Ints:
    """Sentences that have all the contractions between them, for an index to keep."""
    return distinct(np.array([sentence for sentence, _, _ in _multiwords(corpus)], np.int32))


def _multiwords(corpus: Corpus) -> Iterator[tuple[int, str, tuple[int, ...]]]:
    """One of each: its sentence, its spelling and its forms. Its tokens share their span."""
    starts, ends = corpus.numbers("token_span_start"), corpus.numbers("token_span_end")
    offsets = corpus.numbers("token_start")
    continues = np.zeros(len(starts) + 1, bool)
    continues[1:-1] = (starts[1:] == starts[:-1]) & (ends[1:] == ends[:-1])
    continues[offsets] = False
    firsts = np.flatnonzero(continues[1:] & ~continues[:-1])
    stops = np.flatnonzero(continues[:-1] & ~continues[1:]) + 1
    forms, text = corpus.coded("token_form"), corpus.strings("text")
    sentences = np.searchsorted(offsets, firsts, "right") - 1
    # The length and the last byte tell spellings of the same forms apart: am and an'm.
    origins = text.offsets[sentences]
    last_bytes = text.data[origins + ends[firsts] - 1].astype(np.int32)
    sizes = stops - firsts
    words = [forms.ids[firsts + np.minimum(n, sizes - 1)] for n in range(sizes.max(initial=0))]
    for at in number(sizes, ends[firsts] - starts[firsts], last_bytes, *words)[1].tolist():
        first, ids = firsts[at], forms.ids[firsts[at] : stops[at]]
        written = text.data[origins[at] + starts[first] : origins[at] + ends[first]]
        word = fold(written.tobytes().decode(), corpus.unit)
        if word != "".join(forms.values.take(ids)):
            yield int(sentences[at]), word, tuple(ids.tolist())
