import math

import pytest

from colloc_fast import CollocError, Settings, keyness, mine, read_corpus
from tests.report.corpora import conllu
from tests.search.corpora import clause, corpus_from
from tests.search.corpora import conllu as searched


def ranked(folder, phrases, *, marks=True, **settings):
    """Mines 640 sentences in 64 documents. Each phrase comes with the sentences that it is."""
    sentences = [f"x{number}|2 y{number}|0" for number in range(640)]
    for phrase, numbers in phrases.items():
        for number in numbers:
            sentences[number] = phrase
    lines = conllu(sentences, per_document=10).splitlines(keepends=True)
    path = folder / "corpus.conllu"
    path.write_text("".join(line for line in lines if marks or "newdoc" not in line), "utf-8")
    return {row.text: row for row in mine(read_corpus(path), Settings(**settings))}


@pytest.mark.parametrize("marks", [True, False])
def test_a_phrase_of_the_whole_corpus_beats_jargon(tmp_path, marks):
    phrases = {"flux|2 widget|0": range(10), "key|2 role|0": range(11, 640, 20)}
    rows = ranked(tmp_path, phrases, marks=marks)
    assert list(rows) == ["key role", "flux widget"]
    assert list(ranked(tmp_path, phrases, marks=marks, sort="assoc")) == list(rows)[::-1]
    documents = 32 if marks else 1
    expected = math.log2(640 / 32) * math.log(32) * documents / (documents + 1)
    assert [row.salience for row in rows.values()] == [pytest.approx(expected), 0]


@pytest.mark.parametrize(
    ("phrase", "weight"),
    [
        ("wide|2 range|0", 1),
        ("table|0 3|1", 0.5),
        ("see|0 §|1", 0.5),
        ("point|0 x|1", 0.5),
        ("the|2 end|0", 0.5),
        ("a|2 lot|0", 0.5),
        ("of|2 1984|0", 0.25),
    ],
)
def test_what_is_less_than_two_words_is_discounted(tmp_path, phrase, weight):
    rows = ranked(tmp_path, {"key|2 role|0": range(0, 640, 20), phrase: range(1, 640, 20)})
    plain, [other] = rows.pop("key role"), rows.values()
    assert other.salience == pytest.approx(weight * plain.salience)


def test_a_piece_of_one_word_is_discounted(tmp_path):
    def sentence(first, second):
        misc = "BunsetuBILabel=B|SpaceAfter=No"
        words = (f"1 {first} _ ADV 副詞 _ 2 dep", f"2 {second} _ ADJ 形容詞 _ 0 root")
        return "".join(f"{word} _ {misc}\n".replace(" ", "\t") for word in words) + "\n"

    path = tmp_path / "corpus.conllu"
    path.write_text((sentence("美", "くしい") + sentence("規則", "正しい")) * 64, "utf-8")
    phrase, word = mine(read_corpus(path))
    assert (phrase.text, word.text) == ("規則正しい", "美くしい")
    assert word.salience == pytest.approx(phrase.salience / 2)


def test_two_occurrences_at_one_root_are_one_use(tmp_path):
    phrases = {"very|3 very|3 good|0": [0, 1], "very|2 good|0": range(2, 12)}
    row = ranked(tmp_path, phrases)["very good"]
    assert (row.count, row.uses) == (14, 12)


def tagged(folder, *sentences):
    others = (f"x{n}/NOUN/2/dep y{n}/NOUN/0/root" for n in range(60))
    return corpus_from(folder, searched(*[*sentences] * 12, *others))


def test_a_name_ranks_below_a_collocation(tmp_path):
    corpus = tagged(
        tmp_path, "Hong/PROPN/2/compound Kong/PROPN/0/root", "wide/ADJ/2/amod range/NOUN/0/root"
    )
    phrase, name = mine(corpus)
    assert (phrase.text, name.salience) == ("wide range", pytest.approx(phrase.salience / 10))


@pytest.mark.parametrize(
    ("shape", "texts"),
    [("noun verb", ["take steps"]), ("ADJ NOUN", ["wide range"]), ("NOUN NOUN", [])],
)
def test_a_shape_lists_one_kind(tmp_path, shape, texts):
    corpus = tagged(
        tmp_path, "take/VERB/0/root steps/NOUN/1/obj", "wide/ADJ/2/amod range/NOUN/0/root"
    )
    assert [row.text for row in mine(corpus, Settings(shape=shape))] == texts


def test_an_unknown_tag_is_refused():
    with pytest.raises(CollocError, match="VERBS is none of the tags"):
        Settings(shape="verbs noun")


def test_keyness_lists_a_phrase_once_and_no_fragment(tmp_path):
    uses = [
        f"|n{n}/NOUN/3/obj を/ADP:助詞/1/case |含む/VERB/4/acl |文/NOUN/0/root" for n in range(12)
    ]
    uses += [f"|含む/VERB/2/acl |m{n}/NOUN/0/root" for n in range(40)]
    uses += [clause("例", "を", "示し=示す")] * 12 + [clause("例", "を", "しめし=示す")] * 11
    corpus = corpus_from(
        tmp_path, searched(*uses, *[clause(f"a{n}", "が", f"b{n}") for n in range(40)])
    )
    assert {row.text for row in mine(corpus, Settings(select="core"))} == {
        "を含む文",
        "例を示した",
        "例をしめした",
    }
    assert [row.text for row in keyness(corpus, corpus)] == ["例を示した"]
