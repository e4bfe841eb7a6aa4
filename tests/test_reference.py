"""Real corpora against the results of an independent implementation."""

import pytest

from colloc_fast import Settings, frequent_patterns, mine, read_corpus
from tests.mining.trees import parse, unordered

JOURNAL, WAC, EWT = "large/ja-journal.conllu.xz", "formats/wac.knp.xz", "formats/en_ewt.conllu"
SIZES = {
    JOURNAL: (110_842, 2_115_548, 2_004_690),
    WAC: (15_881, 127_100, 111_204),
    EWT: (4_033, 44_070, 40_037),
}


@pytest.mark.parametrize(
    ("name", "options", "frequent", "expected"),
    [
        (JOURNAL, {}, 52_763, "ja-journal.min10.tsv"),
        (WAC, {}, 1_893, "wac.min10.tsv"),
        (EWT, {"min_count": 5}, 1_815, "en_ewt.min5.tsv"),
        (EWT, {"min_count": 3, "max_size": 3}, 4_058, "folded/en_ewt.min3.max3.tsv"),
        (EWT, {"min_count": 3, "ordered": True}, 6_460, "folded/en_ewt.min3.ordered.tsv"),
    ],
)
def test_reference_results(shared, name, options, frequent, expected):
    corpus = read_corpus(shared / "data" / name)
    assert (corpus.sentence_count, corpus.node_count, corpus.edge_count) == SIZES[name]
    assert sum(1 for _ in frequent_patterns(corpus, Settings(min_size=1, **options))) == frequent

    def tree(pattern):
        return parse(pattern) if options.get("ordered") else unordered(parse(pattern))

    found = {tree(row.pattern): row for row in mine(corpus, Settings(**options))}
    lines = (shared / "expected" / expected).read_text(encoding="utf-8").split("\n")[1:-1]
    assert len(found) == len(lines)
    for text, count, assoc, size, pattern in (line.split("\t") for line in lines):
        row = found[tree(pattern)]
        assert (row.text, row.count, row.size) == (text, int(count), int(size))
        assert row.assoc == pytest.approx(float(assoc), abs=1e-6)
