"""What an index keeps for a dictionary, and what is mined for one word, against the whole."""

from unittest.mock import Mock

import pytest

from colloc_fast import Dictionary, Settings, read_corpus, sketch
from colloc_fast.corpus import slicing, write_index
from colloc_fast.dictionary import compilation, inventory, storing
from colloc_fast.wording import excerpts
from tests.cli.running import colloc
from tests.report.corpora import EXAMPLE, corpus_of


def indexed(corpus, folder):
    write_index(corpus, folder / "own.colloc")
    return read_corpus(folder / "own.colloc", keep_text=True)


@pytest.fixture(params=["ja_gsd-ud-dev.conllu", "en_ewt.conllu", "de_gsd-ud-dev.conllu"])
def corpus(shared, request):
    return read_corpus(shared / "data/formats" / request.param, keep_text=True).slice(0, 1200)


def test_an_index_made_in_pieces_gives_the_same_and_mines_nothing(corpus, tmp_path, monkeypatch):
    whole = Dictionary(corpus)
    entries = [entry.to_json() for entry in whole.headwords()]
    words = [entry.word for entry in whole.headwords()][:40:16]
    typed = [*words, *(row.text for row in whole.entries()[:2])]
    monkeypatch.setattr(slicing, "SLICE_NODES", corpus.node_count // 3)
    monkeypatch.setattr(excerpts, "MOST_NODES", corpus.node_count // 2)
    monkeypatch.setattr(excerpts, "BATCH_USES", 1000)
    index = indexed(corpus, tmp_path)
    monkeypatch.delattr(inventory, "prune")
    stored = Dictionary(index)
    assert [entry.to_json() for entry in stored.headwords()] == entries != []
    assert repr(list(stored.lookup(*typed))) == repr(list(whole.lookup(*typed)))
    assert [sketch(index, word) for word in words] == [sketch(corpus, word) for word in words]


def test_a_word_that_is_mined_apart_has_the_same_entry(corpus, tmp_path, monkeypatch):
    whole = Dictionary(corpus, Settings(min_count=3))
    monkeypatch.setattr(slicing, "SLICE_NODES", corpus.node_count // 3)
    corpus = indexed(corpus, tmp_path)
    words = [row.headword for row in whole.entries() if row.collocation]
    for word in ["も", "of", "zu", *words[:: len(words) // 2]]:
        apart = Dictionary(corpus, Settings(min_count=3))
        assert apart.entry(word).to_json() == whole.entry(word).to_json()


def test_a_template_spoils_no_other_word(tmp_path):
    sentence = " ".join(f"w{at}|{1 if at else 0}" for at in range(40))
    copies = [f"{sentence} v{number}|1".replace(f"w{number + 1}|", "z|") for number in range(30)]
    others = [f"take|0 care|1 x{number}|1" for number in range(12)]
    with pytest.warns(RuntimeWarning, match="follow a template"):
        dictionary = Dictionary(indexed(corpus_of(tmp_path, [*copies, *others]), tmp_path))
    for _ in range(compilation.MINED_APART + 2):
        for word in "take", "care":
            assert [row.text for row in dictionary.entry(word).rows()] == ["take care"]


def test_a_large_index_says_what_it_keeps(tmp_path, capsys, monkeypatch):
    corpus = read_corpus(EXAMPLE, keep_text=True)
    monkeypatch.setattr(storing, "NODES_PER_USE", corpus.node_count // 12)
    dictionary = Dictionary(index := indexed(corpus, tmp_path))
    assert "rows with 12 uses or more" in dictionary.remark
    assert dictionary.remark in " ".join(capsys.readouterr().err.split())
    assert min(row.uses for row in dictionary.entries()) == 12
    assert not (lower := Dictionary(index, Settings(min_count=10))).remark
    assert repr(list(lower.entries())) == repr(list(Dictionary(corpus).entries()))
    assert "rows with 12 uses" in " ".join(
        colloc("show", "示す", index_path := tmp_path / "own.colloc").stderr.split()
    )
    assert "large" not in colloc("show", "示す", index_path, "--min-count", 10).stderr


def test_a_look_up_is_the_same_in_an_index_as_in_its_source(tmp_path):
    corpus = read_corpus(EXAMPLE)
    stored = Dictionary(indexed(corpus, tmp_path))
    for word in "の", "は", "結果", "示す", "必要がある", "\N{SOFT HYPHEN}":
        assert repr(Dictionary(corpus).lookup(word).rows()) == repr(stored.lookup(word).rows())


def test_a_search_that_failed_is_made_again(monkeypatch):
    corpus = read_corpus(EXAMPLE, keep_text=True)
    dictionary = Dictionary(corpus, jobs=2)
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(compilation, "find_formulas", Mock(side_effect=MemoryError))
        dictionary.entry("示す")
    assert dictionary.entry("示す").to_json() == Dictionary(corpus).entry("示す").to_json()
