"""The dictionary's kernels, against the same in plain Python."""

import re
from collections import defaultdict

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.corpus.strings import Strings
from colloc_fast.dictionary._readability import CLASSES, flaws
from colloc_fast.dictionary.runs import Runs


@given(st.lists(st.lists(st.integers(0, 3), min_size=1), min_size=1), st.integers(1, 3))
def test_frequent_runs(sentences, least):
    forms = np.concatenate(sentences).astype(np.int32)
    breaks, expected = np.cumsum([0, *map(len, sentences)]), defaultdict(list)
    for origin, words in zip(breaks.tolist(), sentences, strict=False):
        for at, size in np.ndindex(len(words), 4):
            if len(run := tuple(words[at : at + size])) == size > 0 and 3 not in run:
                expected[run].append(origin + at)
    runs = Runs(forms, np.arange(4) < 3, breaks, 3, least, 1)
    spelt = [tuple(forms[at : at + n]) for at, n in zip(runs.middles, runs.sizes, strict=True)]
    assert sorted(spelt) == sorted(run for run, own in expected.items() if len(own) >= least)
    for at, run in enumerate(spelt):
        assert runs.starts(at).tolist() == expected[run]
        assert runs.middles[at] == expected[run][len(expected[run]) // 2]
        ends = ([*spelt, ()][own[at]] for own in (runs.prefixes, runs.suffixes))
        assert tuple(ends) == (run[:-1], run[1:])


@given(st.lists(st.text("語はをがあ、。aA3「$😀 ", max_size=8)), st.booleans())
def test_the_flaws_of_sentences(texts, is_japanese):
    clutter, latin, start, end, before, particle, after = CLASSES
    found = flaws(*Strings.of(texts).buffers, is_japanese).tolist()
    for text, (symbols, breaks, code) in zip(texts, found, strict=True):
        holes = re.findall(f"(?<={before}){particle}(?!{after})", text)
        ends = [not re.match(start, text), not re.match(end, text[-1:])]
        assert symbols == len(re.findall(clutter + f"|{latin}" * is_japanese, text))
        assert breaks == sum(ends) + len(holes) * is_japanese
        assert code % 2**32 == sum(ord(c) ** 2 for c in text) % 2**32
