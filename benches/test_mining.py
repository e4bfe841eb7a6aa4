"""The mining kernels on the large corpus, on one thread: `pytest benches/test_mining.py`."""

import pytest

from benches import corpora
from colloc_fast import Settings, mine, read_corpus
from colloc_fast.collocations.frequent import pattern_blocks
from colloc_fast.mining._pmi import Scorer
from colloc_fast.mining._table import CountTable
from colloc_fast.mining.forest import prune
from colloc_fast.mining.selection import count_patterns

both_miners = pytest.mark.parametrize("ordered", [False, True], ids=["unot", "freqt"])


@pytest.fixture(scope="module")
def corpus():
    return read_corpus(corpora.plain_conllu(), columns=[])


@both_miners
def test_patterns(benchmark, corpus, ordered):
    settings = Settings(min_size=1, max_size=0, ordered=ordered)

    def count():
        blocks = pattern_blocks(corpus, settings, wildcard=False, jobs=1, progress=False)
        return sum(rows for _, rows in blocks)

    assert benchmark(count) > 50_000


@both_miners
def test_collocations(benchmark, corpus, ordered):
    assert benchmark(mine, corpus, Settings(ordered=ordered), jobs=1)


def test_pmi(benchmark, corpus):
    _, forest = prune(corpus, Settings(), 1)
    table = CountTable(corpus.edge_count, ordered=False)
    for block in count_patterns(forest, None, Settings(), 1):
        table.add(block)
    ids = table.closed(2)
    counts, _ = benchmark(Scorer(table).score, ids)
    assert counts.min() >= 10
