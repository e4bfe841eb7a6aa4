"""Corpora on which listing occurrences, or patterns, would never end."""

from math import comb

import numpy as np
import pytest

from colloc_fast import CollocError, Settings, frequent_patterns, mine
from colloc_fast.corpus import Corpus
from colloc_fast.mining import selection
from colloc_fast.mining.forest import prune
from tests.mining.trees import corpus_from, corpus_of

both_miners = pytest.mark.parametrize("ordered", [False, True], ids=["unot", "freqt"])


def counts(corpus, **options):
    rows = frequent_patterns(corpus, Settings(min_size=1, **options), wildcard=True)
    return {row.pattern: row.count for row in rows}


def counted(corpus, settings):
    _, forest = prune(corpus, settings, 1)
    table = selection.CountTable(corpus.edge_count, ordered=settings.ordered)
    for block in selection.count_patterns(forest, None, settings, 1):
        table.add(block)
    return forest, table


def chain(length):
    return [("a", at - 1) for at in range(length)]


def test_counts_grow_with_equal_siblings():
    found = counts(corpus_from("(a(b)(b)(b)(b))"), min_count=1)
    assert [found[p] for p in ("(a)", "(a(b))", "(a(b)(b))")] == [1, 4, 6]
    assert [found[p] for p in ("(a(*))", "(a(*)(b))")] == [4, 12]


def test_a_star_sums_over_equivalent_nodes():
    assert counts(corpus_from("(a(b(c))(b))"), min_count=1)["(a(b(*))(b))"] == 1


@both_miners
def test_forty_equal_siblings_are_counted(ordered):
    corpus = corpus_from(*["(a" + "(b)" * 40 + ")"] * 20)
    found = counts(corpus, max_size=0, ordered=ordered)
    for siblings in range(41):
        assert found["(a" + "(b)" * siblings + ")"] == 20 * comb(40, siblings)
    assert mine(corpus, Settings(ordered=ordered)) == []


@both_miners
def test_a_count_past_64_bits_is_an_error(ordered):
    corpus = corpus_from(*["(a" + "(b)" * 2000 + ")"] * 10)
    assert counts(corpus, max_size=6, ordered=ordered)["(a" + "(b)" * 5 + ")"] == 10 * comb(2000, 5)
    with pytest.raises(CollocError, match="64 bits"):
        counts(corpus, ordered=ordered)
    with pytest.raises(CollocError, match="64 bits"):
        mine(corpus, Settings(ordered=ordered))


@both_miners
def test_a_repeated_sentence_costs_little(ordered):
    """It has 2 ** 60 frequent patterns, and only the whole is closed."""
    sentence = [("top", -1), *((f"w{at:02}", 0) for at in range(60))]
    forest, table = counted(corpus_of([sentence] * 10), Settings(max_size=0, ordered=ordered))
    assert forest.label_ranges(100) == [(0, 61, 60)]
    assert len(table) < 61**2
    assert table.patterns(table.closed(2)).sizes().tolist() == [61]


def test_a_repeated_sentence_with_large_isomorphic_siblings_costs_little():
    clause = "(s" + "".join(f"(p{at:02}(q{at:02})(r{at:02}))" for at in range(12)) + ")"
    _, table = counted(corpus_from(*[f"(top{clause}{clause})"] * 10), Settings())
    assert len(table) < 10_000  # of millions


def test_isomorphic_siblings_do_not_hide_a_closed_pattern():
    """Every occurrence of (a(b(c))(b)) can take another c, yet it has twice that count."""
    _, table = counted(corpus_from(*["(a(b(c))(b(c)))"] * 3), Settings(min_count=3))
    assert sorted(table.patterns(table.closed(2)).sizes()) == [4, 5]


@both_miners
def test_a_deep_chain_is_mined(ordered):
    found = counts(corpus_of([chain(100_000)]), ordered=ordered)
    assert found["(a" * 10 + ")" * 10] == 100_000 - 9


def test_patterns_past_the_size_limit_are_an_error():
    with pytest.raises(CollocError, match=r"256 nodes.*max_size"):
        counts(corpus_of([chain(400)]), max_size=0)


def test_an_answer_too_large_for_memory_names_the_option(monkeypatch):
    monkeypatch.setattr(selection, "memory_limit", lambda: 1000)
    with pytest.raises(CollocError, match="Raise min_count above 1"):
        mine(corpus_from("(a(b(c))(d(e)))"), Settings(min_count=1))


def test_a_threshold_above_the_sieve_is_exact():
    corpus = corpus_from(*["(a(b))"] * 300, *["(a(c))"] * 299)
    rows = frequent_patterns(corpus, Settings(min_count=300, min_size=1))
    assert {row.pattern for row in rows} == {"(a)", "(b)", "(a(b))"}


def wide_sentences(dependents, count):
    """Each is an a with one b, and other dependents that are all different."""
    labels = np.arange(count * (dependents + 1)).reshape(count, -1) + 2
    labels[:, :2] = 0, 1
    heads = np.where(labels == 0, -1, 0)
    names = ["a", "b", *map(str, range(labels.size))]
    starts = np.arange(count + 1) * (dependents + 1)
    return Corpus.from_arrays(labels.ravel(), heads.ravel(), starts, names)


def test_merged_fragments_keep_their_sums():
    """Their copies, and the children of those, pass what one stored node can hold."""
    corpus = corpus_of([[("a", -1), ("b", 0), (f"c{at}", 1)] for at in range(600)])
    assert counts(corpus, min_count=600)["(a(b(*)))"] == 600
    rows = frequent_patterns(wide_sentences(110_000, 20), wildcard=True, jobs=1)
    assert {row.pattern: row.count for row in rows}["(a(*)(b))"] == 20 * 109_999


def test_an_empty_corpus_has_no_results():
    corpus = corpus_of([])
    assert list(frequent_patterns(corpus)) == []
    assert "lower min_count" in mine(corpus).why_empty
