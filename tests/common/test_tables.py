import csv
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.common.errors import CollocError
from colloc_fast.results import writing as tables
from colloc_fast.results.writing import write_table

COLUMNS = ("text", "count", "score")
TEXTS = ["今後は", "=1+1", "-x", " @a", "＝1", 'say "hi", {0}', "a\tb\nc", "</script>", "007"]
TEXTS.append("<r>a & b</r>")  # how a sheet spells rich text
ROWS = [(text, number, -number / 3) for number, text in enumerate(TEXTS)]


def written(path):
    write_table(COLUMNS, iter(ROWS), path)
    return path


def test_tsv_escapes_only_tabs_and_line_breaks(tmp_path):
    lines = written(tmp_path / "out.tsv").read_text("utf-8").split("\n")
    assert lines[:3] == ["text\tcount\tscore", "今後は\t0\t0.000000", "=1+1\t1\t-0.333333"]
    assert lines[6:8] == ['say "hi", {0}\t5\t-1.666667', "a\\tb\\nc\t6\t-2.000000"]


def test_json_lines_are_exact(tmp_path):
    lines = written(tmp_path / "out.jsonl").read_text("utf-8").splitlines()
    assert [json.loads(line)["text"] for line in lines] == TEXTS
    assert json.loads(lines[1]) == {"text": "=1+1", "count": 1, "score": -0.333333}


def test_csv_opens_as_japanese_and_holds_no_formula(tmp_path):
    path = written(tmp_path / "out.csv")
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
    with path.open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    assert [row[0] for row in rows] == ["今後は", "'=1+1", "'-x", "' @a", "'＝1", *TEXTS[5:]]
    assert rows[1][2] == "-0.333333"


def test_xlsx_keeps_text_as_text(tmp_path):
    _, *rows = openpyxl.load_workbook(written(tmp_path / "out.xlsx")).active
    assert [(row[0].value, row[0].data_type) for row in rows] == [(text, "s") for text in TEXTS]
    assert [cell.value for cell in rows[1][1:]] == [1, -0.333333]


@pytest.mark.parametrize("limit", ["XLSX_ROWS", "XLSX_CHARACTERS"])
def test_what_a_sheet_cannot_hold_is_refused_not_cut(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 5)
    with pytest.raises(CollocError, match=r"write \.tsv"):
        written(tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == []


@given(st.floats(allow_nan=False), st.integers())
def test_tsv_writes_numbers_as_python_does(real, whole):
    written = tables.table_bytes(["real", "whole"], [(real, whole)], ".tsv")
    assert written.decode() == f"real\twhole\n{real:z.6f}\t{whole}\n"
