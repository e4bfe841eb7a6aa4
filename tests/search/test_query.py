import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.search.query import LABEL, Node, QueryError, Subtrees, equals, parse_query


@pytest.mark.parametrize(
    ("query", "position", "cause"),
    [
        ("", 0, "empty"),
        ("(a(b)", 0, "never closed"),
        ("(a(b)))", 6, "closes nothing"),
        ("(a)(b)", 3, "has ended"),
        ("(a())", 3, "label is missing"),
        ("(take care)", 6, "expected a parenthesis"),
        ("(?&tag=VERB)", 3, "expected a test"),
        ("(pos=)", 5, "value is missing"),
        ("(form=a*b)", 7, "start or end"),
        ("(a(?))|(b)", 7, "as many"),
        ("(a\\", 2, "backslash"),
        ("... up", 0, "gap"),
        ("give …", 5, "gap"),
        ("tak*", 3, "whole word"),
        ("pos=ADJ role", 0, "brackets"),
        ("[pos=ADJ role", 8, "expected ]"),
        ("a\udcff", 1, "UTF-8"),
        ("(a" * 300, 512, "256 nodes"),
        ("a " * 300, 500, "500 characters"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_errors_point_at_the_place(query, position, cause):
    with pytest.raises(QueryError, match=cause) as error:
        parse_query(query)
    assert error.value.position == position


def test_the_pointer_allows_for_wide_characters():
    with pytest.raises(QueryError) as error:
        parse_query("(示す(を)))")
    assert str(error.value).splitlines()[1:] == ["  (示す(を)))", " " * 12 + "^"]


@pytest.mark.parametrize(
    ("written", "label"),
    [("R&D", "R&D"), ("a=b|c", "a=b|c"), ("\\*", "*"), ("\\pos=1", "pos=1"), ("a\\ b", "a b")],
)
def test_plain_labels(written, label):
    assert parse_query(f"( {written} )") == Subtrees((Node((equals(LABEL, label),)),))


@given(st.sampled_from([LABEL, "lemma", "base"]), st.text("ab?*&|=()[]\\ \t\n　…", min_size=1))
def test_any_word_can_be_written(column, word):
    query = Subtrees((Node((equals(column, word),), children=(Node(is_slot=True),)),))
    assert parse_query(str(query)) == query
