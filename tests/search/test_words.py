"""What a typed word means, and that every way in agrees on it."""

import base64
import json
import re
import unicodedata
import zlib
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from starlette.datastructures import QueryParams

from colloc_fast import (
    CollocError,
    Corpus,
    Dictionary,
    Settings,
    concatenate,
    count,
    find,
    read_corpus,
    sketch,
    write_index,
)
from colloc_fast.cli.count import count as count_command
from colloc_fast.cli.sketch import sketch as sketch_command
from colloc_fast.corpus import slicing
from colloc_fast.corpus.lemmas import printed_like
from colloc_fast.dictionary.lookup import key
from colloc_fast.search import word_counts
from colloc_fast.search.counting import alone_and_in_compounds
from colloc_fast.search.query import parse_query
from colloc_fast.search.words import meanings, meant, plain, two_words
from colloc_fast.server.asked import Asked
from colloc_fast.server.explorer import Explorer
from tests.cli.running import EXAMPLE

# A verb's form, dictionary form and standard, and its uses.
VERBS = [
    ("わかっ", "わかる", "分かる", 12),
    ("わかる", "わかる", "分かる", 3),
    ("分かる", "分かる", "分かる", 4),
    ("判ら", "判る", "分かる", 1),
    ("ござい", "ござる", "御座る", 11),
    ("でき", "できる", "出来る", 9),
    ("出来", "出来る", "出来る", 2),
    ("言える", "言える", "言う", 9),
    ("言っ", "言う", "言う", 2),
]
PRINTED = {"分かる": "わかる", "御座る": "ござる", "出来る": "できる", "言う": "言う"}
# A form, its lemma, and its uses.
ENGLISH = [("found", "find", 14), ("finds", "find", 2), ("found", "found", 1)]
ENGLISH += [("founded", "found", 10), ("rates", "rate", 11), ("rates", "rates", 1)]


def japanese(verbs):
    def row(number, form, lemma, tag, head, misc):
        return f"{number}\t{form}\t{lemma}\t_\t{tag}\t_\t{head}\tdep\t_\tBunsetuBILabel={misc}\n"

    start = row(1, "意味", "意味", "名詞", 3, "B") + row(2, "が", "が", "助詞-格助詞", 1, "I")
    return "".join(
        (start + row(3, form, lemma, "動詞", 0, "B" + f"|Norm={norm}" * (norm != lemma)) + "\n") * n
        for form, lemma, norm, n in verbs
    )


def english(words):
    thing = "2\tthings\tthing\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
    return "".join(f"1\t{f}\t{w}\tVERB\t_\t_\t0\troot\t_\t_\n{thing}" * n for f, w, n in words)


def saved(folder, text, name="corpus.conllu"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def cases(language):
    """The corpus, and for each way to type a word, its headword and that one's uses."""
    if language == "en":
        words = {"find": ["found", "finds", "find"], "found": ["founded"], "rate": ["rates"]}
        uses = {"find": 16, "found": 11, "rate": 11}
        wide = {code: code + 0xFEE0 for code in range(97, 123)}
        typed = {
            each: (word, uses[word])
            for word, forms in words.items()
            for form in forms
            for each in (form, form.upper(), form.translate(wide))
        }
        return english(ENGLISH), typed
    uses = Counter()
    for _, _, standard, number in VERBS:
        uses[standard] += number
    typed = {each: (PRINTED[verb[2]], uses[verb[2]]) for verb in VERBS for each in verb[:3]}
    return japanese(VERBS), typed


def page_words(dictionary, path):
    """What the offline page lists first for each key, with its uses."""
    dictionary.write_page(path)
    page = path.read_text("utf-8")
    contents, words = (
        json.loads(zlib.decompress(base64.b64decode(json.loads(packed[1]))))
        for name in ("contents", "words")
        if (packed := re.search(f'"{name}": ?("[^"]*")', page))
    )
    numbers = [words["numbers"][place] for place in words["places"]]
    listed = [
        *zip(np.repeat(words["keys"], words["sizes"]), numbers, strict=True),
        *words["others"],
    ]
    return {key: tuple(contents["entries"][at][:2]) for key, at in listed[::-1] if at is not None}


@pytest.mark.parametrize("is_indexed", [False, True])
@pytest.mark.parametrize("language", ["ja", "en"])
def test_commands_api_server_and_page_agree(tmp_path, language, is_indexed):
    text, typed = cases(language)
    path = saved(tmp_path, text)
    if is_indexed:
        write_index(read_corpus(path), path := tmp_path / "corpus.colloc")
    corpus = read_corpus(path)
    dictionary, explorer = Dictionary(corpus), Explorer(corpus, "")
    explorer.dictionary.warm()
    explorer._is_compiled = True
    page = page_words(dictionary, tmp_path / "page.html")
    for word, (lemma, uses) in typed.items():
        assert sketch(corpus, word).headword[:2] == dictionary.entry(word)[:2] == (lemma, uses)
        assert dictionary.search(word).words[0] == lemma
        assert page[key(word)] == (lemma, uses)
        route = explorer.search(Asked(QueryParams({"q": word}))).data
        entry = explorer.entry(Asked(QueryParams(route))).data
        assert (route["view"], entry["word"], entry["uses"]) == ("entry", lemma, uses)
        assert len(find(corpus, entry["query"])) == uses
        said = CliRunner().invoke(sketch_command, [word, str(path)]).stderr
        assert f"of {lemma} ({uses} uses)" in said
        listed = CliRunner().invoke(count_command, [word, str(path)]).stdout.splitlines()[1]
        lines = explorer.lines(Asked(QueryParams({"q": word}))).data
        assert int(listed.split("\t")[1]) == len(find(corpus, word)) == lines["uses"]


@pytest.mark.parametrize("name", ["en_ewt", "ja_gsd-ud-dev"])
def test_the_page_and_the_api_agree_on_a_treebank(shared, tmp_path, name):
    corpus = read_corpus(shared / "data" / "formats" / f"{name}.conllu").slice(0, 500)
    dictionary = Dictionary(corpus, Settings(min_count=3, max_size=2))
    page, checked = page_words(dictionary, tmp_path / "page.html"), 0
    headwords = set(page.values())
    for word in filter(str.isalpha, {*corpus.values("form"), *corpus.values("lemma")}):
        for lemma, _, uses in meanings(corpus, word)[:1]:
            if (lemma, uses) in headwords:
                assert page[key(word)] == (lemma, uses), word
                checked += 1
    assert checked > 80
    assert not {"為る", "利用為る", "迚も"} & set(corpus.values("lemma"))


def test_every_spelling_finds_the_same_lines(tmp_path):
    corpus = read_corpus(saved(tmp_path, japanese(VERBS)))
    for word in "わかる", "分かる", "判る":
        for query in word, f"意味が{word}", f"({word}(が))", f"(lemma={word})":
            assert len(find(corpus, query)) == 20


def test_slots_and_classes_keep_every_spelling(tmp_path):
    corpus = read_corpus(saved(tmp_path, japanese(VERBS)))
    uses = count(corpus, "わかる")[0].uses
    write_index(opened := corpus.relabelled(open="NUM", classes={"言う": "話す"}), tmp_path / "i")
    for view in (opened, read_corpus(tmp_path / "i")):
        assert [count(view, word)[0].uses for word in ("わかる", "分かる")] == [uses, uses]
    classed = corpus.relabelled(classes={"分かる": "⟨知る⟩"})
    assert count(classed, "(lemma=⟨知る⟩)")[0].uses == uses


def test_parts_that_spell_a_lemma_differently_are_joined_and_compared(tmp_path):
    kana, kanji = (
        read_corpus(saved(tmp_path, japanese(verbs), f"{at}.conllu"), label="lemma")
        for at, verbs in enumerate([VERBS[:1], [(*VERBS[2][:3], 30)]])
    )
    assert [(row.text, row.uses) for row in count(concatenate([kana, kanji]), "(?(が))")] == [
        ("分かる", 42)
    ]
    assert printed_like(kanji, kana).vocabulary.tolist() == kana.vocabulary.tolist()


@given(st.lists(st.text("aAａÉßİｱﾞア漢Ж\u0301ر\u0650학+①𝐀 ", min_size=1, max_size=3), min_size=1))
def test_a_word_is_every_form_that_is_plainly_the_same(words):
    words = list({unicodedata.normalize("NFC", word) for word in words})
    corpus = Corpus.from_arrays(words, [-1] * len(words), range(len(words) + 1), unit="bunsetsu")
    for word, ids in ((word, meant(corpus, "form", words)[word]) for word in words):
        assert set(ids) >= {at for at, other in enumerate(words) if plain(other) == plain(word)}


@pytest.mark.parametrize(
    ("name", "query", "uses"),
    [
        ("arabic-vowelled-lemmas", "رسالة", 3),
        ("korean-plus-lemmas", "학교", 3),
        ("negated-test-first", "[pos!=NOUN] care", 2),
    ],
)
def test_reported_queries(shared, name, query, uses):
    assert len(find(read_corpus(shared / "reported" / "queries" / f"{name}.conllu"), query)) == uses


def test_signs_may_be_wide():
    assert parse_query("（行う（を（？）））") == parse_query("(行う(を(？)))")
    assert str(parse_query("（行う（を（？）））")) == "(行う(を(?)))"
    assert parse_query("？を行う") == parse_query("?を行う")
    assert parse_query(str(literal := parse_query(r"\（か\？"))) == literal
    assert literal.parts == ("（か？",)


def test_two_words():
    assert two_words("示すvs述べる") == two_words("示す　ＶＳ　述べる") == ("示す", "述べる")
    assert two_words("big VS large") == two_words("big vs. large") == ("big", "large")
    assert two_words("revs up") is two_words("vs") is None


def test_an_unknown_word_is_named(tmp_path):
    corpus = read_corpus(saved(tmp_path, english(ENGLISH)))
    assert find(corpus, "found thingz").why_empty == "the corpus lacks “thingz”"
    assert find(read_corpus(EXAMPLE), "麒麟を示す").why_empty == "the corpus lacks “麒麟”"


def test_a_word_by_itself_and_in_compounds():
    corpus = read_corpus(EXAMPLE)
    alone, in_all = alone_and_in_compounds(corpus, "実験")
    assert sketch(corpus, "実験").headword.uses == alone < in_all == len(find(corpus, "実験"))


def test_all_words_at_once_have_the_uses_that_count_gives(monkeypatch):
    monkeypatch.setattr(slicing, "SLICE_NODES", 1000)
    corpus = read_corpus(EXAMPLE)
    words = [word for word in corpus.values("lemma").tolist()[::5] if word.isalnum()]
    words += ["だけで", "ないもの", "必要がある", "行うする"]
    assert word_counts.uses_in_all(corpus, words) == [len(find(corpus, word)) for word in words]


def test_an_empty_entry_states_its_own_count():
    corpus = read_corpus(EXAMPLE)
    dictionary = Dictionary(corpus, Settings(min_count=500))
    entry = dictionary.entry("実験")
    assert entry.uses < len(find(corpus, "実験"))
    for why_empty in entry.why_empty, dictionary.find("実験")[1].why_empty:
        assert f"実験 has {entry.uses} uses" in why_empty and "(lemma=実験)" in why_empty


def test_a_column_that_was_left_out_is_an_error(tmp_path):
    assert sum(row.uses for row in count(read_corpus(EXAMPLE), "(行う(を(?)))")) == 16
    bare = read_corpus(EXAMPLE, columns=[])
    write_index(bare, tmp_path / "bare.colloc")
    for corpus in (
        bare,
        bare.slice(0, 9),
        concatenate([bare]),
        read_corpus(tmp_path / "bare.colloc"),
    ):
        for operation in count, find, sketch, lambda corpus, _: Dictionary(corpus):
            with pytest.raises(CollocError, match="no column"):
                operation(corpus, "(行う)")


@pytest.mark.parametrize(
    "name",
    [
        "ja_gsd-ud-dev.conllu",
        "ja_gsdluw-ud-dev.conllu",
        "ginza-5.3.0-wac200.conllu",
        "ginza-5.3.0-wac200.cabocha",
        "jdepp-juman-wac200.cabocha",
        "ud_gsd_dev.cabocha",
    ],
)
def test_a_headword_is_found_by_its_reading(shared, name):
    corpus = read_corpus(shared / "data" / "formats" / name)
    for reading, word in ("そんざいする", "存在する"), ("オコナウ", "行う"):
        assert sketch(corpus, reading).headword.lemma == word
        assert not find(corpus, reading)


def test_a_reading_in_knp_and_in_the_page(tmp_path):
    knp = "* 1D\n雨 あめ 雨 名詞 6 * 0 * 0 * 0 NIL\nが が が 助詞 9 格助詞 1 * 0 * 0 NIL\n"
    knp += "* -1D\n降る ふる 降る 動詞 2 * 0 * 0 * 0 NIL\nEOS\n"
    dictionary = Dictionary(read_corpus(saved(tmp_path, knp * 10, "rain.knp")))
    page = page_words(dictionary, tmp_path / "page.html")
    assert page["ふる"] == dictionary.entry("ふる")[:2] == ("降る", 10)
