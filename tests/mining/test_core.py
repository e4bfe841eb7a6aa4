import pytest

from colloc_fast import CollocError, Settings, mine
from colloc_fast.wording.spellings import close_brackets
from tests.report.corpora import corpus_of

CORE = Settings(select="core", min_count=3)


def texts(corpus, settings=CORE):
    return [row.text for row in mine(corpus, settings)]


def test_wording_keeps_case_and_inner_punctuation(tmp_path):
    corpus = corpus_of(tmp_path, ["Paris|0~ ,|3 Texas|1~ .|1"] * 3 + ["paris|0 texas|1"] * 2)
    assert texts(corpus) == ["Paris, Texas"]
    assert texts(corpus, Settings(min_count=3)) == ["paris texas"]


def test_lemmas_are_worded_in_their_commonest_form(tmp_path):
    sentences = ["took|0|take steps|1|step"] * 3 + ["takes|0|take step|1|step"] * 2
    [row] = mine(corpus_of(tmp_path, sentences, label="lemma"), CORE)
    assert (row.text, row.count, row.pattern) == ("took steps", 5, "(take(step))")


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("喜び」「悲しみ", "「喜び」「悲しみ」"),
        ("a (b [c", "a (b [c])"),
        ("f(x) = y", "f(x) = y"),
        ("式(1 … 用いる", "式(1) … 用いる"),
        ("(a … b)", "(a … b)"),
    ],
)
def test_cut_brackets_are_closed(text, closed):
    assert close_brackets(text) == closed


@pytest.mark.parametrize(("whole", "expected"), [(1, ["database"]), (2, [])])
def test_a_split_word_is_no_entry(tmp_path, whole, expected):
    sentences = ["data|2~ base|0"] * 8 + ["database|0"] * whole + ["basedata|0"] * 8
    assert texts(corpus_of(tmp_path, sentences)) == expected


def test_words_written_apart_are_not_a_split_word(tmp_path):
    assert texts(corpus_of(tmp_path, ["black|2 bird|0", "blackbird|0"] * 4)) == ["black bird"]


def test_symbols_are_not_content_words(tmp_path):
    assert texts(corpus_of(tmp_path, ["``|2 word|0", "page|0 1|1"] * 4)) == ["page 1"]


def test_core_refuses_a_corpus_read_without_its_text(tmp_path):
    with pytest.raises(CollocError, match="no column"):
        mine(corpus_of(tmp_path, ["a|0"], keep_text=False, columns=[]), CORE)
