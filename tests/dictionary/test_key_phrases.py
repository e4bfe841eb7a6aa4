import random
from math import log, log2

import pytest

from colloc_fast import CollocError, Settings, find, keyness, keyness_by, read_corpus
from tests.cli.running import EXAMPLE
from tests.search.corpora import clause, conllu, corpus_from
from tests.search.test_against_twin import random_corpus


def documents(*contents):
    return conllu(*(line for at, c in enumerate(contents) for line in (f"# newdoc id = d{at}", *c)))


@pytest.fixture
def papers(tmp_path):
    common = [clause("結果", "を", "示し=示す")] * 6 + [clause("例", "に", "戻っ=戻る")] * 5
    jargon = [clause("木", "が", "育っ=育つ")] * 10
    others = [clause(f"物{n}", "をにが"[n % 3], f"し{n}=す{n}") for n in range(30)]
    return corpus_from(tmp_path, documents(common + jargon, common + others))


@pytest.fixture
def novels(tmp_path):
    return corpus_from(tmp_path, documents([clause("例", "に", "戻っ=戻る")] * 3), "novels.conllu")


def test_scores_count_below_the_threshold(papers, novels):
    typical, shared = keyness(papers, novels)
    assert typical[:3] == ("結果を示した", 12, 0)
    assert typical.log_ratio == pytest.approx(log2((12 / 186) / (0.5 / 9)))
    assert shared[:3] == ("例に戻った", 10, 3)
    expected = 2 * (10 * log(10 / (13 * 186 / 195)) + 3 * log(3 / (13 * 9 / 195)))
    assert shared.log_likelihood == pytest.approx(-expected)


def test_jargon_comes_back_on_request(papers, novels):
    assert "木が育った" in [row.text for row in keyness(papers, novels, Settings(min_docs=1))]


def test_the_reference_must_be_comparable(papers, tmp_path):
    with pytest.raises(CollocError, match="same way"):
        keyness(papers, corpus_from(tmp_path, "(a(b))\n", "other.trees"))


def test_a_slot_on_one_side_is_opened_on_the_other(papers, tmp_path):
    shares = [f"{n}/NUM/2/nummod percent/NOUN/0/root" for n in range(10)]
    others = [f"a{n}/ADJ/2/amod b{n}/NOUN/0/root" for n in range(30)]
    plain = corpus_from(tmp_path, documents(shares, shares + others), "shares.conllu")
    opened = plain.relabelled(open="NUM")
    for pair in (opened, plain), (plain, opened):
        assert [row[:3] for row in keyness(*pair)] == [("⟨NUM⟩ percent", 20, 20)]
    with pytest.raises(CollocError, match="only one of the two corpora has its words in classes"):
        keyness(papers.relabelled(classes={"例": "事例"}), papers)


def test_another_parser_s_lemmas_give_no_false_zero(papers, tmp_path):
    theirs = [clause("結果", "を", "示し=シメス"), clause("例", "に", "戻っ=モドル")] * 6
    papers = papers.labelled("lemma")
    with pytest.raises(CollocError, match="parsed differently"):
        keyness(papers, corpus_from(tmp_path, documents(theirs), "other.conllu"))
    rows = keyness(papers, corpus_from(tmp_path, documents(theirs[::2]), "other.conllu"))
    assert [row.text for row in rows] == ["例に戻った"]


@pytest.mark.parametrize("ordered", [False, True])
def test_every_number_is_a_concordance(tmp_path, ordered):
    corpus, reference = (random_corpus(tmp_path, random.Random(seed))[1] for seed in (1, 2))
    settings = Settings(min_count=2, margin=0, select="paper", ordered=ordered)
    rows = keyness(corpus.labelled("lemma"), reference, settings)
    assert len(rows) > 10
    for row in rows:
        counts = (len(find(one, row.query, ordered=ordered)) for one in (corpus, reference))
        assert (row.uses, row.reference_uses) == tuple(counts)


def test_words_are_counted_as_phrases_are(papers, novels):
    rows = keyness(papers, novels, words=True)
    assert ("結果", 12, 0) in [row[:3] for row in rows] and "木" not in [row.text for row in rows]
    for row in rows:
        assert row[1:3] == tuple(len(find(one, row.query)) for one in (papers, novels))
    assert keyness(papers, novels, Settings(max_size=1)) == rows
    verbs = keyness(papers, novels, Settings(shape="VERB"), words=True)
    assert [row.text for row in verbs] == ["示した", "戻った"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (Settings(min_count=2), False),
        (Settings(min_count=2, select="paper", ordered=True), False),
        (Settings(min_count=3), True),
    ],
)
def test_by_is_one_run_for_each_value(tmp_path, settings, words):
    corpus, table = read_corpus(EXAMPLE, label="lemma"), tmp_path / "authors.csv"
    lines = (f"{name},{'abc'[at % 4 :][:1]}\n" for at, name in enumerate(corpus.document_names))
    table.write_text("document,author\n" + "".join(lines))
    corpus = corpus.with_metadata(table)
    expected = [
        (*row, value)
        for value in "abc"
        for row in keyness(*corpus.split(f"author={value}"), settings, words=words)
    ]
    assert keyness_by(corpus, "author", settings, words=words) == expected and len(expected) > 20
    with pytest.raises(CollocError, match="file makes 1 group"):
        keyness_by(corpus, "file")


@pytest.mark.parametrize("words", [False, True])
def test_a_reference_without_its_text_is_not_compared_unchecked(papers, novels, words):
    with pytest.raises(CollocError, match="read it without `columns`"):
        keyness(papers, novels.only(["rel"]), words=words)
