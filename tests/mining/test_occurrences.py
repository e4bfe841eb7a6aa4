"""The locator against the brute-force twin."""

from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast import CollocError, Settings
from colloc_fast.mining import forest, selection
from colloc_fast.mining._listing import Printer
from colloc_fast.wording import occurrences
from tests.mining import twin
from tests.mining.trees import corpora, corpus_from, corpus_of, parse

both_miners = pytest.mark.parametrize("ordered", [False, True], ids=["unot", "freqt"])


def visited_patterns(corpus, options):
    alphabet, pruned = forest.prune(corpus, options, 1)
    table = selection.CountTable(corpus.edge_count, ordered=options.ordered)
    for block in selection.count_patterns(pruned, None, options, 1):
        table.add(block)
    patterns = table.patterns(np.arange(len(table), dtype=np.int32))
    return alphabet, patterns.take(np.flatnonzero(patterns.sizes() > 1).astype(np.int32))


def located(corpus, alphabet, patterns, ordered):
    """By pattern, each occurrence's sentence, root and words."""
    found = defaultdict(list)
    for batch in occurrences.locate(corpus, alphabet, patterns, ordered=ordered, jobs=2):
        assert not found.keys() & set(batch.rows.tolist()), "a pattern came in two batches"
        for id, sentence, nodes in zip(batch.rows, batch.sentences, batch.nodes, strict=True):
            words = (nodes - corpus.sentence_start[sentence]).tolist()
            found[id].append((sentence, words[0], sorted(words)))
    return found


@both_miners
@settings(max_examples=100)
@given(corpora(), st.randoms(use_true_random=True), st.sampled_from([2000, 10**9]))
def test_each_occurrence_comes_once(ordered, sentences, random, memory):
    corpus, slow = corpus_of(sentences), twin.Twin(sentences, 1, ordered)
    alphabet, patterns = visited_patterns(corpus, Settings(min_count=1, ordered=ordered))
    chosen = random.sample(range(len(patterns)), min(len(patterns), 20))
    patterns = patterns.take(np.array(chosen, np.int32))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(occurrences, "memory_limit", lambda: memory)
        found = located(corpus, alphabet, patterns, ordered)
    for id, text in enumerate(Printer(alphabet).texts(patterns)):
        expected = slow.occurrences[slow.form(parse(text))]
        assert sorted(found[id]) == sorted((n, top, sorted(words)) for n, top, words in expected)


def test_a_sentence_that_nearly_fits_is_not_tried_every_way():
    wanted = corpus_from("(a(b)(b)(b)(b)(c))")
    alphabet, patterns = visited_patterns(wanted, Settings(min_count=1, ordered=True))
    patterns = patterns.take(np.flatnonzero(patterns.sizes() == 6).astype(np.int32))
    corpus = corpus_from("(a(b)(c)" + "(b)" * 2000 + ")")
    assert len(patterns) == 1
    assert not located(corpus, alphabet, patterns, True)


@both_miners
def test_too_many_ways_to_spell_is_an_error(ordered):
    alphabet, patterns = visited_patterns(
        corpus_from("(a(b)(b)(b)(b))"), Settings(min_count=1, ordered=ordered)
    )
    patterns = patterns.take(np.flatnonzero(patterns.sizes() == 5).astype(np.int32))
    with pytest.raises(CollocError, match="too many ways to spell"):
        located(corpus_from("(a" + "(b)" * 2000 + ")"), alphabet, patterns, ordered)
