import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from colloc_fast.common.errors import InputError
from colloc_fast.corpus import read_corpus, write_index
from colloc_fast.corpus.model import Strings
from tests.corpus.samples import contents, documents, row, trees

TEXT = "# newdoc id = d\n# sent_id = 1\n" + row(1, "Cafés", 2, lemma="café") + row(2, "open", 0)


@pytest.fixture
def corpus(read):
    corpus = read(TEXT, label="lemma", keep_text=True)
    write_index(corpus, "saved")
    return corpus


def test_an_index_gives_its_corpus_back(corpus, save):
    mapped = read_corpus("saved", keep_text=True)
    assert contents(mapped) == contents(corpus)
    assert not mapped.labels.flags.writeable
    assert mapped.reading.formats == ("index",)
    assert read_corpus("saved").text is None
    packed = save(gzip.compress(Path("saved").read_bytes()), "packed")
    assert contents(read_corpus(packed, keep_text=True)) == contents(corpus)


def test_other_inputs_follow_the_label_of_an_index(corpus):
    joined = read_corpus(["input", "saved"])
    assert (trees(joined), documents(joined)) == (["(open(café))"] * 2, ["d", "d (saved)"])
    assert read_corpus(["saved", "input"], dedupe=True).reading.duplicates == 1
    with pytest.raises(InputError, match="saved: this index is labelled by lemma, not form"):
        read_corpus("saved", label="form")


def test_an_index_without_text(corpus):
    write_index(replace(corpus, text=None), "saved")
    assert trees(read_corpus("saved")) == trees(corpus)
    with pytest.raises(InputError, match="without its sentences"):
        read_corpus("saved", keep_text=True)


def test_a_newer_index_is_refused(corpus, read):
    data = Path("saved").read_bytes()
    with pytest.raises(InputError, match="version 2, newer"):
        read(data[:8] + b"\2" + data[9:])


def test_no_damage_changes_the_corpus_unnoticed(corpus, read):
    data = Path("saved").read_bytes()
    for at in range(12, len(data)):
        try:
            damaged = read(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], keep_text=True)
        except InputError as error:
            assert "index is damaged" in str(error)
        else:
            assert contents(damaged) == contents(corpus)  # the byte was padding
    for size in range(8, len(data), 7):
        with pytest.raises(InputError, match="index is damaged"):
            read(data[:size])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("labels", value) for value in ([0, 2], [-1, 0], [0])),
        *(("heads", value) for value in ([1, 0], [2, -1], [-2, -1], [-1])),
        *(("sentence_start", value) for value in ([], [0, 3], [1, 2], [0, 0, 2])),
        ("documents", [1]),
        ("is_content", [2, 1]),
        ("unit", "clauses"),
        ("vocabulary", Strings(np.array([97, 255]), np.array([0, 1, 2]))),
        ("vocabulary", Strings(np.array([195, 169]), np.array([0, 1, 2]))),
        ("vocabulary", Strings(np.array([97, 97]), np.array([0, 3, 2]))),
        *(("span_end", value) for value in ([6, 99], [4, 11], [6, 0], [6])),
    ],
)
def test_right_checksums_do_not_excuse_wrong_arrays(field, value, corpus):
    if field == "span_end":
        field, value = "text", replace(corpus.text, span_end=value)
    write_index(replace(corpus, **{field: value}), "saved")
    with pytest.raises(InputError, match="index is damaged"):
        read_corpus("saved", keep_text=True)


def test_saving_a_large_corpus_leaves_it_as_it_was(tmp_path):
    source = tmp_path / "large.trees"
    source.write_text("(a(b)(c))\n" * 100_000)
    corpus = read_corpus(source)
    write_index(corpus, tmp_path / "large.colloc")
    for kept in (corpus, read_corpus(tmp_path / "large.colloc")):
        assert kept.labels.tolist() == [0, 1, 2] * 100_000
