"""All the ways to cut a run of typed text into a corpus's tokens."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from colloc_fast.common.arrays import Ints, distinct, number
from colloc_fast.corpus import fold
from colloc_fast.corpus.model import Corpus
from colloc_fast.languages.japanese_words import FUSED_PARTICLES
from colloc_fast.search.figures import FIGURE
from colloc_fast.search.labels import IdTest, token_test
from colloc_fast.search.query import LABEL, Test, Value, equals
from colloc_fast.search.words import meant

LONGEST_TOKEN = 64  # characters, where spaces do not mark it off
BLANKS = [" ", "\N{NO-BREAK SPACE}", "\N{IDEOGRAPHIC SPACE}"]
CONTRACTIONS = "contraction_sentences"  # in an index


class Cut(NamedTuple):
    """A stretch of the text, with the space after it, and a test for each of its tokens."""

    start: int
    stop: int
    tokens: tuple[IdTest, ...]


def cuts(corpus: Corpus, text: str) -> list[Cut]:
    """Those that are part of some way to cut the whole text, by their starts."""
    found = [
        Cut(start, stop + text.startswith(" ", stop), tokens)
        for start, stop, tokens in _all_cuts(corpus, text)
    ]
    if " " in text and (blank := _blank(corpus)):
        spaced = [r._replace(tokens=(*r.tokens, blank)) for r in found if text[r.stop - 1] == " "]
        found = sorted(found + spaced, key=lambda cut: cut.start)
    reached, leads_on = {0}, {len(text)}
    for cut in found:
        if cut.start in reached:
            reached.add(cut.stop)
    for cut in reversed(found):
        if cut.stop in leads_on:
            leads_on.add(cut.start)
    return [cut for cut in found if cut.start in reached and cut.stop in leads_on]


def unknown_part(corpus: Corpus, text: str) -> str:
    """From the first character that no token of the corpus covers to the last."""
    covered = {at for start, stop, _ in _all_cuts(corpus, text) for at in range(start, stop)}
    others = set(range(len(text))) - covered
    return text[min(others) : max(others) + 1] if others else "" if cuts(corpus, text) else text


def _all_cuts(corpus: Corpus, text: str) -> Iterator[Cut]:
    stretches = _stretches(text)
    known = _known_words(corpus, {text[start:stop] for start, stop in stretches})
    contracted = corpus.cached(_contractions) if corpus.unit == "words" else {}
    for start, stop in stretches:
        word = text[start:stop]
        if start == 0 and stop < len(text) and word in FUSED_PARTICLES:
            ending = Test(LABEL, (Value(word, any_start=True),))
            yield Cut(start, stop, (token_test(corpus, ending),))
        elif word in known:
            yield Cut(start, stop, (known[word],))
        elif word == FIGURE:
            yield Cut(start, stop, (token_test(corpus, equals(LABEL, word)),))
        for forms in sorted(contracted.get(word, ())):
            tests = (IdTest({"token_form": np.array([form], np.int32)}) for form in forms)
            yield Cut(start, stop, tuple(tests))


def _blank(corpus: Corpus) -> IdTest | None:
    """For a space that is a token, as Juman and MeCab make that in Windows XP."""
    if corpus.unit != "bunsetsu":
        return None
    ids = sorted(id for id in corpus.values("token_form").find_all(BLANKS) if id >= 0)
    return IdTest({"token_form": np.array(ids, np.int32)}) if ids else None


def _known_words(corpus: Corpus, words: set[str]) -> dict[str, IdTest]:
    known: dict[str, IdTest] = {}
    for column in ("token_form", "token_lemma"):
        for word, ids in meant(corpus, column, words).items():
            known.setdefault(word, IdTest({})).ids[column] = ids
    return known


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
    stored, found = corpus.columns.extra(CONTRACTIONS), defaultdict(set)
    for _, word, forms in _multiwords(corpus if stored is None else corpus.select(stored)):
        found[word].add(forms)
    return dict(found)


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
