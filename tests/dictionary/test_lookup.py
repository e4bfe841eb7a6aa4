"""Finding a word or phrase in a dictionary, and what a miss says."""

import re
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast import Dictionary, Settings, find, read_corpus
from colloc_fast.dictionary.lookup import SPELLING_RULES, key
from colloc_fast.languages.japanese import compound_parts, dictionary_forms
from tests.dictionary.dictionaries import FEW, texts
from tests.report.corpora import EXAMPLE, corpus_of


@pytest.mark.parametrize(
    ("word", "forms", "others"),
    [
        ("示す", "示す 示すように 示した 示されている", "提示する 示唆する 示"),
        ("見る", "見た 見られる", "見える 見つける 意見"),
        ("ある", "あり あった", "である あと あたり"),
        ("提案する", "提案した 提案されている 提案し", "提案手法"),
        ("高い", "高く 高かった", "高める 最高"),
    ],
)
def test_without_lemmas_forms_are_told_by_their_endings(word, forms, others):
    found = [form for form in f"{forms} {others}".split() if word in dictionary_forms(form)]
    assert found == forms.split()


def test_the_parts_of_compounds():
    assert "解析" in compound_parts("形態素解析") & compound_parts("解析する")
    assert "BERT" in compound_parts("BERTモデル") - compound_parts("RoBERTaモデル")
    assert compound_parts("mistake") | compound_parts("示す") == set()


def test_keys():
    assert key("ＢＥＲＴ") == key("bert")
    assert key(unicodedata.normalize("NFD", "挙げる")) == key("挙げる")
    assert key("take") not in key("mistake")
    assert key("of") not in key("so far")
    assert key("c++") != key("c")


@given(
    st.lists(st.sampled_from([*"示すカー鿿ヿゟ゛ｶＡa1.,、( \u3099", " … ", "⟨NUM⟩"])).map("".join)
)
def test_a_key_is_what_the_pages_rules_make(text):
    expected = unicodedata.normalize("NFKC", f" {text} ").lower()
    for pattern, replacement in SPELLING_RULES:
        expected = re.sub(pattern, replacement, expected)
    assert key(text) == expected


def test_inflected_forms_find_their_lemma(tmp_path):
    sentences = ["Took|0|take steps|1|step"] + ["takes|0|take step|1|step"] * 3
    dictionary = Dictionary(corpus_of(tmp_path, sentences), FEW)
    assert [row.headword for row in dictionary.lookup("took", "STEPS")] == ["take", "step"]
    assert len(dictionary.lookup("took steps")) == 1


def test_a_phrase_is_found_in_an_inflection_that_the_corpus_lacks(shared):
    corpus = read_corpus(shared / "data/formats/en_ewt.conllu", keep_text=True)
    assert not find(corpus, "made sure")
    assert texts(Dictionary(corpus, FEW).lookup("made sure")) == ["make sure"]


@pytest.mark.parametrize("phrase", ["問題として…点が", "～として～点が", "点が問題として"])
@pytest.mark.parametrize("label", ["form", "lemma"])
def test_a_phrase_is_found_in_any_variant(papers, phrase, label):
    dictionary = Dictionary(papers.corpus, FEW, label=label)
    assert texts(dictionary.lookup(phrase))[0] == "問題として … 点が挙げられる"


@pytest.mark.parametrize("label", ["form", "lemma"])
@pytest.mark.parametrize("is_bare", [False, True])
def test_a_phrase_is_found_by_its_dictionary_form(label, is_bare):
    """A version 1 index has no more than the bare corpus."""
    corpus = read_corpus(EXAMPLE, label=label, keep_text=True, columns=[] if is_bare else None)
    corpus = replace(corpus, reading=corpus.reading._replace(left_out=frozenset()))
    rows = Dictionary(corpus, label=label).lookup("役割を果たす")
    assert "は … に重要な役割を果たしている" in [row.variants[0].text for row in rows]


@pytest.mark.parametrize("name", ["wac.knp.xz", "en_ewt.conllu"])
def test_every_row_is_found_by_its_text(shared, name):
    corpus = read_corpus(shared / "data/formats" / name, keep_text=True)
    dictionary = Dictionary(corpus, Settings(min_count=8), examples=0)
    rows = dictionary.entries()
    for row in [*rows[:: len(rows) // 25], *(row for row in rows if "⟨NUM⟩年まで" in row.text)]:
        found = dictionary.search(row.text).rows
        assert row.query in [own.query for own in found] or found[0].relation == "grammar"


def test_a_miss_has_the_real_count_and_reason(papers):
    assert "near matches: 挙げる" in papers.lookup("上げる").why_empty
    strict = Dictionary(papers.corpus, Settings(min_count=500))
    uses = len(find(papers.corpus, "必要がある"))
    assert strict.lookup("必要がある").why_empty == (
        f"必要がある has {uses} uses, fewer than min_count=500; "
        "`colloc find 必要がある CORPUS` lists them"
    )


def test_the_command_in_a_miss_is_safe_to_paste(tmp_path):
    reason = Dictionary(corpus_of(tmp_path, ["a;b|0"])).lookup("a;b").why_empty
    assert "`colloc find '(lemma=a;b)' CORPUS`" in reason.replace('"', "'")


def test_a_frequent_phrase_with_no_row_is_not_blamed_on_its_count(tmp_path):
    corpus = corpus_of(tmp_path, [f"of|3 the|3 n{number}|0" for number in range(5)])
    reason = Dictionary(corpus, FEW).lookup("of the").why_empty
    assert "has 5 uses" in reason
    assert "min_count" not in reason
