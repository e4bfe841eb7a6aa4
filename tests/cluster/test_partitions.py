"""The kernels, with no scheduler: each against a twin, and the partitions against one process."""

from collections import Counter
from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast.cluster import counting, mining
from colloc_fast.cluster._keys import hash_partitions
from colloc_fast.cluster._subtrees import read_subtrees
from colloc_fast.cluster.plan import edges_of, make_plan
from colloc_fast.collocations.ranked import select_patterns
from colloc_fast.corpus.model import Strings
from colloc_fast.mining._listing import Printer
from colloc_fast.mining._table import node_records
from colloc_fast.mining.selection import select
from colloc_fast.mining.settings import Settings
from tests.mining.trees import corpora, corpus_from, corpus_of


@given(st.lists(st.text(max_size=5), min_size=1), st.integers(1, 50), st.data())
def test_strings_are_hashed_and_taken(words, count, data):
    def fnv(word):
        state = 0xCBF29CE484222325
        for byte in word.encode():
            state = (state ^ byte) * 0x100000001B3 % 2**64
        return (state ^ state >> 32) % count

    assert hash_partitions(Strings.of(words), count).tolist() == list(map(fnv, words))
    ids = data.draw(st.lists(st.integers(0, len(words) - 1)))
    taken = Strings.of(words).take(np.array(ids, np.int64))
    assert [taken[at] for at in range(len(taken))] == [words[id] for id in ids]


def partition(corpus, min_count, count, only=None):
    labels = counting._rank_labels(
        [counting._sum_labels(counting._list_labels(corpus, 1), min_count)]
    )
    ranks = counting.find_ranks(corpus, labels)
    edges = counting._sum_edges(counting._list_edges(corpus, ranks, 1), min_count)
    plan = make_plan(edges if only is None else edges_of(only, edges), count)
    return labels, ranks, plan, mining._partition(corpus, ranks, plan, 1)


def trees_dealt(sentence, owner_of, owner):
    """Labels are ranks, or -1."""

    def children(node):
        return [at for at, (_, head) in enumerate(sentence) if head == node]

    def edge_owner(node):
        label, head = sentence[node]
        return owner_of.get((sentence[head][0], label)) if head >= 0 else None

    def subtree(node):
        below = ((-1, ()) if edge_owner(at) is None else subtree(at) for at in children(node))
        return sentence[node][0], tuple(below)

    def has_seed(node):
        return owner in map(edge_owner, children(node))

    def is_covered(node):
        head = sentence[node][1]
        return edge_owner(node) is not None and (has_seed(head) or is_covered(head))

    for parent in range(-1, len(sentence)):
        tops = [node for node in children(parent) if has_seed(node) and not is_covered(node)]
        if linked := [top for top in tops if edge_owner(top) is not None]:
            yield sentence[parent][0], tuple(map(subtree, linked))
        for top in set(tops) - set(linked):
            yield subtree(top) if parent < 0 else (-1, (subtree(top),))


def trees_read(code):
    labels, heads, starts = read_subtrees(code) if len(code) else ([], [], [0])

    def subtree(first, stop, node):
        below = (at for at in range(first, stop) if heads[at] == node - first)
        return labels[node] - 1, tuple(subtree(first, stop, at) for at in below)

    return [subtree(first, stop, first) for first, stop in pairwise(starts)]


@given(corpora(), st.integers(1, 4), st.integers(1, 9))
def test_subtrees_reach_their_partitions(sentences, min_count, count):
    corpus = corpus_of(sentences)
    _, ranks, plan, partitions = partition(corpus, min_count, count)
    rank_of = {corpus.vocabulary[label]: rank for label, rank in enumerate(ranks.tolist())}
    ranked = [[(rank_of[label], head) for label, head in sentence] for sentence in sentences]
    owner_of = {
        (parent, child): owner
        for owner in range(count)
        for parent, child in plan.seeds(owner).items()[:, 1].reshape(-1, 2).tolist()
    }
    for owner, code in next(iter(partitions)).items():
        expected = Counter(tree for words in ranked for tree in trees_dealt(words, owner_of, owner))
        assert Counter(trees_read(code)) == expected


def rows_of(alphabet, selection):
    texts = Printer(alphabet).texts(selection.patterns)
    return sorted(zip(texts, selection.counts.tolist(), selection.scores.tolist(), strict=True))


def check_selection(corpus, options, count):
    labels, *_ = partition(corpus, options.min_count, count)

    def count_subset(only):
        yield node_records(labels.sums)
        *_, plan, partitions = partition(corpus, options.min_count, count, only)
        yield from mining._count_bin(partitions, plan, labels, only, options, 1 << 40)

    selection = select(count_subset, labels.edge_count, options, 1)
    expected = rows_of(*select_patterns(corpus, options, 1))
    assert rows_of(counting.alphabet_of(labels), selection) == expected
    return expected


@settings(max_examples=200)
@given(
    corpora(),
    st.builds(
        Settings,
        min_count=st.integers(1, 4),
        margin=st.integers(0, 2),
        max_size=st.sampled_from([0, 1, 2, 3, 5]),
        ordered=st.booleans(),
        select=st.sampled_from(["paper", "core"]),
        min_size=st.just(1),
    ),
    st.sampled_from([1, 2, 3, 7, 40]),
)
def test_partitions_select_what_one_process_does(sentences, options, count):
    check_selection(corpus_of(sentences), options, count)


def test_long_numbers_travel():
    wide = "(top" + "".join(f"(w{at})" for at in range(300)) + ")"
    pairs = [f"(x{at}(y{at}))" for at in range(9000)]
    corpus = corpus_from(wide, "(top(w1))", *pairs, *pairs)
    assert len(check_selection(corpus, Settings(min_count=2), 5)) == 9001
