"""What a dictionary's entries hold."""

from collections import Counter

import pandas
import polars
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colloc_fast import CollocError, Dictionary, Settings, find, mine, read_corpus, sketch
from colloc_fast.corpus import corpus_from_docs, write_index
from colloc_fast.dictionary import vetting
from colloc_fast.languages.japanese_grammar import TokenRole, cited_form, is_formula
from tests.dictionary.dictionaries import FEW, tagged, texts
from tests.mining import trees, twin
from tests.report.corpora import EXAMPLE, conllu, corpus_of


def check_numbers(dictionary, rows):
    """Each count is the lines of its query, and each example is one of them."""
    for row in rows:
        lines = list(find(dictionary.corpus, row.query, ordered=dictionary.settings.ordered))
        assert (row.uses, row.documents) == (len(lines), len({line.document for line in lines}))
        assert 0 < sum(variant.uses for variant in row.variants) <= row.uses
        sentences = {line.left + line.match + line.right for line in lines}
        assert len({example.sentence for example in row.examples}) == len(row.examples) > 0
        for example in row.examples:
            assert any(example.sentence.strip("…") in sentence for sentence in sentences)
        for filler in (filler for slot in row.slots for filler in slot.fillers):
            assert dictionary.settings.ordered or filler.uses == len(
                find(dictionary.corpus, filler.query)
            )


@pytest.mark.parametrize("name", ["wac.knp.xz", "en_ewt.conllu", "ja_gsd-ud-dev.conllu"])
@pytest.mark.parametrize("label", ["form", "lemma"])
def test_every_number_has_its_lines(shared, name, label):
    corpus = read_corpus(shared / "data/formats" / name, keep_text=True)
    dictionary = Dictionary(corpus, Settings(min_count=4), label=label)
    rows = dictionary.entries()
    assert len(rows) > 5
    check_numbers(dictionary, rows[:: len(rows) // 60 + 1])
    for form in dictionary.entry(rows[0].headword).forms:
        assert form.uses == len(find(corpus, form.query))


@settings(max_examples=40)
@given(trees.corpora(), st.booleans())
def test_rows_against_the_twin(tmp_path_factory, sentences, ordered):
    path = tmp_path_factory.mktemp("twin") / "corpus.conllu"
    lines = [" ".join(f"{word}|{head + 1}" for word, head in words) for words in sentences]
    path.write_text(conllu(lines, per_document=2))
    options = Settings(select="paper", min_count=2, margin=0, ordered=ordered)
    dictionary = Dictionary(read_corpus(path, keep_text=True), options, label="form", jobs=1)
    check_numbers(dictionary, rows := dictionary.entries())
    slow = twin.Twin(sentences, 2, ordered)
    for row in rows:
        spellings = slow.spellings(slow.form(trees.parse(row.collocation.pattern)))
        if row.uses == row.collocation.count and "|" not in row.query:
            assert dict(row.variants).items() <= spellings.items()
            assert row.variants[0].uses == max(spellings.values())


def test_the_bundled_example(papers):
    check_numbers(papers, papers.entries())
    entry = papers.entry("挙げられる")
    assert (entry.word, entry.forms[0].text) == ("挙げる", "挙げられる")
    assert "～が挙げられる" in texts(entry.relations["particle"])
    pair = next(row for row in entry.relations["～が"] if row.collocate == "点")
    longer = pair.longer[0]
    assert (pair.text, longer.text) == ("点が挙げられる", "問題として … 点が挙げられる")
    assert longer.variants == (("問題として … 点が挙げられる", 9), ("点が問題として挙げられる", 7))
    assert len({example.document for example in longer.examples}) == 3
    assert {e.parts[1] for e in longer.examples} == {"問題として", "点が問題として挙げられる"}
    assert ("際の", 2) in [f[:2] for slot in longer.slots for f in slot.fillers]
    assert papers.collocations[0].pattern == "(見る(は(差(有意))))"


@pytest.mark.parametrize(
    "name", ["ja_gsd-ud-dev.conllu", "en_ewt.conllu", "de_gsd-ud-test.conllu", "wac.knp.xz"]
)
def test_the_same_uses_have_one_wording_everywhere(shared, tmp_path, name):
    corpus = read_corpus(shared / "data/formats" / name, keep_text=True)
    write_index(corpus, tmp_path / "own.colloc")
    index = read_corpus(tmp_path / "own.colloc", keep_text=True)
    dictionary = Dictionary(corpus, FEW, examples=0)
    whole = {row.query: row.text for row in dictionary.entries() if "⟨" not in row.text}
    compared = 0
    for word in [row.headword for row in dictionary.entries()][:60:4]:
        shown = {row.query: row.text for row in dictionary.entry(word).rows()}
        sketched = {row.query: row.text for row in sketch(index, word)}
        assert sketched == {row.query: row.text for row in sketch(corpus, word)}
        for query in whole.keys() & shown.keys():
            assert whole[query] == shown[query] == sketched.get(query, shown[query])
            compared += query in sketched
    assert compared > 5


def test_a_pair_has_a_row_though_a_longer_one_beats_it(papers):
    assert "(果たす(を(役割)))" not in {
        row.pattern for row in mine(papers.corpus.labelled("lemma"))
    }
    pair, *longer = papers.lookup("役割を果たす")
    assert (pair.text, pair.variants[0].text) == ("役割を果たす", "役割を果たしている")
    assert "～は … に重要な役割を果たす" in texts(longer)


def test_a_pair_displaces_no_chain_of_three_words(tmp_path):
    kinds = ["key"] * 4 + [f"k{number}" for number in range(12)]
    sentences = [f"play|0 {kind}|3 role|1" for kind in kinds]
    corpus = corpus_of(tmp_path, sentences + [f"key|2 n{number}|0" for number in range(9)])
    assert "play key role" not in texts(mine(corpus, Settings(select="core", min_count=3)))
    assert "play key role" in texts(Dictionary(corpus, FEW).lookup("role"))


@pytest.mark.parametrize(
    ("names", "word", "phrase"),
    [
        (["en_ewt.conllu"], "pick", "pick up"),
        (["de_gsd-ud-dev.conllu", "de_gsd-ud-test.conllu"], "finden", "stattfinden"),
    ],
)
def test_phrasal_verbs(shared, names, word, phrase):
    corpus = read_corpus([shared / "data/formats" / name for name in names], keep_text=True)
    dictionary = Dictionary(corpus, Settings(min_count=2))
    assert phrase in texts(dictionary.entry(word).relations["particle"])
    assert phrase in texts(dictionary.lookup(phrase))


def test_grammatical_phrases(shared):
    dictionary = Dictionary(read_corpus(shared / "data/formats/wac.knp.xz", keep_text=True), FEW)
    for phrase in (
        "ことができる",
        "なければならない",
        "と考えられる",
        "にもかかわらず",
        "だけでなく … も",
    ):
        rows = dictionary.lookup(phrase)[:1]
        assert rows[0].text == " … ".join(rows[0].examples[0].parts[1::2]) == phrase
        check_numbers(dictionary, rows)
    assert "ことができる" in texts(dictionary.entry("こと").relations["grammar"])


@pytest.mark.parametrize(
    ("sentence", "cited"),
    [
        ("sieht=sehen/VERB:VVFIN/0/root gut/ADV/1/advmod aus/ADP:PTKVZ/1/prt", "gut aussehen"),
        ("macht=machen/VERB:VVFIN/0/root viel/ADJ/3/amod Spaß/NOUN/1/obj", "viel Spaß machen"),
        ("geht=gehen/VERB:VVFIN/0/root es/PRON/1/nsubj gut/ADV/1/advmod", "geht es gut"),
    ],
)
def test_a_longer_german_row_has_its_verb_last_unless_it_is_a_clause(tmp_path, sentence, cited):
    assert cited in texts(tagged(tmp_path, [sentence] * 3).entries())


def test_a_pair_of_verbs_keeps_the_particle_between_them(tmp_path):
    sentence = "|分け=分ける/VERB:動詞/3/advcl て/SCONJ:助詞-接続助詞/1/mark |示す/VERB:動詞/0/root"
    dictionary = tagged(tmp_path, [sentence] * 3, "|x{0}/NOUN/2/dep |y{0}/NOUN/0/root")
    (row,) = dictionary.entry("示す").rows()
    assert (row.text, row.variants) == ("分けて示す", (("分けて示す", 3),))


@pytest.mark.parametrize(
    ("relation", "apart", "is_listed"), [("dep", 0, True), ("dep", 9, False), ("ccomp", 0, False)]
)
def test_words_that_merely_share_sentences_make_no_row(
    tmp_path, monkeypatch, relation, apart, is_listed
):
    monkeypatch.setattr(vetting, "LEAST_NODES", 0)
    sentences = [f"mean/VERB/0/root n{n}/NOUN/3/dep take/VERB/1/{relation}" for n in range(3)]
    sentences += [f"mean/VERB/0/root v{n}/VERB/1/dep" for n in range(apart)]
    sentences += [f"a{n}/VERB/0/root b{n}/VERB/1/dep" for n in range(10)]
    dictionary = tagged(tmp_path, sentences)
    assert texts(dictionary.collocations) == ["mean … take"]
    assert texts(dictionary.lookup("take")) == ["mean … take"] * is_listed


def test_a_phrase_has_its_particle_though_that_is_common_elsewhere(tmp_path):
    not_only = "だけ/ADP:助詞/1/case で/AUX:助動詞/1/cop なく/ADJ:形容詞-非自立可能/1/aux"
    sentence = f"|a/NOUN/7/obl {not_only} |b/NOUN/7/obl も/ADP:助詞/5/case |c/NOUN/0/root"
    sentences = [sentence] * 6 + ["|d/NOUN/0/root も/ADP:助詞/1/case"] * 7
    dictionary = tagged(tmp_path, sentences, "|x{0}/NOUN/2/dep |y{0}/NOUN/0/root")
    assert texts(dictionary.lookup("だけでなく")) == ["だけでなく", "だけでなく … も"]


def test_a_verb_with_its_goal_is_no_grammatical_phrase():
    kinds = [TokenRole.PARTICLE, TokenRole.WORD, TokenRole.PARTICLE]
    assert is_formula(["に", "従っ", "て"], kinds)
    assert not is_formula(["へ", "行っ", "て"], kinds)


def test_figures_are_folded(tmp_path):
    sentences = [f"Table|0 {number}|1" for number in ("1", "2", "3.5", "40")]
    dictionary = Dictionary(corpus_of(tmp_path, sentences), FEW)
    rows = dictionary.lookup("table 7")
    assert texts(rows) == ["table ⟨NUM⟩"]
    check_numbers(dictionary, rows)


@pytest.mark.parametrize(
    ("form", "lemma", "cited"),
    [
        ("示している", "示す", "示す"),
        ("折っ", "折る", "折る"),
        ("示された", "示す", "示される"),
        ("付かなかった", "付く", "付かない"),
        ("かかわらず", "かかわる", "かかわらず"),
    ],
)
def test_a_verb_is_cited_with_its_voice_and_negation(form, lemma, cited):
    assert cited_form(form, lemma, inflects=True) == cited


def test_variants_count_what_they_show(tmp_path):
    forms = ["takes"] * 3 + ["took"] * 2 + ["Takes", "tak[[e]]"]
    row = Dictionary(
        corpus_of(tmp_path, [f"{f}|0|take care|1|care" for f in forms]), FEW
    ).entries()[0]
    assert row.variants == (("takes care", 4), ("took care", 2), ("tak[[e]] care", 1))


def test_uses_are_shown_and_not_occurrences(tmp_path):
    corpus = corpus_of(tmp_path, ["very|3 very|3 good|0"] * 2 + ["very|2 good|0"] * 5)
    row = Dictionary(corpus, FEW).lookup("very good")[0]
    assert (row.uses, row.collocation.count, sum(uses for _, uses in row.variants)) == (7, 9, 7)


def test_rows_that_read_alike_are_one(tmp_path):
    corpus = corpus_of(tmp_path, ["ad|0 hoc|1"] * 4 + ["ad|2 hoc|0"] * 3)
    dictionary = Dictionary(corpus, FEW)
    assert [row[:2] for row in dictionary.entries()] == [("ad hoc", 7)]
    check_numbers(dictionary, dictionary.entries())


def test_no_two_rows_of_a_relation_read_alike(shared):
    corpus = read_corpus(shared / "data/formats/en_ewt.conllu", keep_text=True)
    ids = Counter((row.headword, row.id) for row in Dictionary(corpus, FEW).entries())
    assert [id for id in ids if ids[id] > 1] == []


def test_chinese_gets_no_spaces(tmp_path):
    rows = Dictionary(corpus_of(tmp_path, ["发挥|0~ 作用|1~"] * 3), FEW).lookup("发挥作用")
    assert (rows[0].text, rows[0].variants) == ("发挥作用", (("发挥作用", 3),))


def test_readable_sentences_from_different_documents_come_first(tmp_path):
    tail = "the|5 results|1 of|7 work|5 .|1"
    sentences = [
        "take|0 care|1",
        "Take|0 care|1 x=1|1 (2)|1 [3]|1 4%|1 5+6|1 .|1",
        f"Take|0 care|1 of|5 {tail}",
        f"Take|0 care|1 of|5 {tail}",
    ]
    row = Dictionary(corpus_of(tmp_path, sentences), FEW, examples=5).lookup("care")[0]
    assert [example.source for example in row.examples] == ["d2 s2", "d1 s1", "d0 s0"]


def test_a_very_long_example_is_cut_around_its_marks(tmp_path):
    filler = [" ".join(f"{side}{n}x{at}|201" for at in range(200)) for n in "123" for side in "lr"]
    sentences = [f"{filler[2 * n]} take|0 care|201 {filler[2 * n + 1]}" for n in range(3)]
    example = Dictionary(corpus_of(tmp_path, sentences), FEW).entries()[0].examples[0]
    before, marked, after = example.parts
    assert (before[0], marked, after[-1]) == ("…", "take care", "…")
    assert len(example.sentence) < 250


def test_a_corpus_without_text_is_refused():
    with pytest.raises(CollocError, match="no column"):
        Dictionary(read_corpus(EXAMPLE, columns=[]))


@pytest.mark.parametrize("library", [pandas, polars])
def test_results_make_a_data_frame(papers, library):
    rows = papers.collocations
    frame = library.DataFrame(rows)
    assert list(frame.columns) == list(rows[0]._fields)
    assert list(frame["count"]) == [row.count for row in rows]
    frame = library.DataFrame(papers.entries().rows())
    assert list(frame["text"]) == texts(papers.entries())
    assert list(frame.columns)[:5] == ["text", "count", "assoc", "size", "pattern"]
    assert all("【" in example for example in frame["example_1"])


def test_spacy_docs_make_a_dictionary(require):
    from importlib.util import find_spec

    require(find_spec("spacy"), "spaCy")
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    pairs = [["Take", "care"]] * 3 + [[f"x{number}", f"y{number}"] for number in range(9)]
    docs = [Doc(Vocab(), pair, heads=[0, 0], deps=["ROOT", "obj"]) for pair in pairs]
    assert texts(Dictionary(corpus_from_docs(docs, keep_text=True), FEW).entries()) == ["take care"]
