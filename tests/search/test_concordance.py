import pytest

from colloc_fast import CollocError, count, find, mine, read_corpus
from colloc_fast.common.errors import LimitError
from colloc_fast.corpus import write_index
from tests.cli.running import EXAMPLE, colloc
from tests.search.corpora import clause, conllu, corpus_from

ENGLISH = conllu(
    "# newdoc id = one",
    "# meta::year = 1990",
    "Zoë/PROPN/2/nsubj gave=give/VERB/0/root it/PRON/2/obj up/ADP/2/compound:prt~ ./PUNCT/2/punct",
    "We/PRON/4/nsubj do/AUX/4/aux~ n’t=not/PART/4/advmod give/VERB/0/root up/ADP/4/compound:prt",
    "# newdoc id = two",
    "# meta::year = 2000",
    "Al/PROPN/2/nsubj gives=give/VERB/0/root in/ADP/2/compound:prt to/ADP/5/case <b>/X/2/obl",
)


@pytest.fixture(params=["file", "index"])
def corpus(request, tmp_path):
    corpus = corpus_from(tmp_path, ENGLISH)
    if request.param == "file":
        return corpus
    write_index(corpus, tmp_path / "corpus.colloc")
    return read_corpus(tmp_path / "corpus.colloc", keep_text=True)


def test_a_line_is_its_sentence_with_the_words_marked(corpus):
    first, second = find(corpus, "Give ... up")
    assert first[:4] == ("Zoë ", "gave it up", ".", "one")
    assert (first.marks, first.words) == (((0, 4), (8, 10)), "gave … up")
    assert second.words == "give up"
    assert list(find(corpus, "(give(up))")) == [first, second]


def test_words_are_divided_as_in_the_text(corpus):
    assert [line.match for line in find(corpus, "don't")] == ["don’t"]
    assert len(find(corpus, "in to")) == 1
    assert not find(corpus, "into")


def test_label_chooses_the_column(corpus):
    assert [len(find(corpus, "(give)", label=k)) for k in (None, "form", "lemma")] == [3, 1, 3]
    assert len(find(corpus, "(VERB(PROPN))", label="pos")) == 2


def test_sorting_paging_and_sampling(corpus):
    lines = find(corpus, "(give)")
    assert [line.left for line in lines.sorted("left")] == ["Al ", "We don’t ", "Zoë "]
    assert [line.right for line in lines.sorted("right")] == [" in to <b>", " it up.", " up"]
    assert [line.match for line in lines.sorted("match")[1:]] == ["give", "gives"]
    assert list(lines.first(2)) == [lines[0], lines[1]]
    assert lines[-1].document == "two"
    samples = {tuple(lines.sample(2, seed)) for seed in range(20)}
    assert samples == {(lines[0], lines[1]), (lines[0], lines[2]), (lines[1], lines[2])}
    assert list(lines.sample(2, 7)) == list(lines.sample(2, 7))


def test_context_stays_in_the_document(corpus):
    lines = find(corpus, "give")
    assert lines.context(1) == (["Zoë gave it up."], [])
    assert [(node.text, node.head, node.is_marked) for node in lines.tree(0)] == [
        ("Zoë", 1, False), ("gave", -1, True), ("it", 1, False), ("up", 1, False),
    ]  # fmt: skip


def test_counts_by_a_field_have_rates_and_zeros(corpus):
    rows = count(corpus, "(give(up))", by="year")
    assert [row[:3] for row in rows] == [("1990", 2, 1), ("2000", 0, 0)]
    assert rows[0].per_million == pytest.approx(2e6 / 9)
    for row in [*rows, *count(corpus, "(give(?&rel=compound:prt))", by="year")]:
        assert len(find(corpus, row.query).within("year", row.value)) == row.uses


def test_nothing_found_says_why(corpus):
    assert "nsubj" in find(corpus, "(give(rel=dobj))").why_empty
    assert "lacks" in find(corpus, "give away").why_empty
    assert [row.uses for row in count(corpus, "give away")] == [0]
    assert not count(corpus, "(take(?))")
    assert not find(corpus, "(take)").sorted("left").sample(3).within("year", "1990")


def test_tables(corpus):
    lines = find(corpus, "give")
    assert "&lt;b&gt;" in lines._repr_html_()
    assert lines.to_pandas()["year"].tolist() == ["1990", "1990", "2000"]
    assert count(corpus, "give ?").to_polars()["text"].to_list() == ["in", "it", "up"]
    assert "salience" in mine(corpus).to_pandas()


def test_japanese_phrases_ignore_bunsetsu(tmp_path):
    corpus = corpus_from(tmp_path, conllu(clause("実験+結果", "を", "示し=示す")))
    [line] = find(corpus, "結果を示す")
    assert line[:3] == ("実験", "結果を示し", "た。")
    assert find(corpus, "実験 … 示した")[0].words == "実験 … 示した"
    assert find(corpus, "(示す(を(*&base=結果)))")[0].match == "実験結果を示した"
    assert [row.text for row in count(corpus, "?を[pos=動詞]")] == ["結果"]
    assert len(find(corpus, "(pos=VERB(pos=助詞))")) == 1


def test_a_fused_particle_can_open_a_phrase(tmp_path):
    sentences = clause("できるだけ", "で", "見=見る"), clause("日本", "で", "見=見る")
    corpus = corpus_from(tmp_path, conllu(*sentences, clause("本", "を", "見=見る")))
    assert [len(find(corpus, query)) for query in ("だけで", "だけ", "本で")] == [1, 0, 0]


def test_contractions_are_found_as_written(tmp_path):
    words = "er/PRON/2/nsubj geht/VERB/0/root zu/ADP/5/case dem/DET/5/det Arzt/NOUN/2/obl"
    text = conllu(words).replace("3\tzu", "3-4\tzum" + "\t_" * 8 + "\n3\tzu") + conllu(words)
    corpus = corpus_from(tmp_path, text)
    colloc("index", tmp_path / "corpus.conllu", "-o", tmp_path / "corpus.colloc")
    for searched in corpus, read_corpus(tmp_path / "corpus.colloc", keep_text=True):
        for query in "zum", "zum Arzt", "geht zum", "er ... zum ?":
            assert [line.sentence_number for line in find(searched, query)] == [0]
        assert [line.match for line in find(searched, "zu dem Arzt")] == ["zum Arzt", "zu dem Arzt"]


def test_s_expressions(tmp_path):
    corpus = corpus_from(tmp_path, "(a(b)(b)(c(b)))\n", "corpus.trees")
    assert [len(find(corpus, query)) for query in ("(a(b)(b))", "(a(b)(b)(b))", "b")] == [1, 0, 3]
    assert [line.words for line in find(corpus, "(c(b))").sorted("left")] == ["c b"]
    with pytest.raises(CollocError, match="no word order"):
        find(corpus, "a b")


def test_many_equal_siblings_are_cheap_and_costly_queries_stop(tmp_path):
    corpus = corpus_from(tmp_path, f"(a{'(b)' * 60})\n", "corpus.trees")
    assert len(find(corpus, f"(a{'(b)' * 40})", max_steps=2_000_000)) == 1
    with pytest.raises(LimitError, match="100,000 steps"):
        count(corpus, f"(a{'(?)' * 6})", max_steps=100_000)


def test_batches_join_up(tmp_path):
    corpus = corpus_from(tmp_path, "(a(b))\n(c(b))\n" * 3000, "corpus.trees")
    assert [line.sentence_number for line in find(corpus, "(a(b))")] == list(range(0, 6000, 2))
    assert [row[:2] for row in count(corpus, "(?(b))")] == [("a", 3000), ("c", 3000)]


def test_width_and_case_play_no_part(tmp_path):
    nouns = "SVM", "ＮＨＫ", "データ", "Web", "３"
    corpus = corpus_from(tmp_path, conllu(*(clause(noun, "を", "見=見る") for noun in nouns)))
    for typed, noun in zip(("ＳＶＭ", "NHK", "ﾃﾞｰﾀ", "web", "3"), nouns, strict=True):
        for query in f"{typed}を", f"(を({typed}))":
            assert [line.match for line in find(corpus, query)] == [f"{noun}を"]
    assert not find(corpus, "(form=NHK)")  # as keyness counts it


def test_a_figure_in_a_phrase(tmp_path):
    corpus = corpus_from(tmp_path, conllu(*(clause(f"表+{n}", "に", "見=見る") for n in "37A")))
    assert [line.match for line in find(corpus, "表⟨NUM⟩に")] == ["表3に", "表7に"]


def test_a_universal_tag_is_not_taken_for_the_tag_sets_own(tmp_path):
    corpus = corpus_from(tmp_path, conllu("geh/VERB:VVIMP/0/root mal/PART:ADV/1/x oft/ADV:ADV/1/x"))
    for row in count(corpus, "?", label="pos"):
        assert len(find(corpus, row.query)) == row.uses == 1
    for query in "[pos=adv]", "(pos=adv)", "(*&rel=X&pos=ADV)":
        assert [line.match for line in find(corpus, query)] == ["oft"]
    assert len(find(corpus, "[pos=VVIMP]")) == 1
    assert len(find(corpus.relabelled(open="ADV"), "⟨ADV⟩")) == 1


def test_phrases_know_classes_and_slots(corpus):
    view = corpus.relabelled(open="PROPN", classes={"in": "Up", "give": "⟨Hand⟩"})
    assert [line.match for line in find(view, "⟨PROPN⟩ ⟨Hand⟩")] == ["Zoë gave", "Al gives"]
    assert [line.match for line in find(view, "⟨Hand⟩ up")] == ["give up", "gives in"]
    assert len(find(view, "gives in")) == 1
    rows = count(view, "⟨Hand⟩ ?")
    assert [(row.text, len(find(view, row.query))) for row in rows] == [("up", 2), ("it", 1)]
    assert "goes by its class" in find(view, "(gave)").why_empty


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("give ～", "any one word is ?"),
        ("give .. up", "a gap is ..."),
        ('[lemma="give"]', "unquoted"),
        ("[word=give]", "unquoted"),
        ("(give&pos=VERB)", "(lemma=take&pos=VERB)"),
        ("give|take", "[lemma=take|give]"),
        ("“give up”", "quotation marks"),
        ("[pos=J]", "the commonest values are ADP"),
        ("giveup", "lacks “giveup”"),
    ],
)
def test_habits_from_elsewhere_get_advice(corpus, query, advice):
    assert advice in find(corpus, query).why_empty


def test_a_word_that_a_subset_lacks_is_named(corpus):
    assert "no node is al" in find(corpus.where("year=1990"), "(give(al))").why_empty


def test_a_class_replaces_a_tag_that_is_the_label(corpus):
    view = corpus.labelled("pos").relabelled(classes={"up": "way"})
    assert [len(find(view, query, label="pos")) for query in ("(ADP)", "(pos=ADP)")] == [2, 2]


def test_what_a_format_lacks_is_said(tmp_path):
    text = "* 0 -1D\n本\t名詞,一般,*,*,*,*,本,ホン,ホン\nEOS\n"
    with pytest.raises(CollocError, match=r"use a subtree, as in \(rel=D\)"):
        find(corpus_from(tmp_path, text, "corpus.cabocha"), "[rel=D]")


def test_a_typed_space_reads_a_token_that_is_one(tmp_path):
    tokens = "Windows", "\u3000", "XP", "版"
    lines = "".join(f"{token}\t名詞,一般,*,*,*,*,{token}\n" for token in tokens)
    corpus = corpus_from(tmp_path, f"* 0 -1D\n{lines}EOS\n", "corpus.cabocha")
    for query in "Windows XP版", "Windows\u3000XP 版":
        assert [line.match for line in find(corpus, query)] == ["Windows\u3000XP版"]


@pytest.mark.parametrize("by", [None, "document"])
def test_the_top_fillers_are_the_first_of_all(by):
    corpus = read_corpus(EXAMPLE, keep_text=True)
    rows = count(corpus, "(?(?))", by=by)
    assert rows == sorted(rows, key=lambda row: (-row.uses, row.text, row.value))
    for top in (0, 1, 50, len(rows) - 1, len(rows) + 1):
        assert count(corpus, "(?(?))", by=by, top=top) == rows[:top]


def test_a_wider_context_stays_within_the_document(tmp_path):
    one, two, three, four = (f"{word}/X/0/root" for word in ("One", "two", "three", "four"))
    text = conllu("# newdoc id = a", one, two, three, "# newdoc id = b", four)
    lines = find(corpus_from(tmp_path, text), "*", context=2).sorted("match")
    assert [line[:3] for line in lines] == [
        ("", "four", ""),
        ("", "One", " two three"),
        ("One two ", "three", ""),
        ("One ", "two", " three"),
    ]


def test_a_value_may_be_a_regular_expression(tmp_path):
    words = ["Prüfung", "ungern", "Zeitung", "a" * 40]
    corpus = corpus_from(tmp_path, conllu(*(f"{word}/NOUN/0/root" for word in words)))
    assert [line.match for line in find(corpus, r"[form=/\w+UNG/]")] == ["Prüfung", "Zeitung"]
    assert len(find(corpus, "(*&form!=/(pr|z).*/|x)")) == 2
    assert not find(corpus, "(form=/(form=/))")  # two slashes, as words
    for value, message in [
        ("(a", "no regular expression"),
        ("(a{999}){999}", "too large"),
        (r"(a|a|a?)*(a*)*\1\2[b-z]", "takes too long"),
    ]:
        with pytest.raises(CollocError, match=message):
            find(corpus, f"(form=/{value}/)")
