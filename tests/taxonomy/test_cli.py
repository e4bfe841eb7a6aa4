import json

import pytest

from tests.taxonomy.helpers import DEMO, run


def table(result):
    assert result.returncode == 0, result.stderr
    return [line.split("\t") for line in result.stdout.splitlines()]


def test_the_demo_gives_both_senses_of_bat(tmp_path):
    database = tmp_path / "demo.db"
    result = run("harvest", DEMO, "--db", database)
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.startswith("Read 1 document")
    assert [path.name for path in tmp_path.iterdir()] == ["demo.db"]
    header, *rows = table(run("senses", "Bats", "--db", database))
    assert header == ["sense", "hypernym", "score", "plain_score", "documents"]
    assert {(sense, hypernym) for sense, hypernym, *_ in rows} == {
        ("mammal", "mammal"),
        ("mammal", "animal"),
        ("mammal", "small mammal"),
        ("equipment", "wooden equipment"),
        ("equipment", "equipment"),
        ("equipment", "gear"),
    }


def test_hypernyms_and_hyponyms(demo_db, tmp_path):
    header, first, *_ = table(run("hypernyms", "fox", "--db", demo_db))
    assert (header[:3], first[0]) == (["term", "score", "documents"], "mammal")
    output = tmp_path / "trees.jsonl"
    assert table(run("hyponyms", "trees", "--db", demo_db, "--method", "paper", "-o", output)) == []
    rows = map(json.loads, output.read_text().splitlines())
    assert {row["term"] for row in rows} == {"oak", "alder", "willow"}


def test_why(demo_db):
    header, *rows = table(run("why", "crane", "machines", "--db", demo_db))
    assert header == ["hypernym", "pattern", "source", "sentence"]
    sentence = "The bridge is too weak for cranes, tractors and other machines."
    assert ["machine", "and other", DEMO.name, sentence] in rows


def test_weak_evidence_is_pointed_to(demo_db):
    result = run("hypernyms", "dormouse", "--db", demo_db, "--min-score", "0.9")
    assert len(table(result)) == 1
    assert "--min-score 0" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["senses", "badgr"], "near matches: badger"),
        (["senses", "\udcff"], "nothing on"),
        (["why", "oak", "bird"], "no sentence puts"),
        (["senses", "bat", "-o", "out.doc"], "end the name with"),
        (["harvest", "no-such-file"], "no such file"),
    ],
)
def test_errors(demo_db, arguments, message):
    result = run(*arguments, "--db", demo_db)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_a_query_makes_no_database(tmp_path):
    result = run("senses", "bat", "--db", tmp_path / "none.db")
    assert "taxonomy harvest" in result.stderr
    assert not any(tmp_path.iterdir())


def test_input_with_no_cue_says_so(tmp_path):
    for _ in range(2):
        result = run("harvest", "-", "--db", tmp_path / "a.db", stdin="Tiere wie Hunde bellen.")
        assert result.returncode == 1
        assert "no English cue" in result.stderr


def test_input_whose_records_are_all_skipped_gets_that_cause(tmp_path):
    result = run("harvest", "-", "--db", tmp_path / "a.db", stdin='{"text": "birds such as owls')
    assert result.returncode == 1
    assert "not valid JSON" in result.stderr
    assert "after skipping broken records" in result.stderr
    assert "English" not in result.stderr


def test_a_bad_file_does_not_stop_the_others(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "plain").write_text("Nothing here.")
    files = [tmp_path / "empty", tmp_path / "plain", DEMO]
    result = run("harvest", *files, "--db", tmp_path / "a.db")
    assert result.returncode == 1
    assert "empty: the file holds no text" in result.stderr
    assert f"in {tmp_path / 'plain'}" in result.stderr
    assert len(table(run("senses", "bat", "--db", tmp_path / "a.db"))) > 1
