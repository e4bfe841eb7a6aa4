import json
import signal
import subprocess

import pytest
from wcwidth import wcswidth

from tests.cli.running import COLLOC, EXAMPLE, colloc, on_terminal, rows_of
from tests.systems import needs_signals

WORKED_EXAMPLE = """\
(挙げられる(として(例))(が(A)))
(挙げられる(が(B))(として(例)))
(挙げられる(として(例))(が(C)))
(降る(が(雨)))
(吹く(が(風))(強く))
"""


@pytest.fixture
def endless(tmp_path):
    """A corpus with more frequent patterns than can ever be listed."""
    path = tmp_path / "endless.trees"
    path.write_text(("(top" + "".join(f"(w{at})" for at in range(60)) + ")\n") * 10)
    return path


def test_the_worked_example_of_the_manual():
    [row] = rows_of(colloc("mine", "-", "--min-count", 3, input=WORKED_EXAMPLE).stdout)
    assert list(row)[:5] == ["text", "count", "assoc", "size", "pattern"]
    assert (row["pattern"], row["count"]) == ("(挙げられる(が)(として(例)))", "3")
    assert row["assoc"] == "2.256845"  # (log2(17 / 5) + 2 * log2(17 / 3)) / 3


def test_the_example_has_a_collocation_that_only_unordered_mining_finds():
    options = (EXAMPLE, "--gapped", "--min-size", 3)
    unordered = {row["text"]: row["count"] for row in rows_of(colloc("mine", *options).stdout)}
    assert unordered["問題として … 点が挙げられる"] == "16"
    assert all(" … " in text for text in unordered)
    run = colloc("compare", *options)
    ordered = {row["text"] for row in rows_of(colloc("mine", *options, "--ordered").stdout)}
    only_unot = [row["text"] for row in rows_of(run.stdout)]
    assert only_unot == [text for text in unordered if text not in ordered]
    assert "問題として … 点が挙げられる" in only_unot
    assert f"UNOT (unordered): {len(unordered)} collocations" in run.stderr
    assert f"Shared: {len(unordered.keys() & ordered)} wordings" in run.stderr


@pytest.mark.parametrize("command", ["mine", "patterns"])
def test_jobs_formats_and_an_index_give_the_same_rows(command, tmp_path):
    tsv = colloc(command, EXAMPLE, "--min-count", 3, "--jobs", 1).stdout
    assert colloc(command, EXAMPLE, "--min-count", 3, "--jobs", 3).stdout == tsv
    colloc("index", EXAMPLE, "-o", tmp_path / "papers.colloc")
    assert colloc(command, tmp_path / "papers.colloc", "--min-count", 3).stdout == tsv
    colloc(command, EXAMPLE, "--min-count", 3, "-o", tmp_path / "out.jsonl")
    records = map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines())
    assert [(record["pattern"], str(record["count"])) for record in records] == [
        (row["pattern"], row["count"]) for row in rows_of(tsv)
    ]


def test_an_index_in_its_corpus_folder_is_not_counted_with_it(tmp_path):
    (tmp_path / "papers.conllu").write_bytes(EXAMPLE.read_bytes())
    colloc("index", tmp_path, "-o", tmp_path / "all.colloc")
    assert "all.colloc: this index lies among" in colloc("mine", tmp_path, status=1).stderr


def test_trees_are_an_input_format():
    trees = colloc("trees", EXAMPLE).stdout
    assert colloc("patterns", "-", input=trees).stdout == colloc("patterns", EXAMPLE).stdout


def test_top_cuts_the_default_order_which_is_salience():
    lines = colloc("mine", EXAMPLE, "--sort", "salience").stdout.splitlines()
    assert lines[0].endswith("\tuses\tsalience")
    assert colloc("mine", EXAMPLE, "--top", 3).stdout.splitlines() == lines[:4]


def test_a_threshold_of_one_is_explained():
    one, two = (colloc("mine", EXAMPLE, "--min-count", count) for count in (1, 2))
    assert len(rows_of(one.stdout)) < len(rows_of(two.stdout))
    assert "one-off extensions" in one.stderr
    assert "one-off extensions" not in two.stderr
    assert "raise --min-count" in colloc("mine", "-", "--min-count", 1, input="(a(b(c)))").stderr


@pytest.mark.parametrize(
    "command", [["mine"], ["patterns"], ["compare"], ["dictionary"], ["show", "点"]]
)
def test_no_output_replaces_a_table_of_classes(command, tmp_path):
    classes = tmp_path / "classes.tsv"
    classes.write_text("word\tclass\n点\tplace\n", "utf-8")
    colloc(*command, EXAMPLE, "--classes", classes, "-o", classes, status=1)
    assert classes.read_text("utf-8") == "word\tclass\n点\tplace\n"


def test_a_star_differs_from_a_word_that_is_one():
    run = colloc("patterns", "-", "--min-count", 1, "--wildcard", input="(a\\ b(\\*))\n")
    found = {row["pattern"] for row in rows_of(run.stdout)}
    assert found == {"(a\\ b)", "(\\*)", "(a\\ b(*))", "(a\\ b(\\*))"}


@pytest.mark.parametrize(
    "key", ["salience", "assoc", "log_dice", "log_likelihood", "count", "uses"]
)
def test_sort(key):
    rows = rows_of(colloc("mine", EXAMPLE, "--sort", key).stdout)
    values = [float(row[key]) for row in rows]
    assert len(set(values)) > 2
    assert values == sorted(values, reverse=True)


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["mine", "--min-count", 5000], "no two linked nodes occur 5000 times; lower --min-count"),
        (["mine", "--min-size", 10], "--min-size"),
        (["mine", "--min-docs", 21], "lower --min-docs"),
        (["patterns", "--min-count", 5000], "lower --min-count"),
    ],
)
def test_an_empty_result_says_what_to_lower(arguments, advice):
    run = colloc(*arguments, EXAMPLE)
    assert rows_of(run.stdout) == []
    assert advice in run.stderr


def test_a_broken_tree_is_skipped_counted_and_named(tmp_path):
    path = tmp_path / "cycle.conllu"
    good = "1\tbees\t_\tNOUN\t_\t_\t2\t_\t_\t_\n2\thum\t_\tVERB\t_\t_\t0\t_\t_\t_\n\n"
    path.write_text(good * 3 + good.replace("\t0\t", "\t1\t"))
    run = colloc("mine", path, "--min-count", 3)
    assert [row["text"] for row in rows_of(run.stdout)] == ["bees hum"]
    assert f"{path.as_posix()}:10" in run.stderr
    assert "from 3 sentences (CoNLL-U, words); 1 bad sentence skipped" in run.stderr
    assert colloc("mine", path, "--strict", status=1).stdout == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--min-count", 0], "--min-count must be from 1"),
        (["--min-size", 11], "above --max-size"),
        (["-o", "out.txt"], ".tsv or .jsonl"),
        (["-o", "nowhere/out.tsv"], "does not exist"),
        (["-o", "-"], "leave out -o"),
        (["missing.conllu"], "missing.conllu: no such file"),
    ],
)
def test_mistakes_get_one_message(arguments, message):
    run = colloc("mine", EXAMPLE, *arguments, status=1)
    assert message in run.stderr
    assert run.stderr.count("\n") == 1


def test_a_terminal_gets_an_aligned_table_of_the_top_rows():
    shown = on_terminal("patterns", EXAMPLE, "--min-count", 3)
    assert "-o FILE" in shown
    rows = [line for line in shown.split("\r\n") if line.endswith(")")]
    counts = [int(row.split()[0]) for row in rows]
    assert len(rows) == 30
    assert counts == sorted(counts, reverse=True)
    lines = on_terminal("mine", EXAMPLE).split("\r\n")
    assert len({wcswidth(line[: line.index("  (")]) for line in lines if "  (" in line}) == 1


def test_a_closed_pipe_ends_quietly(endless):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COLLOC, "patterns", endless], **pipes) as process:
        assert process.stdout.readline() == b"count\tsize\tpattern\n"
        process.stdout.close()
        assert process.stderr.read() == b""


@needs_signals
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_old_output(endless, tmp_path, number):
    output = tmp_path / "out.tsv"
    output.write_text("old")
    command = [*COLLOC, "patterns", endless, "--min-size=50", "--max-size=0", "-o", output]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        # The warning ends with this advice. After it, the search has nothing more to say.
        assert any(b"--max-size" in line for line in process.stderr)
        assert any(tmp_path.glob(".*.partial"))
        process.send_signal(number)
        assert process.stderr.read().strip() == b""
    assert process.returncode == 128 + number
    assert output.read_text() == "old"
    assert set(tmp_path.iterdir()) == {endless, output}
