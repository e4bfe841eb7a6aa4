import pytest

from colloc_fast import find
from colloc_fast.corpus.columns import Strings
from colloc_fast.search.figures import folded_ids, ids_with_figure
from tests.report.corpora import corpus_of

WORDS = {
    "表3": "表⟨NUM⟩",
    "表１２": "表⟨NUM⟩",
    "2.1節": "⟨NUM⟩節",
    "1,000": "⟨NUM⟩",
    "3月5日": "⟨NUM⟩月⟨NUM⟩日",
    "co2": "co2",
    "3d": "3d",
    "一歩": "一歩",
    "表": "表",
}


@pytest.mark.parametrize("word", [word for word in WORDS if word != WORDS[word]])
def test_a_folded_word_names_all_that_become_it(word):
    values = Strings.of(WORDS)
    ids, folded = folded_ids(values)
    assert folded.take(ids).tolist() == list(WORDS.values())
    same = [own for own in WORDS if WORDS[own] == WORDS[word]]
    assert values.take(ids_with_figure(values, WORDS[word])).tolist() == same


def test_a_query_finds_any_figure(tmp_path):
    corpus = corpus_of(tmp_path, [f"Table|0 {name}|1" for name in ("1", "2.5", "two", "b2")])
    assert [line.match for line in find(corpus, "(table(⟨NUM⟩))")] == ["Table 1", "Table 2.5"]
