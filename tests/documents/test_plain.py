"""The compiled steps of cleaning against the obvious ways to do the same."""

import re

from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.documents._plain import tidy_lines, unusual_characters

TEXTS = st.lists(st.sampled_from("a~\x7f\0\x1f\t\n\n   \xa0é語\ufeff\ud800🙂")).map("".join)


@given(TEXTS)
def test_unusual_characters(text):
    assert unusual_characters(text) == re.sub("[ -~\t\n]", "", text)


@given(TEXTS)
def test_tidy_lines(text):
    lines = re.sub(" +", " ", text).split("\n")
    assert tidy_lines(text) == [line.strip() for line in lines if line.strip()]
