"""Expressions over word classes against the same in `re`."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taxonomy.extraction.grammar import Grammar

grammar = Grammar({"A": "A", "B": "B", "C": "C"}, both="A B")
SETS = st.sampled_from(["A", "B", "C", ".", "[A B]", "[^A]", "[^B C]"])
BOUNDS = ["?", "??", "{2}", "{0,3}", "{1,2}?"]
# `re` has had faults in possessive repeats, so its side gets the atomic group that they stand for.
POSSESSIVE = re.compile(r"(\[[^]]*]|[ABC.])([*+?]|\{0,2})\+")
RUNS = st.builds(str.__add__, SETS, st.sampled_from(["", "", "*", "+", "*+", "{0,2}+", *BOUNDS]))
LOOKS = st.builds("(?<{}{} {}|both)".format, st.sampled_from("=!"), SETS, SETS)


def compound(parts):
    return (
        st.builds("{} {}".format, parts, parts)
        | st.builds("(?{} {} | {})".format, st.sampled_from(":>=!"), parts, parts)
        | st.builds("(?: {} {}){}".format, SETS, parts, st.sampled_from(BOUNDS))
    )


PARTS = st.recursive(RUNS | LOOKS | st.sampled_from(["^", "$", "both"]), compound, max_leaves=6)
EXPRESSIONS = st.builds("{} (?: (?P<x> {}) {} | {})".format, PARTS, PARTS, PARTS, PARTS)


@settings(max_examples=300)
@given(EXPRESSIONS, st.lists(st.text("ABCD", max_size=8), min_size=5), st.integers(0, 3))
def test_same_as_re(source, texts, start):
    ours = grammar(source)
    plain = POSSESSIVE.sub(r"(?>\1\2)", source).replace("both", "AB").replace(" ", "")
    for text in texts:
        for method in ("match", "search"):
            for end in (start + 3, 99):
                found = getattr(ours, method)(text, start, end)
                expected = getattr(re.compile(plain), method)(text, start, end)
                assert (found and (found.span(), found.span("x"), found["x"])) == (
                    expected and (expected.span(), expected.span("x"), expected["x"] or "")
                )


def test_all_matches():
    assert [found.span() for found in grammar("A+").find_all("AABAC", 1)] == [(1, 2), (3, 4)]
    assert grammar("A (?<= B .)").retagged("ABAABA", "C") == "ABCABC"


def test_a_group_needs_a_bound():
    with pytest.raises(ValueError, match="must follow a class"):
        grammar("both*")
