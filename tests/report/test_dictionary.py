import unicodedata
from collections import Counter

import pandas
import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast import CollocError, Dictionary, Settings, mine, read_corpus
from colloc_fast.corpus import corpus_from_docs
from colloc_fast.lexicon import lookup
from tests.mining import trees, twin
from tests.report.corpora import EXAMPLE, conllu, corpus_of

FEW = Settings(select="core", sort="count", min_count=3)


@pytest.fixture(scope="module")
def papers():
    return Dictionary(read_corpus(EXAMPLE, keep_text=True), FEW)


def texts(entries):
    return [entry.collocation.text for entry in entries]


def check_entries(dictionary):
    """Each example's marks are corpus nodes that form the pattern, and the variants add up."""
    corpus, text = dictionary.corpus, dictionary.corpus.text
    numbers = {
        (corpus.document_names[corpus.documents[number]], text.sentence_ids[number]): number
        for number in range(corpus.sentence_count)
    }
    entries = dictionary.entries()
    for entry in entries:
        row = entry.collocation
        assert sum(variant.count for variant in entry.variants) == row.count
        assert entry.variants[0].text == row.text
        assert len({example.sentence for example in entry.examples}) == len(entry.examples) > 0
        for example in entry.examples:
            number = numbers[example.document, example.sentence_id]
            assert example.sentence == text.sentences[number] == "".join(example.parts())
            nodes = range(*corpus.sentence_start[number : number + 2])
            words = [(corpus.vocabulary[corpus.labels[n]], corpus.heads[n]) for n in nodes]
            spans = [(text.span_start[node], text.span_end[node]) for node in nodes]
            marked = [
                spans.index(tuple(len(example.sentence[:at].encode()) for at in mark))
                for mark in example.marks
            ]
            found = twin.tree_of(words, marked[0], set(marked))
            assert trees.unordered(found) == trees.unordered(trees.parse(row.pattern))
    return entries


@pytest.mark.parametrize("label", ["form", "lemma"])
def test_examples_hold_their_pattern_and_variants_add_up(shared, label):
    corpus = read_corpus(shared / "data/formats/wac.knp.xz", label=label, keep_text=True)
    assert len(check_entries(Dictionary(corpus, Settings(select="core", min_count=8)))) > 100


@settings(max_examples=60)
@given(trees.corpora(), st.booleans())
def test_entries_against_the_twin(tmp_path_factory, sentences, ordered):
    path = tmp_path_factory.mktemp("twin") / "corpus.conllu"
    lines = [" ".join(f"{word}|{head + 1}" for word, head in words) for words in sentences]
    path.write_text(conllu(lines, per_document=2))
    options = Settings(min_count=2, margin=0, ordered=ordered)
    slow = twin.Twin(sentences, 2, ordered)
    for entry in check_entries(Dictionary(read_corpus(path, keep_text=True), options, jobs=1)):
        pattern = slow.form(trees.parse(entry.collocation.pattern))
        assert dict(entry.variants) == slow.spellings(pattern)
        if len({word.label for word in entry.words}) < len(entry.words):
            continue  # which of two equal words is which place is not the twin's to say
        for slot in entry.slots:
            own = {(number, at) for number, _, nodes in slow.occurrences[pattern] for at in nodes}
            hanging = Counter(
                word
                for number, words in enumerate(sentences)
                for at, (word, head) in enumerate(words)
                if (number, head) in own
                and (at < head) == slot.text.startswith("～")
                and words[head][0] == entry.words[slot.place].label
                and ((number, at) not in own or word == entry.words[0].label)
            )
            assert all(hanging[word] == count for word, count in slot.fillers)
            assert slot.fillers[0].count == max(hanging.values())


def test_the_bundled_example(papers):
    check_entries(papers)
    entry = papers.lookup("挙げられる")[0]
    assert entry.variants == (("問題として … 点が挙げられる", 9), ("点が問題として挙げられる", 7))
    assert (entry.headword, entry.frame) == ("挙げられる", "～が ～として 挙げられる")
    assert len({example.document for example in entry.examples}) == 3
    assert entry.examples[1].parts()[1] == "点が問題として挙げられる"
    assert papers.collocations == mine(papers.corpus, FEW)


def test_readable_sentences_from_different_documents_come_first(tmp_path):
    tail = "the|5 results|1 of|7 work|5 .|1"
    sentences = [
        "take|0 care|1",
        "Take|0 care|1 x=1|1 (2)|1 [3]|1 4%|1 5+6|1 .|1",
        f"Take|0 care|1 of|5 {tail}",
        f"Take|0 care|1 of|5 {tail}",
    ]
    entry = Dictionary(corpus_of(tmp_path, sentences), FEW, examples=5).lookup("care")[0]
    assert [example.source for example in entry.examples] == ["d2 s2", "d1 s1", "d0 s0"]


def test_a_very_long_example_is_cut_around_its_marks(tmp_path):
    filler = [" ".join(f"{side}{n}x{at}|201" for at in range(200)) for n in "123" for side in "lr"]
    sentences = [f"{filler[2 * n]} take|0 care|201 {filler[2 * n + 1]}" for n in range(3)]
    example = Dictionary(corpus_of(tmp_path, sentences), FEW).entries()[0].examples[0]
    before, marked, after = example.parts()
    assert (before[0], marked, after[-1]) == ("…", "take care", "…")
    assert len(example.sentence) < 250


def test_fillers_keep_their_particles(papers):
    slots = {slot.text: dict(slot.fillers) for slot in papers.lookup("挙げられる")[0].slots}
    assert slots["～問題"]["際の"] == 2


@pytest.mark.parametrize(
    ("word", "found", "passed_over"),
    [
        ("示す", "示す 示すように 示した 示されている 図に示す", "提示する 示唆する 示"),
        ("述べる", "述べる 述べ 述べた 述べられている", "記述する"),
        ("見る", "見る 見た 見られる", "見える 見つける 意見"),
        ("ある", "ある あり あった", "である あと あたり"),
        ("提案する", "提案した 提案されている 提案し", "提案手法"),
        ("高い", "高い 高く 高かった", "高める 最高"),
        ("解析", "解析 形態素解析 解析する", "分析"),
        ("ｂｅｒｔ", "BERT BERTモデル", "RoBERTa"),
        (unicodedata.normalize("NFD", "挙げられる"), "挙げられる", "挙動"),
        ("が", "が", "がん"),
        ("TAKE", "take", "mistake taken"),
        ("c++", "c++", "c"),
    ],
)
def test_a_word_is_found_as_users_type_it(word, found, passed_over):
    labels = dict.fromkeys(f"{found} {passed_over}".split(), ())
    assert lookup.matching(word, labels) == set(found.split())


def test_inflected_forms_find_their_lemma(tmp_path):
    sentences = ["Took|0|take steps|1|step"] + ["takes|0|take step|1|step"] * 3
    dictionary = Dictionary(corpus_of(tmp_path, sentences, label="lemma"), FEW)
    assert [entry.headword for entry in dictionary.lookup("took", "STEPS")] == ["take", "step"]


@pytest.mark.parametrize(
    "phrase", ["点が挙げられる", "問題として…点が", "～として～点が", "点が問題として"]
)
def test_a_phrase_is_found_in_any_variant(papers, phrase):
    assert texts(papers.lookup(phrase))[0] == "問題として … 点が挙げられる"


@pytest.mark.parametrize("label", ["form", "lemma"])
def test_a_phrase_is_found_by_its_dictionary_form(label):
    dictionary = Dictionary(read_corpus(EXAMPLE, label=label, keep_text=True))
    assert texts(dictionary.lookup("役割を果たす")) == ["は … に重要な役割を果たしている"]


def test_an_ending_is_not_taken_for_the_word():
    corpus = read_corpus(EXAMPLE, label="lemma", keep_text=True)
    assert {entry.headword for entry in Dictionary(corpus, FEW).lookup("ある")} == {"ある"}


def test_a_miss_names_what_is_near(papers):
    entries = papers.lookup("上げられる")
    assert entries == []
    assert "near matches: 挙げられる" in entries.why_empty


def test_a_corpus_without_text_is_refused():
    with pytest.raises(CollocError, match="keep_text=True"):
        Dictionary(read_corpus(EXAMPLE))


@pytest.mark.parametrize("library", [pandas, polars])
def test_results_make_a_data_frame(papers, library):
    rows = papers.collocations
    frame = library.DataFrame(rows)
    assert list(frame.columns) == list(rows[0]._fields)
    assert list(frame["count"]) == [row.count for row in rows]
    frame = library.DataFrame(papers.entries().rows())
    assert list(frame["text"]) == [row.text for row in rows]
    assert all("【" in example for example in frame["example_1"])


def test_spacy_docs_make_a_dictionary(require):
    from importlib.util import find_spec

    require(find_spec("spacy"), "spaCy")
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    pairs = [["Take", "care"]] * 3 + [[f"x{number}", f"y{number}"] for number in range(9)]
    docs = [Doc(Vocab(), pair, heads=[0, 0], deps=["ROOT", "obj"]) for pair in pairs]
    assert texts(Dictionary(corpus_from_docs(docs, keep_text=True), FEW).entries()) == ["Take care"]
