from collections import defaultdict
from random import Random

import pytest

from colloc_fast import CollocError, count, dispersion, find, read_corpus
from colloc_fast.search.concordance import TreeNode
from colloc_fast.search.picking import SLOTS, WORDS, picked_query
from tests.cli.running import EXAMPLE


@pytest.fixture(scope="module")
def papers():
    return read_corpus(EXAMPLE, keep_text=True)


@pytest.mark.parametrize("query", ["こと", "必要がある", "(*)", "ぬるぽ"])
def test_dispersion_agrees_with_a_walk_through_shuffled_sentences(papers, query):
    corpus = papers.select(Random(0).sample(range(papers.sentence_count), 200))
    sizes, before = defaultdict(int), []
    for at, document in enumerate(corpus.documents):
        before.append(sizes[document])
        sizes[document] += int(corpus.sentence_start[at + 1] - corpus.sentence_start[at])
    parts = defaultdict(set)
    for line in find(corpus, query):
        parts[line.document].add(10 * before[line.sentence_number] // sizes[line.document_number])
    rows = dispersion(find(corpus, query), 10)
    assert {row.document: row.parts for row in rows} == {d: sorted(p) for d, p in parts.items()}
    counts = [row for row in count(corpus, query, by="document") if row.uses]
    assert [row[:3] for row in rows] == [
        (row.text, row.uses, pytest.approx(row.per_million)) for row in counts
    ]


def test_a_picked_query_finds_its_own_sentence(papers):
    lines, random = find(papers, "(rel=root)"), Random(0)
    for at in range(0, len(lines), 3):
        tree = lines.tree(at)
        chosen = random.sample(range(len(tree)), min(3, len(tree)))
        query = picked_query(tree, {node: random.choice(WORDS + SLOTS) for node in chosen})
        assert lines.uses[at, 0] in find(papers, query).uses[:, 0], query


def test_picked_nodes_are_joined_and_escaped():
    heads = {"a(": -1, "b": 0, "*": 1, "d": 1, "e": -1}
    tree = [TreeNode(word, word, word, "X", "dep", head, False) for word, head in heads.items()]
    assert picked_query(tree, {2: "lemma", 3: "rel"}) == r"(*(lemma=\*)(?&rel=dep))"
    assert picked_query(tree, {0: "form", 1: "any"}) == r"(form=a\((?))"
    with pytest.raises(CollocError, match="not linked"):
        picked_query(tree, {0: "form", 4: "form"})
