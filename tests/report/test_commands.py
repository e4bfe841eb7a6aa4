import csv
import json

import openpyxl
import pytest

from colloc_fast import Dictionary, read_corpus
from colloc_fast.report.terminal import print_matches
from tests.report.corpora import EXAMPLE, HOSTILE, colloc, write_hostile


def test_show_pipes_a_table_with_examples():
    run = colloc("show", "挙げられる", EXAMPLE, "--also", "予定", "--also", "存在しない語")
    header, *rows = (line.split("\t") for line in run.stdout.splitlines())
    assert header[:5] == ["text", "count", "assoc", "size", "pattern"]
    by_text = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    longer = by_text["問題として … 点が挙げられる"]
    assert (
        longer["variants"]
        == "問題として … 点が挙げられる (9, 56%); 点が問題として挙げられる (7, 44%)"
    )
    assert "【点が挙げられる】" in longer["example_1"]
    assert by_text["点が挙げられる"]["pattern"] == "(挙げる(が(点)))"
    assert "今後は … 予定である" in by_text
    assert "lacks 存在しない語" in run.stderr


@pytest.mark.parametrize("ending", ["jsonl", "csv", "xlsx"])
def test_a_score_that_a_pair_lacks_is_an_empty_cell(tmp_path, ending):
    output = tmp_path / f"out.{ending}"
    colloc("show", "役割を果たす", EXAMPLE, "--all-columns", "-o", output)
    assert read_table(output)["assoc"] in (None, "")


def test_the_terminal_shows_entries_and_no_control_characters(tmp_path, capsys):
    corpus = read_corpus(write_hostile(tmp_path), keep_text=True)
    dictionary = Dictionary(corpus)
    print_matches([dictionary.find(HOSTILE[1]), ([], dictionary.entries())])
    shown = capsys.readouterr().out
    assert "10 uses in 10 documents" in shown
    assert r"\x1b[31m" in shown


def read_table(path):
    if path.suffix == ".xlsx":
        rows = list(openpyxl.load_workbook(path).active.iter_rows())
        assert not any(cell.data_type == "f" for row in rows for cell in row)
        header, row, *_ = ([cell.value for cell in row] for row in rows)
    elif path.suffix == ".jsonl":
        return json.loads(path.read_text(encoding="utf-8").split("\n")[0])
    elif path.suffix == ".csv":
        header, row, *_ = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    else:
        header, row = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    return dict(zip(header, row, strict=True))


@pytest.mark.parametrize(
    ("ending", "source"),
    [("tsv", "=A1\\t<img"), ("jsonl", "=A1\t<img"), ("csv", "'=A1\t<img"), ("xlsx", "=A1\t<img")],
)
def test_corpus_text_stays_text_in_tables(tmp_path, ending, source):
    output = tmp_path / f"out.{ending}"
    colloc("dictionary", write_hostile(tmp_path), "--all-columns", "-o", output)
    row = read_table(output)
    assert all(word in row["example_1"] for word in HOSTILE[:3])
    assert row["source_1"].startswith(source)
    assert row["text"].startswith("'=a+b" if ending == "csv" else "=a+b")


def test_the_page_does_not_depend_on_jobs(tmp_path):
    for jobs in (1, 3):
        options = ["--min-count", 2, "--title", "Papers", "-j", jobs]
        colloc("dictionary", EXAMPLE, *options, "-o", tmp_path / f"{jobs}.html").check_returncode()
    assert (tmp_path / "1.html").read_bytes() == (tmp_path / "3.html").read_bytes()


@pytest.mark.parametrize("least", [1, 2])
def test_show_says_why_a_min_count_of_one_selects_less(tmp_path, least):
    path = tmp_path / "corpus.trees"
    path.write_text("(take(care))\n" * 2)
    said = colloc("show", "care", path, "--min-count", least).stderr
    assert ("one-off extensions" in said) == (least == 1)


def test_trees_without_text_make_entries(tmp_path):
    path = tmp_path / "corpus.trees"
    path.write_text("(take(care))\n" * 10 + "".join(f"(x{n}(y{n}))\n" for n in range(20)))
    assert colloc("show", "care", path).stdout.splitlines()[1].startswith("take care\t10\t")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dictionary", "-o", "out.pdf"], ".html or .tsv"),
        (["show", " "], "is empty"),
        (["show", "示す", "述べる"], "--also 述べる"),
    ],
)
def test_mistakes_get_one_message(arguments, message):
    run = colloc(*arguments, EXAMPLE)
    assert run.returncode == 1
    assert message in run.stderr
    assert "Traceback" not in run.stderr
