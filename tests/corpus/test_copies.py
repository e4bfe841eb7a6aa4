"""Nothing counts twice, and no result tells where the user keeps their files."""

from pathlib import Path

import pytest

from colloc_fast import CollocError, read_corpus
from tests.cli.running import colloc
from tests.corpus.samples import documents, row


def text(word, count=20):
    return "".join(row(1, f"{word}{n}", 2) + row(2, "fell", 0) + "\n" for n in range(count))


def test_backups_and_copies_are_left_out(save, capsys):
    Path("a").mkdir()
    for name in "p.conllu", "p (1).conllu", "p - Copy.conllu", "p_old.conllu", "p.conllu.1":
        save(text("rain"), f"a/{name}")
    for name in "p.conllu~", "p.conllu.bak-0401", "p (2).conllu", "q.conllu.orig":
        save(text("snow", 1), f"a/{name}")
    Path("a/backup").mkdir()
    save(text("rain"), "a/backup/p.conllu")
    for given in "a", "a/*":
        names = read_corpus(given).document_names.tolist()
        assert names == ["a/p (2).conllu", "a/p.conllu", "a/q.conllu.orig"]
    assert "p.conllu~ is a backup of a/p.conllu" in capsys.readouterr().err


def test_an_index_is_not_read_with_what_it_holds(save):
    Path("a").mkdir()
    weeks = [save(text(f"w{n}-"), f"a/week{n}.conllu") for n in range(3)]
    save(text("w1-"), "renamed.conllu")
    colloc("index", *weeks[:2], "-o", "a/all.colloc")
    colloc("index", *weeks[1:], "-o", "late.colloc")
    for other in weeks[1], "renamed.conllu", "late.colloc", "a/*":
        with pytest.raises(CollocError, match=r"colloc: this index holds the text of \w+.conllu"):
            read_corpus(["a/all.colloc", other])
    assert read_corpus(["a/all.colloc", weeks[2]]).sentence_count == 60
    assert read_corpus(["a/all.colloc", weeks[1]], dedupe=True).sentence_count == 40


def test_a_file_is_cited_by_its_path_under_what_was_given(save):
    for name in "x/sub/1.conllu", "x/2.conllu", "y/2.conllu":
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        save(text(name, 1), name)
    x, y = Path("x").absolute(), Path("y").absolute()
    assert documents(read_corpus(x)) == ["2.conllu", "sub/1.conllu"]
    assert documents(read_corpus(y / "2.conllu")) == ["2.conllu"]
    assert documents(read_corpus([x, y])) == ["x/2.conllu", "x/sub/1.conllu", "y/2.conllu"]


def test_a_file_with_many_faults_is_not_trusted(save):
    faulty = row(1, "rain", 7) + row(2, "fell", 0) + "\n"
    assert read_corpus(save(text("a", 60) + faulty * 6)).reading.skipped == 6
    with pytest.raises(CollocError, match="6 of the file's 26 sentences are bad, so the others"):
        read_corpus(save(text("a") + faulty * 6))
