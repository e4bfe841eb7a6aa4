# ruff: noqa: E501
"""Each kind of row that a lexicographer would have to rewrite or delete."""

from pathlib import Path

import pytest

from colloc_fast import Dictionary, contrast, find, mine, read_corpus, sketch
from colloc_fast.languages.japanese_grammar import cited_form
from tests.dictionary.dictionaries import FEW, tagged, texts
from tests.dictionary.test_entries import check_numbers

JAPANESE = "|x{0}/NOUN/2/dep |y{0}/NOUN/0/root"
MADE_OF = "made=make/VERB:VBN/0/root of/ADP/1/prep n{}/NOUN/2/pobj"
MADE_UP = "made=make/VERB:VBN/0/root up/ADP/1/prt of/ADP/1/prep cells=cell/NOUN/3/pobj"
CELLS_MAKE = "cells=cell/NOUN/2/nsubj make/VERB/0/root"
CELLS_DO_NOT = "cells=cell/NOUN/4/nsubj do/AUX/4/aux not/PART/4/neg make/VERB/0/root"
HIGH = "|{}/NOUN:名詞/3/nsubj の/ADP:助詞/1/case |高い/ADJ:形容詞/4/acl |語/NOUN:名詞/0/root"
BEAR = "|手/NOUN:名詞/3/obl に/ADP:助詞/1/case |負え=負える/VERB:動詞/0/root {}/AUX:助動詞/3/aux"


def each(sentence, fillers="abc"):
    return list(map(sentence.format, fillers))


def dictionary_of(folder, sentences):
    return tagged(folder, sentences, *[JAPANESE] * ("|" in sentences[0]))


@pytest.mark.parametrize(
    ("sentences", "word", "collocate", "heading"),
    [
        (each("stronger=strong/ADJ/0/root than/ADP/1/prep {}/NOUN/2/pobj"), "strong", "than", "stronger than"),
        (each(MADE_OF), "make", "of", "made of"),
        (each("depends=depend/VERB:VBZ/0/root on/ADP/1/prep {}/NOUN/2/pobj"), "depend", "on", "depend on"),
        ([CELLS_DO_NOT] * 2 + ["cells=cell/NOUN/3/nsubj also/ADV/3/advmod make/VERB/0/root"] * 2 + [CELLS_MAKE], "make", "cell", "cells make"),
        ([CELLS_DO_NOT] * 3 + [CELLS_MAKE], "make", "cell", "cells do not make"),
        (["at/ADP/2/advmod least/ADV/3/advmod two/NUM/0/root"] * 3, "two", "least", "at least two"),
        (each("{}/ADJ/3/amod~ -/PUNCT/3/punct~ term/NOUN/4/compound goal/NOUN/0/root", ["long", "long", "short"]), "goal", "term", "long-term goal"),
        (each("freut=freuen/VERB:VVFIN/0/root sich/PRON:PRF/1/obj auf/ADP/4/case {}/NOUN/1/obl"), "freuen", "auf", "sich freuen auf"),
        (["发挥/VERB/0/root~ 作用/NOUN/1/obj~"] * 3, "发挥", "作用", "发挥作用"),
        (each("来自/VERB/0/root~ 于/ADP/3/case~ {}/NOUN/1/obl~"), "来自", "于", "来自于"),
        (each(BEAR, ["ない", "ぬ", "ない"]), "手", "負える", "手に負えない"),
        (each(HIGH, ["頻度"] * 3), "語", "高い", "頻度の高い語"),
        (each(HIGH), "語", "高い", "～の高い語"),
        (["|影響/NOUN/4/nsubj が/ADP:助詞/1/case |大きく=大きい/ADJ/4/advcl |なる/VERB/0/root"] * 3, "影響", "なる", "影響が大きくなる"),
        (["|間/NOUN/3/nsubj の/ADP:助詞/1/case |抜け=抜ける/VERB:動詞/0/root た/AUX:助動詞/3/aux"] * 3, "間", "抜ける", "間の抜けた"),
    ],
)  # fmt: skip
def test_a_heading_says_what_most_uses_say(tmp_path, sentences, word, collocate, heading):
    rows = sketch(dictionary_of(tmp_path, sentences).corpus, word)
    assert [row.text for row in rows if row.collocate == collocate] == [heading]


@pytest.mark.parametrize(
    ("form", "lemma", "cited"),
    [
        ("ございました", "ござる", "ございます"),
        ("お聞きします", "お聞く", "お聞きする"),
        ("お聞かせください", "お聞く", "お聞かせください"),
        ("行なわれた", "行う", "行なわれる"),
        ("向上させた", "向上する", "向上させる"),
        ("生まれた", "生まれる", "生まれる"),
        ("飲めます", "飲む", "飲める"),
        ("示さなければならない", "示す", "示す"),
        ("お出かけされました", "お出かけする", "お出かけされる"),
        ("少なかった", "少ない", "少ない"),
    ],
)
def test_a_japanese_verb_keeps_what_its_phrase_needs(form, lemma, cited):
    assert cited_form(form, lemma, inflects=True) == cited


def test_a_contraction_is_written_as_it_stands(shared):
    names = "de_gsd-ud-dev.conllu", "de_gsd-ud-test.conllu"
    corpus = read_corpus([shared / "data/formats" / name for name in names])
    rows = [*sketch(corpus, "Samstag", min_count=1), *sketch(corpus, "Sonntag")]
    assert "am Sonntag sagen" in texts(rows)
    assert not [text for text in texts(rows) if "an dem" in text]


def test_mine_puts_no_spaces_in_chinese(tmp_path):
    assert texts(
        mine(tagged(tmp_path, ["发挥/VERB/0/root~ 作用/NOUN/1/obj~"] * 3).corpus, FEW)
    ) == ["发挥作用"]


@pytest.mark.parametrize(
    ("sentences", "word", "headings"),
    [
        (["living=live/VERB/2/amod things/NOUN/0/root"] * 4 + ["living/NOUN/2/compound things/NOUN/0/root"] * 3, "things", ["living things"]),
        (["the/DET/3/det wide/ADJ/3/amod range/NOUN/0/root"] * 3, "range", ["wide range"]),
        (["we/PRON/2/nsubj take/VERB/0/root steps/NOUN/2/obj"] * 3, "steps", ["take steps"]),
        (each("|強い/ADJ/2/acl |影響/NOUN/4/nsubj が/ADP:助詞/2/case |{}/VERB/0/root"), "強い", ["強い影響"]),
    ],
)  # fmt: skip
def test_a_collocation_is_listed_once(tmp_path, sentences, word, headings):
    assert texts(dictionary_of(tmp_path, sentences).entry(word).rows()) == headings


@pytest.mark.parametrize("name", ["en_ewt.conllu", "de_gsd-ud-test.conllu", "ja_gsd-ud-dev.conllu"])
def test_no_heading_stands_twice_and_no_child_outnumbers_its_parent(shared, name):
    dictionary = Dictionary(read_corpus(shared / "data/formats" / name), FEW, examples=0)
    assert len(set(texts(dictionary.entries()))) == len(dictionary.entries()) > 20
    for relations in dictionary._made.whole.values():
        pairs = [pair for rows in relations.values() for pair in rows]
        listed = [row.text for pair in pairs for row in (pair, *pair.longer)]
        assert len(set(listed)) == len(listed)
        assert all(row.uses <= pair.uses for pair in pairs for row in pair.longer)


def test_make_sure_is_a_complement(tmp_path):
    dictionary = tagged(tmp_path, ["make/VERB/0/root sure/ADJ/1/ccomp"] * 3)
    assert texts(dictionary.entry("make").relations["complement"]) == ["make sure"]


def test_a_phrasal_verb_is_a_word_of_its_own(tmp_path):
    dictionary = tagged(tmp_path, [*each(MADE_OF), *[MADE_UP] * 4])
    corpus = dictionary.corpus
    for word, heading, uses in [("make", "made of", 3), ("made up", "made up of", 4)]:
        for rows in (sketch(corpus, word), dictionary.entry(word).rows()):
            (row,) = (row for row in rows if row.relation == "preposition")
            assert (row.text, row.uses, len(find(corpus, row.query))) == (heading, uses, uses)
    assert dictionary.entry("made up")[:2] == ("make up", 4)
    assert "make up" in dictionary.entry("make").see_also
    for row in contrast(corpus, "make", "make up"):
        assert (len(find(corpus, row.query)), len(find(corpus, row.versus_query))) == (
            row.uses,
            row.versus_uses,
        )


def test_a_separable_verb_has_its_joined_and_its_separated_uses(tmp_path):
    apart = "findet=finden/VERB:VVFIN/0/root oft/ADV/1/advmod statt/ADP:PTKVZ/1/compound:prt"
    corpus = tagged(
        tmp_path, [apart] * 2 + ["oft/ADV/2/advmod stattfinden/VERB:VVINF/0/root"]
    ).corpus
    (row,) = sketch(corpus, "stattfinden")
    assert (row.text, row.uses, len(find(corpus, row.query))) == ("oft stattfinden", 3, 3)


@pytest.mark.parametrize(
    ("sentences", "phrase", "heading"),
    [
        (["high/ADJ/3/amod blood/NOUN/3/compound pressure/NOUN/0/root"] * 3 + ["high/ADJ/2/amod pressure/NOUN/0/root"] * 2, "blood pressure", "high blood pressure"),
        (["|目/NOUN/3/nmod の/ADP:助詞/1/case |前/NOUN/5/obl に/ADP:助詞/3/case |置く/VERB/0/root"] * 3, "目の前", "目の前に置く"),
    ],
)  # fmt: skip
def test_a_phrase_with_one_head_has_a_sketch_and_an_entry(tmp_path, sentences, phrase, heading):
    dictionary = dictionary_of(tmp_path, sentences)
    entry, rows = dictionary.entry(phrase), sketch(dictionary.corpus, phrase)
    assert (
        [(row.text, row.uses) for row in rows]
        == [row[:2] for row in entry.rows()]
        == [(heading, 3)]
    )
    assert entry.uses == rows.headword.uses == len(find(dictionary.corpus, entry.query)) == 3
    check_numbers(dictionary, entry.rows())


def test_fixed_phrases_are_found_however_they_are_parsed(tmp_path):
    links = [
        "as/ADV/4/advmod well/ADV/4/advmod as/ADP/1/cc",
        "as/ADV/1/cc well/ADV/2/fixed as/ADP/2/fixed",
    ]
    sentences = [f"a{n}/NOUN/0/root {links[n % 2]} b{n}/NOUN/1/conj" for n in range(4)]
    dictionary = tagged(tmp_path, sentences)
    (row,) = dictionary.entry("well").relations["grammar"]
    assert row[:2] == dictionary.lookup("as well as")[0][:2] == ("as well as", 4)
    check_numbers(dictionary, [row])


@pytest.mark.parametrize("typed", ["make a decision", "made decisions about"])
def test_a_phrase_with_no_row_finds_those_that_it_holds(tmp_path, typed):
    sentences = [
        f"{verb}=make/VERB/0/root decisions=decision/NOUN/1/obj"
        for verb in ("make", "made", "make")
    ]
    assert texts(tagged(tmp_path, sentences).lookup(typed)) == ["make decisions"]


def test_a_row_keeps_its_query_as_documents_are_added(tmp_path):
    first = ["cats/NOUN/0/root and/CCONJ/3/cc dogs/NOUN/1/conj"] * 3
    first += ["b/NOUN/2/dep a/NOUN/0/root c/NOUN/2/dep"] * 3
    added = ["dogs/NOUN/0/root and/CCONJ/1/cc cats/NOUN/1/conj", *["c/NOUN/0/root"] * 9]
    before, after = (
        {row.query for row in tagged(tmp_path, own).entries()} for own in (first, first + added)
    )
    assert len(before) > 1
    assert before <= after


def test_the_rows_that_release_0_2_0_stored_are_made_again(tmp_path):
    """Its index is of these sentences, and has "make of" with 22 uses."""
    fresh = tagged(tmp_path, [*each(MADE_OF, "abcdefghijkl"), *[MADE_UP] * 10]).corpus
    old = read_corpus(Path(__file__).parent / "release-0.2.0.colloc")
    for word in ("make", "make up", "cell"):
        assert sketch(old, word) == sketch(fresh, word) != []
        rows = [[row[:2] for row in Dictionary(own).entry(word).rows()] for own in (old, fresh)]
        assert rows[0] == rows[1] != []
    assert ("made of", 12) in [(row.text, row.uses) for row in sketch(old, "make")]


def test_a_bracket_closes_where_the_text_closes_it(tmp_path):
    (tmp_path / "text.txt").write_text("終助詞「よ」の機能を述べる。\n" * 12, "utf-8")
    rows = Dictionary(read_corpus(tmp_path / "text.txt")).lookup("機能")
    assert {"終助詞「よ」の機能", "終助詞「よ」の機能を述べる"} <= {row.text for row in rows}
