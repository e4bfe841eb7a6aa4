"""`colloc parse` as users run it."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from colloc_fast.corpus.parse.checkpoint import checkpoint_path
from tests.systems import needs_signals

COLLOC = [sys.executable, "-m", "colloc_fast"]
EXAMPLES = Path(__file__).parents[3] / "examples"
PAPERS = sorted((EXAMPLES / "papers").glob("*.txt"))


def colloc(*arguments, **options):
    return subprocess.run(
        [*COLLOC, *arguments], capture_output=True, encoding="utf-8", check=True, **options
    )


def mine_gapped(corpus, *options):
    lines = colloc("mine", corpus, "--gapped", "--min-size", "3", *options).stdout.splitlines()
    return {text: int(count) for text, count, *_ in (line.split("\t") for line in lines[1:])}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_text_goes_to_collocations(tmp_path):
    summary = colloc("parse", EXAMPLES / "papers", "-o", parsed := tmp_path / "a.conllu").stderr
    assert summary == "Parsed 315 sentences in 20 documents with the built-in parser.\n"
    assert mine_gapped(parsed)["今後は … 予定である"] >= 10


def test_the_example_has_a_collocation_that_only_both_word_orders_make_frequent():
    corpus, phrase = EXAMPLES / "papers.conllu", "問題として … 点が挙げられる"
    assert mine_gapped(corpus)[phrase] == 16
    assert phrase not in mine_gapped(corpus, "--ordered")
    patterns = colloc("patterns", corpus, "--ordered", "--min-count", "5").stdout
    assert "\n9\t5\t(挙げられる(として(問題))(が(点)))" in patterns
    assert "\n7\t5\t(挙げられる(が(点))(として(問題)))" in patterns


def test_the_bundled_parse_holds_the_bundled_text():
    lines = (EXAMPLES / "papers.conllu").read_text("utf-8").splitlines()
    sentences = [line.removeprefix("# text = ") for line in lines if line.startswith("# text")]
    assert "".join(sentences) == "".join("".join(p.read_text("utf-8").split()) for p in PAPERS)


def test_standard_input_goes_to_standard_output(english_model):
    result = colloc("parse", "-", "--model", english_model, input="Cats chase mice.")
    assert result.stdout.startswith(
        "# newdoc id = standard input\n# sent_id = 1-1\n# text = Cats chase mice.\n1\tCats\t"
    )


@contextmanager
def half_done(text, output):
    """A run on one core that has just saved its first parse."""
    log = Path(f"{checkpoint_path(output)}-wal")
    command = [*COLLOC, "parse", text, "-o", output, "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as run:
        try:
            # Until a parse is committed, SQLite's log holds just the few pages of the schema.
            wait_until(lambda: log.exists() and log.stat().st_size > 300_000)
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


@needs_signals
def test_an_interrupted_or_killed_run_resumes_to_the_same_bytes(tmp_path, tmp_path_factory):
    text, output = tmp_path_factory.mktemp("text") / "papers.txt", tmp_path / "papers.conllu"
    papers = "".join(paper.read_text("utf-8") for paper in PAPERS)
    text.write_text("".join(papers.replace("。", f"({n})。") for n in range(60)), "utf-8")
    colloc("parse", text, "-o", parsed := text.with_suffix(".conllu"), "--jobs", "2")
    with half_done(text, output) as run:
        os.killpg(run.pid, signal.SIGINT)
        message = run.communicate(timeout=60)[1].decode()
    assert run.returncode == 130
    assert message.strip() == f"Stopped. The same command resumes, from {checkpoint_path(output)}."
    assert list(tmp_path.iterdir()) == [checkpoint_path(output)]

    with half_done(text, output) as run:
        run.kill()
        run.communicate(timeout=60)
    assert not output.exists()

    summary = colloc("parse", text, "-o", output, "--jobs", "1").stderr
    assert "was kept from an interrupted run" in summary
    assert output.read_bytes() == parsed.read_bytes()
    assert list(tmp_path.iterdir()) == [output]
