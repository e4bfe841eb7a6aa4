"""Documents as a corpus."""

import io
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from colloc_fast import read_corpus
from colloc_fast.cli import colloc
from colloc_fast.common.errors import InputError
from colloc_fast.corpus.parse.run import parse_text
from tests.corpus.samples import trees
from tests.documents.files import each_format

PAPERS = Path(__file__).parents[2] / "examples" / "papers"
RAIN = "雨が降る。"
PARSED = "1\t雪\t雪\tNOUN\t名詞\t_\t0\troot\t_\tBunsetuBILabel=B\n\n"


def texts(corpus):
    return corpus.strings("text").tolist()


def test_an_index_of_documents_is_that_of_their_parse(tmp_path):
    parse_text(PAPERS, tmp_path / "a.conllu")
    CliRunner().invoke(colloc, ["index", str(PAPERS), "-o", str(tmp_path / "a.colloc")])
    direct, expected = read_corpus(tmp_path / "a.colloc"), read_corpus(tmp_path / "a.conllu")
    assert (trees(direct), texts(direct)) == (trees(expected), texts(expected))
    assert direct.document_names.tolist() == expected.document_names.tolist()
    assert direct.metadata(1) == {"file": "02-dialect-speech.txt", "folder": "papers"}


def test_each_format_is_a_corpus_alone_or_in_a_folder_or_archive(tmp_path):
    paragraphs = ["干潟には多くの鳥が集まる。", "調査は春と秋に行う。"]
    (folder := tmp_path / "texts").mkdir()
    for name, content in (files := each_format(paragraphs)).items():
        (folder / name).write_bytes(content)
        assert texts(read_corpus(folder / name))[-2:] == paragraphs, name
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        archive.writestr("a.md", RAIN)
    assert texts(read_corpus(folder)).count(paragraphs[0]) == len(files)
    assert texts(read_corpus(tmp_path / "texts.zip")) == [RAIN]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "番号\ttext" + "\t他" * 8 + f"\n1\t{RAIN}" + "\t3" * 8),
        ("a.txt", f"(趣旨)\n\n* 箇条\n\n値 は 1 と 2 と 3 と 4\n\n{RAIN}\n"),
    ],
)
def test_text_that_resembles_a_parse_is_text(tmp_path, name, content):
    (tmp_path / name).write_text(content, "utf-16")
    assert texts(read_corpus(tmp_path / name))[-1] == RAIN


@pytest.mark.parametrize(("content", "expected"), [(RAIN, RAIN), (PARSED, "雪")])
def test_standard_input_may_be_either(monkeypatch, content, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert texts(read_corpus("-")) == [expected]


def test_a_treebank_s_folder_is_not_parsed_but_may_stand_beside_documents(tmp_path):
    (treebank := tmp_path / "treebank").mkdir()
    for name, content in {"a.conllu": PARSED, "a.txt": "雪", "README.md": "説明です。"}.items():
        (treebank / name).write_text(content, "utf-8")
    (tmp_path / "b.txt").write_text(RAIN, "utf-8")
    corpus = read_corpus([tmp_path / "b.txt", treebank])
    assert texts(corpus) == ["雪", RAIN]
    assert [Path(name).name for name in corpus.reading.passed_over] == ["README.md", "a.txt"]


def test_an_index_and_its_own_documents_do_not_count_twice(tmp_path):
    papers = shutil.copytree(PAPERS, tmp_path / "papers", copy_function=shutil.copyfile)
    CliRunner().invoke(colloc, ["index", str(papers), "-o", str(index := tmp_path / "a.colloc")])
    with pytest.raises(InputError, match="would count twice"):
        read_corpus([index, papers])


def test_another_language_needs_a_model(tmp_path):
    (tmp_path / "a.txt").write_text("Cats chase mice.")
    result = CliRunner().invoke(colloc, ["mine", str(tmp_path)])
    assert "a.txt: this is not Japanese" in str(result.exception)
    assert "model" in str(result.exception)


def test_terms_and_the_text_field_reach_the_parser(tmp_path, capsys):
    (tmp_path / "a.csv").write_text(f"問,答\n{RAIN},君の名はを見た。\n", "utf-8")
    corpus = read_corpus(tmp_path / "a.csv", text_field="答", terms=["君の名は"])
    assert "君の名は" in corpus.vocabulary.tolist() and texts(corpus) == ["君の名はを見た。"]
    parse_text(tmp_path / "a.csv", tmp_path / "a.conllu", text_field="答")
    read_corpus(tmp_path / "a.conllu", terms=["君の名は"])
    assert "changes nothing" in capsys.readouterr().err
