import os
from pathlib import Path

from tests.tour import tour


def test_results_are_the_same_bytes_on_any_system_and_in_any_folder(tmp_path):
    """Under Wine, they are compared with those of a tour that was made on Linux."""
    made = os.environ.get("LINUX_RESULTS")
    expected = Path(made, "結果") if made else tour(tmp_path / "plain")
    found = tour(tmp_path / "表計算 #1 (100%)")
    assert sorted(os.listdir(found)) == sorted(os.listdir(expected))
    for file in expected.iterdir():
        assert (found / file.name).read_bytes() == file.read_bytes(), file.name
    assert "\t英語/a.txt\t" in (found / "why.tsv").read_text("utf-8")
