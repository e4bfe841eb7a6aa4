"""Reading each format, on all cores: `pytest benches/test_reading.py`.

The files differ in size, so compare the `MB/s` and `ns/node` that each test prints with `-s`.
"""

from functools import partial

import pytest

from benches import corpora
from colloc_fast.corpus import read_corpus, write_index


def index():
    path = corpora.CACHE / "large.colloc"
    write_index(read_corpus(corpora.plain_conllu(), keep_text=True), path)
    return [path]


INPUTS = {
    "conllu": corpora.plain_conllu,
    "conllu-xz": lambda: sorted((corpora.DATA / "large").glob("*.xz")),
    "conllu-words": partial(corpora.repeated_sample, "en_ewt.conllu"),
    "cabocha-ipadic": partial(corpora.repeated_sample, "ai.ja.ipadic.cabocha"),
    "cabocha-unidic": partial(corpora.repeated_sample, "ud_gsd_dev.cabocha"),
    "knp": partial(corpora.repeated_sample, "wac.knp.xz"),
    "trees": lambda: [corpora.large_trees()],
    "generated-1": lambda: [corpora.generated_trees(1)],
    "generated-10": lambda: [corpora.generated_trees(10)],
    "index": index,
}


def measure(benchmark, paths, **options):
    corpus = benchmark.pedantic(read_corpus, (paths,), {"columns": [], **options}, rounds=5)
    if benchmark.stats:
        seconds = benchmark.stats["median"]
        benchmark.extra_info["MB/s"] = round(sum(p.stat().st_size for p in paths) / seconds / 1e6)
        benchmark.extra_info["ns/node"] = round(seconds / corpus.node_count * 1e9)
        print(benchmark.name, benchmark.extra_info)
    return corpus


@pytest.mark.parametrize("name", INPUTS)
def test_reading(benchmark, name):
    assert measure(benchmark, INPUTS[name]()).node_count > 500_000


def test_reading_with_text(benchmark):
    corpus = measure(benchmark, corpora.plain_conllu(), columns=None)
    assert len(corpus.strings("text")) == corpus.sentence_count
