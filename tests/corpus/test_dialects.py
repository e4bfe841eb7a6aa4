"""CoNLL as other tools write it, treebanks as they are downloaded, and lemmas."""

from pathlib import Path

import pytest

from colloc_fast import Settings, mine
from colloc_fast.common.errors import InputError
from colloc_fast.corpus import fold, read_corpus
from tests.corpus import samples
from tests.corpus.samples import row, sentences, tokens, trees


def table(*rows):
    return "".join(line.replace(" ", "\t") + "\n" for line in rows) + "\n"


PLUS = "# global.columns = ID HEAD FORM MISC X:Y\n" + table(
    "1 2 Owls _ 1", "2 0 hoot SpaceAfter=No 1", "3 2 ! _ *"
)
OWLS = {
    "plus": PLUS,
    "plus, joined": PLUS + PLUS.partition("\n")[0] + "\n",
    "extra columns": table(
        "1 Owls owl NOUN _ _ 2 nsubj _ _ A1 A1",
        "2 hoot hoot VERB _ _ 0 root _ SpaceAfter=No 1 _",
        "3 ! ! PUNCT _ _ 2 punct _ _ _ _",
    ),
    "conll-x": "# text = Owls hoot!\n"
    + table("1 Owls owl NNS NNS _ 2 x _ _", "2 hoot _ VBP VBP _ 0 x _ _", "3 ! ! . . _ 2 x _ _"),
    "conll-2009, predicted": "# text = Owls hoot!\n"
    + table(
        "1 Owls _ owl _ NNS _ _ _ 2 _ SBJ _ _",
        "2 hoot _ hoot _ VBP _ _ _ 0 _ ROOT Y hoot.01",
        "3 ! _ ! _ . _ _ _ 2 _ P _ _",
    ),
    "own head, offsets": table(
        "1 Owls owl NOUN _ _ 2 nsubj _ start_char=9|end_char=13",
        "2 hoot hoot VERB _ _ 2 ROOT _ start_char=14|end_char=18",
        "3 ! ! PUNCT _ _ 2 punct _ start_char=18|end_char=19",
    ),
}


@pytest.mark.parametrize("dialect", OWLS)
def test_dialects(dialect, read):
    corpus = read(OWLS[dialect], strict=True, keep_text=True)
    assert (trees(corpus), corpus.strings("text")[0]) == (["(hoot(owls))"], "Owls hoot!")


def test_penn_tags_tell_function_words(read):
    text = row(1, "The", 3, "_", "DT") + row(2, "``", 3, "_", "``") + row(3, "owl", 0, "_", "NN")
    assert sentences(read(text, label="pos")) == [[("DT", 1, 0), ("NN", -1, 1)]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("1 a _ X _ _ _ _ _ _", "2 b _ X _ _ _ _ _ _"), "not parsed"),
        (table("1 a _ X _ _ 0 _ _ _", "2 b _ X _ _ 1 _ _ _"), "not parsed"),
        ("# global.columns = ID FORM UPOS\n" + table("1 a X"), "not parsed"),
        (row(1, "_", 2, "NOUN") + row(2, "_", 0, "VERB"), "words were removed"),
        (PLUS + PLUS.replace("HEAD FORM", "FORM HEAD"), "input:6: the file changes its columns"),
    ],
)
def test_refusals(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_wordless_sentences_among_others_are_skipped(read):
    corpus = read((row(1, "a", 0) + "\n") * 2 + row(1, "_", 2, "NOUN") + row(2, "_", 0, "VERB"))
    assert (trees(corpus), corpus.reading.skipped) == (["(a)"] * 2, 1)


@pytest.mark.parametrize(
    ("form", "lemma", "label"),
    [("İZ", "iz", "iz"), ("Irmak", "ırmak", "ırmak"), ("Ilık", "_", "ılık"), ("It", "it", "it")],
)
def test_capital_i(form, lemma, label, read):
    assert trees(read(row(1, form, 0, lemma=lemma), encoding="utf-8")) == [f"({label})"]


def test_typed_words_fold_as_labels_do():
    assert [fold("D’İ", unit) for unit in ("words", "bunsetsu")] == ["d'i", "D’İ"]


def test_stray_lines_are_named_and_stop_strict(read):
    text = row(1, "a", 0) + "\nLoading the model\n" + row(1, "b", 0)
    assert read(text).reading.problems == ("input:3: a line that is no part of CoNLL-U",)
    with pytest.raises(InputError, match=r"input:3: .* leave out strict"):
        read(text, strict=True)


def test_a_treebank_as_downloaded(save):
    Path("ud/not-to-release").mkdir(parents=True)
    others = {
        "LICENSE.txt": "Terms.",
        "README.md": row(1, "example", 0),
        "dev.conllu": "",
        "not-to-release/draft.conllu": row(1, "a", 0),
        "stats.xml": "<stats/>",
        "train.txt": "a",
    }
    for name, text in {**others, "train.conllu": row(1, "a", 0)}.items():
        save(text, f"ud/{name}")
    corpus = read_corpus("ud")
    assert trees(corpus) == ["(a)"]
    assert corpus.reading.passed_over == tuple(f"ud/{name}" for name in others)
    assert trees(read_corpus("ud/not-to-release")) == ["(a)"]
    with pytest.raises(InputError, match="empty"):
        read_corpus(["ud/dev.conllu", "ud/train.conllu"])
    save("Raw text.", "ud/other.txt")
    with pytest.raises(InputError, match=r"other\.txt"):
        read_corpus("ud")


@pytest.mark.parametrize(
    ("words", "lemma"),
    [
        ("考える/動詞 こと/名詞 が/助詞 できる/動詞-非自立可能", "考える"),
        ("出し/動詞/出す た/助動詞 事/名詞 が/助詞 ある/動詞-非自立可能", "出す"),
        ("実現/名詞 する/動詞-非自立可能 ため/名詞", "実現する"),
        ("雨/名詞 か/助詞 も/助詞 しれ/動詞/しれる ない/助動詞", "雨"),
        ("なり/動詞/なる つつ/助詞 ある/動詞-非自立可能", "なる"),
        ("食べ/動詞/食べる もの/名詞", "食べもの"),
        ("持っ/動詞/持つ て/助詞 帰る/動詞", "持って帰る"),
    ],
)
def test_a_lemma_is_a_word(words, lemma, read):
    assert trees(read(samples.as_conllu([tokens(words)], [-1]), label="lemma")) == [f"({lemma})"]


def test_standard_spellings(read):
    def ginza(form, lemma, standard):
        return row(1, form, 0, "X", "動詞", lemma, f"BunsetuBILabel=B|Norm={standard}") + "\n"

    words = [("わかっ", "わかる", "分かる"), ("し", "する", "為る"), ("data", "data", "データ")]
    corpus = read("".join(ginza(*word) for word in words), label="lemma")
    assert trees(corpus) == ["(わかる)", "(する)", "(data)"]
    knp = '* -1D\nわかる わかる わかる 動詞 2 * 0 * 0 * 0 "代表表記:分かる/わかる" <a>\nEOS\n'
    assert trees(read(knp, label="lemma")) == ["(わかる)"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("もの/物 もの/物 もの/物 もの/もの もの/もの モノ/もの", "もの " * 6),
        ("する/する する/する スルッ/する する/為る", "する " * 4),
        ("いる/居る いる/居る いる/要る", "いる いる 要る"),
        ("ある/有る ある/有る ある/有る ある/或る ある/或る 或/或る", "ある " * 3 + "或る " * 3),
        ("感ずる/感じる 感ずる/感じる 感じる/感じる 任ずる/任じる", "感じる " * 3 + "任じる"),
        ("ひきずる/引き摺る 準ずる/準ずる", "ひきずる 準ずる"),
    ],
)
def test_which_spelling_a_lemma_gets(words, expected, read):
    text = "".join(
        row(1, lemma, 0, "X", "名詞", lemma, f"BunsetuBILabel=B|Norm={standard}") + "\n"
        for lemma, standard in (word.split("/") for word in words.split())
    )
    assert trees(read(text, label="lemma")) == [f"({lemma})" for lemma in expected.split()]


def test_a_lemma_is_spelt_as_its_particle_needs(read):
    text = samples.as_conllu([tokens("用い/動詞/用いる て/助詞")], [-1])
    corpus = read(text * 3, label="lemma")
    found = {row.pattern: row.text for row in mine(corpus, Settings(min_count=3))}
    assert found == {"(て(用いる))": "用いて"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("conllu-plus-named-columns.conllup", "(took(she)(notes))"),
        ("thirteen-columns.conllup", "(gave(he)(up))"),
        ("parseme-eleven-columns.cupt", "Today, she took notes."),
        ("role-label-extra-columns.conll", "(began(ice(the))(melt(to)))"),
        ("conll-2009-columns.conll", "(grow(farmers)(rice))"),
        ("conll-x-penn-tags.conll", "(sat(cat(the)))"),
        ("corenlp-empty-upos.conllu", "(fell(later)(rain))"),
        ("root-is-its-own-head.conllu", "(llega(tren(el)))"),
        ("stanza-offsets-no-spaceafter.conllu", "我们解决问题。"),
        ("turkish-dotted-capital.conllu", "(geldi(haber(iyi)))"),
        ("two-apostrophes.conllu", "(chauffez(eau(l')))"),
    ],
)
def test_files_that_users_brought(name, expected, shared):
    corpus = read_corpus(shared / "user-files/parsed" / name, strict=True, keep_text=True)
    assert expected in [*trees(corpus), *corpus.strings("text")]
