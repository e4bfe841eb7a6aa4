"""Both miners against the brute-force twin, and what must not change a result."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast import Settings, frequent_patterns, mine
from colloc_fast.mining import forest, search, selection
from colloc_fast.mining._listing import Printer
from tests.mining import twin
from tests.mining.trees import corpora, corpus_of, parse, reordered, size, unordered

both_miners = pytest.mark.parametrize("ordered", [False, True], ids=["unot", "freqt"])
min_counts = st.integers(1, 4)
max_sizes = st.sampled_from([0, 0, 2, 3, 5])


@both_miners
@settings(max_examples=150)
@given(corpora(), min_counts, max_sizes)
def test_patterns_and_star_counts(ordered, sentences, min_count, max_size):
    slow = twin.Twin(sentences, min_count, ordered)
    expected = {
        pattern: (count, size(pattern))
        for pattern, count in (slow.frequent | slow.starred()).items()
        if not max_size or size(pattern) <= max_size
    }
    options = Settings(min_count=min_count, min_size=1, max_size=max_size, ordered=ordered)
    rows = list(frequent_patterns(corpus_of(sentences), options, wildcard=True, jobs=2))
    assert {slow.form(parse(row.pattern)): (row.count, row.size) for row in rows} == expected
    assert len(rows) == len(expected), "a pattern was generated twice"


@settings(max_examples=200)
@given(corpora(), min_counts, st.integers(1, 3), st.sampled_from([0, 0, 3, 5]))
def test_copied_rows_are_those_of_a_search(sentences, min_count, min_size, max_size):
    """With `*` rows, which the twin checks, none are copied."""
    corpus = corpus_of(sentences)
    options = Settings(min_count=min_count, min_size=min_size, max_size=max_size)
    searched = frequent_patterns(corpus, options, wildcard=True, jobs=1)
    expected = [row for row in searched if "*" not in row.pattern]
    assert list(frequent_patterns(corpus, options, jobs=1)) == expected


@both_miners
@settings(max_examples=300)
@given(corpora(), min_counts, max_sizes, st.integers(0, 2), st.sampled_from(["paper", "core"]))
def test_collocations(ordered, sentences, min_count, max_size, margin, select):
    slow = twin.Twin(sentences, min_count, ordered)
    expected = {
        pattern
        for pattern in slow.collocations(margin, select == "core")
        if not max_size or size(pattern) <= max_size
    }
    options = Settings(
        min_count=min_count, margin=margin, max_size=max_size, ordered=ordered, select=select
    )
    rows = mine(corpus_of(sentences), options, jobs=1)
    assert {slow.form(parse(row.pattern)) for row in rows} == expected
    assert len(rows) == len(expected)
    for row in rows:
        pattern = slow.form(parse(row.pattern))
        assert (row.count, row.size) == (slow.frequent[pattern], size(pattern))
        assert (row.text, row.documents) == (slow.text(pattern), slow.documents(pattern))
        assert row.uses == slow.uses(pattern)
        assert row.salience == pytest.approx(slow.salience(pattern), abs=1e-9)
        measures = (twin.pmi, twin.log_dice, twin.log_likelihood)
        assert (row.assoc, row.log_dice, row.log_likelihood) == pytest.approx(
            [slow.score(pattern, measure) for measure in measures], abs=1e-9
        )


@given(corpora(), min_counts, st.randoms(use_true_random=True))
def test_shuffling_changes_no_count_or_score(sentences, min_count, random):
    def results(sentences, names):
        def key(row):
            return unordered(parse(row.pattern.translate(names)))

        corpus, options = corpus_of(sentences), Settings(min_count=min_count, margin=0)
        return (
            {key(row): row.count for row in frequent_patterns(corpus, options, wildcard=True)},
            {key(row): (row.count, row.assoc) for row in mine(corpus, options)},
        )

    renamed = dict(zip("abcdef", random.sample("abcdef", 6), strict=True))
    shuffled = [
        reordered(
            [(renamed[label], head) for label, head in sentence],
            random.sample(range(len(sentence)), len(sentence)),
        )
        for sentence in random.sample(sentences, len(sentences))
    ]
    assert results(shuffled, {}) == results(sentences, str.maketrans(renamed))


@both_miners
@settings(max_examples=40)
@given(corpora(), min_counts, st.integers(2, 5))
def test_results_do_not_depend_on_how_work_is_split(ordered, sentences, min_count, jobs):
    corpus, options = corpus_of(sentences), Settings(min_count=min_count, ordered=ordered)

    def results(jobs):
        return list(frequent_patterns(corpus, options, jobs=jobs)), mine(corpus, options, jobs=jobs)

    whole = results(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "TASK_STEPS", 150)
        patch.setattr(search, "TASK_NODES", 5)
        patch.setattr(search, "BACKLOG", 2)
        patch.setattr(forest, "CHUNK_NODES", 10)
        assert results(jobs) == whole


@both_miners
@settings(max_examples=60)
@given(corpora(), min_counts, st.integers(0, 2))
def test_complete_patterns_may_stay(ordered, sentences, min_count, margin):
    options = Settings(min_count=min_count, margin=margin, max_size=0, ordered=ordered)
    slow, corpus = twin.Twin(sentences, min_count, ordered), corpus_of(sentences)
    alphabet, pruned = forest.prune(corpus, options, 1)
    counter = partial(selection.count_patterns, pruned, settings=options, jobs=1, progress=False)

    def selected(may_stay):
        found = selection.select(counter, corpus.edge_count, options, 1, may_stay=may_stay)
        patterns = [slow.form(parse(text)) for text in Printer(alphabet).texts(found.patterns)]
        assocs = [slow.score(pattern, twin.pmi) for pattern in patterns]
        assert found.scores[:, 0].tolist() == pytest.approx(assocs, abs=1e-9)
        return set(patterns)

    kept = selected(lambda patterns: np.ones(len(patterns), bool))
    assert kept == selected(None) | set(slow.complete(margin))
