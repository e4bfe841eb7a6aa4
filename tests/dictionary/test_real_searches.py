"""Searches of the reference corpora, whose answers a linguist would expect."""

import pytest

from colloc_fast import contrast, find, keyness, mine, read_corpus, sketch


@pytest.fixture(scope="module")
def journal(shared):
    return read_corpus(shared / "data/large/ja-journal.conllu.xz", keep_text=True)


def collocates(corpus, word, relation):
    return [row.collocate for row in sketch(corpus, word, top=50).relations()[relation]]


def test_japanese(journal):
    assert find(journal, "だけでなく").sentence_count == 486
    assert {"結果", "例", "方法", "妥当性"} <= set(collocates(journal, "示す", "～を"))
    prefers = {row[:2]: row.prefers for row in contrast(journal, "述べる", "示す")}
    assert (prefers["particle", "について"], prefers["particle", "を"]) == ("述べる", "示す")


def test_mined_patterns_find_their_uses(journal):
    for row in mine(journal)[::100]:
        assert len(find(journal, row.pattern, label="form")) == row.uses, row


def test_keyness_counts_what_find_finds(journal, shared):
    reference = read_corpus(shared / "data/formats/ja_gsd-ud-dev.conllu", keep_text=True)
    rows = keyness(journal, reference)
    assert sum(row.reference_uses > 0 for row in rows) > 20
    for row in rows[:100] + rows[-100:]:
        assert len(find(reference, row.query)) == row.reference_uses, row


def test_universal_dependencies(shared):
    corpus = read_corpus(shared / "data/formats/en_ewt.conllu", keep_text=True)
    assert find(corpus, "take care of") and find(corpus, "look for")
    assert "up" in collocates(corpus, "set", "particle")
    assert "for" in collocates(corpus, "look", "preposition")


def test_spacy(shared):
    corpus = read_corpus(shared / "data/english-parsed/openstax.conllu.xz", keep_text=True)
    assert collocates(corpus, "play", "object")[0] == "role"
    assert collocates(corpus, "depend", "preposition")[0] == "on"
    assert collocates(corpus, "carry", "particle")[0] == "out"
