import math

import pytest

from colloc_fast import Settings, mine, read_corpus
from tests.report.corpora import conllu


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
