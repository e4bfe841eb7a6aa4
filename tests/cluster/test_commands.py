"""`--cluster` as users give it, and what they are told when it cannot work."""

import logging
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import psutil
import pytest

import colloc_fast
from colloc_fast import CollocError, cluster
from colloc_fast.cluster import connection
from tests.cluster.processes import ROOT, Pool, command, said, wait_until
from tests.corpus.parse.conftest import english_model, spacy  # noqa: F401 (fixtures)

colloc = partial(command, "colloc_fast")
EXAMPLES = ROOT / "examples"
PAPERS = EXAMPLES / "papers.conllu"


def test_a_local_cluster_mines_the_same():
    arguments = "mine", PAPERS, "--min-count", "3", "--select", "core", "--jobs", "2"
    assert said(colloc(*arguments, "--cluster", "local")) == said(colloc(*arguments, check=True))


def test_a_local_cluster_listens_on_loopback_and_wants_its_key():
    with cluster.connect("local", 1) as client:
        worker = psutil.Process(*client.run(os.getpid).values())
        sockets = psutil.Process().net_connections() + worker.net_connections()
        assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
        assert client.scheduler.address.startswith("tls://127.0.0.1:")


def test_dask_keeps_its_log_to_itself(pool):
    """When a worker is lost, the client's logger warns, and that one has a level of its own."""
    loggers = [logging.getLogger(name) for name in ("distributed.client", "distributed.gc")]
    with cluster.connect(pool.address):
        assert not any(logger.isEnabledFor(logging.CRITICAL) for logger in loggers)
    assert all(logger.isEnabledFor(logging.WARNING) for logger in loggers)


def test_dask_is_imported_only_when_asked_for():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "colloc_fast", "mine", PAPERS],
        capture_output=True,
        text=True,
        check=True,
    )
    assert not [
        name
        for name in ("dask", "distributed", "fsspec", "colloc_fast.cluster")
        if name in run.stderr
    ]


def test_relative_paths_keep_their_names(pool, tmp_path):
    pool.resize(2)
    text = PAPERS.read_text("utf-8").replace("# newdoc", "#").replace("\n3\t", "\nx\t", 1)
    (tmp_path / "papers.conllu").write_text(text, "utf-8")
    index = partial(colloc, "index", "papers.conllu", "-o", "papers.colloc", cwd=tmp_path)
    expected, content = said(index(check=True)), (tmp_path / "papers.colloc").read_bytes()
    assert expected[2].startswith("Skipped papers.conllu:")
    (tmp_path / "papers.colloc").unlink()
    assert said(index("--cluster", pool.address)) == expected
    assert (tmp_path / "papers.colloc").read_bytes() == content


def test_parsing(pool, english_model, tmp_path):  # noqa: F811
    pool.resize(2)
    for number in range(3):
        (tmp_path / f"{number}.txt").write_text(f"Cats chase {number} mice. Dogs chase.\n\n" * 150)
    arguments = "parse", tmp_path, "--model", english_model
    expected = said(colloc(*arguments, "--jobs", "1", check=True))
    assert said(colloc(*arguments, "--cluster", pool.address)) == expected


def test_documents_are_parsed_on_the_way(pool, tmp_path):
    pool.resize(2)
    papers = "".join(path.read_text("utf-8") for path in sorted(EXAMPLES.glob("papers/*")))
    (long := tmp_path / "long.txt").write_text(papers * 12, "utf-8")  # it spans several shards
    index = partial(colloc, "index", EXAMPLES / "papers", long, PAPERS, "-o", tmp_path / "a.colloc")
    expected, content = said(index(check=True)), (tmp_path / "a.colloc").read_bytes()
    assert said(index("--cluster", pool.address)) == expected
    assert (tmp_path / "a.colloc").read_bytes() == content


@pytest.fixture
def server():
    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=EXAMPLES)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_urls(pool, server):
    expected = colloc_fast.mine(colloc_fast.read_corpus(PAPERS))
    for url in f"http://{server}/papers.conllu", PAPERS.as_uri():
        assert colloc_fast.mine(colloc_fast.read_corpus(url)) == expected
        assert cluster.mine(cluster.read_corpus(pool.resize(2), url)) == expected
    with pytest.raises(CollocError, match=rf"^http://{server}/none\?a=1&Signature=: no such file"):
        cluster.read_corpus(pool.client, f"http://me:secret@{server}/none?a=1&Signature=secret")


def test_a_folder_at_a_url_is_read_as_one_on_disk():
    names = ["a/z", "a.trees", "b"]
    for name in [*reversed(names), ".hidden/x"]:
        fsspec.filesystem("memory").pipe(f"/corpus/{name}", b"(a(b))\n")
    documents = colloc_fast.read_corpus("memory://corpus/").document_names
    assert [documents[at] for at in range(len(documents))] == [
        f"memory://corpus/{name}" for name in names
    ]


def test_an_output_cannot_replace_an_input_named_by_url(tmp_path):
    index = tmp_path / "a b.colloc"
    colloc("index", PAPERS, "-o", index, check=True)
    assert "is also an input" in colloc("index", index.as_uri(), "-o", index).stderr


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        for wrong in address, "nonsense://127.0.0.1:1":
            refusal = pytest.raises(CollocError, match=f"no Dask scheduler answers at {wrong}")
            with refusal, cluster.connect(wrong):
                pass
    assert colloc("mine", PAPERS, "--cluster", "").stderr.startswith("Error: --cluster is empty")


def test_files_that_workers_cannot_see(pool, require):
    require(Path("/proc/self/cwd").exists(), "/proc")
    pool.resize(2)
    own = "/proc/self/cwd/papers.conllu"  # another file for each process
    run = colloc("mine", own, "--cluster", pool.address, cwd=EXAMPLES)
    assert run.returncode == 1
    assert run.stderr.startswith(f"Error: {own}: the worker at tcp://127.0.0.1:")
    assert "cannot see this file" in run.stderr
    run = colloc("mine", "-", "--cluster", pool.address, input="(a(b))")
    assert run.stderr.startswith("Error: standard input: workers cannot read a stream")


def test_missing_and_mismatched_workers_and_a_lost_scheduler(tmp_path, monkeypatch):
    other = tmp_path / "other"
    for package in "colloc_fast", "taxonomy":
        shutil.copytree(ROOT / package, other / package, ignore=shutil.ignore_patterns("*.cpp"))
    (other / "colloc_fast" / "newer.py").write_text("NEWER = True\n")
    with closing(Pool(tmp_path)) as pool:
        pool.start()
        with monkeypatch.context() as patch, pytest.raises(CollocError, match="has had no worker"):
            patch.setattr(connection, "WORKER_SECONDS", 0.1)
            cluster.read_corpus(pool.client, PAPERS)

        pool.add()
        [first], corpus = pool.workers(), cluster.read_corpus(pool.client, PAPERS)
        pool.add(source=other)
        with pytest.raises(CollocError, match=r"^the worker at tcp\S+ has colloc-fast .* but this"):
            cluster.read_corpus(pool.client, PAPERS)
        pool.kill(first)
        with pytest.raises(CollocError, match=r"^a worker has colloc-fast .* but this"):
            cluster.mine(corpus)  # on one that joined later

        pool.resize(0)
        corpus = cluster.read_corpus(pool.resize(1), PAPERS)
        pool.resize(0)
        threading.Timer(0.5, pool.scheduler.send_signal, [signal.SIGKILL]).start()
        with pytest.raises(CollocError, match="the scheduler was lost"):
            cluster.mine(corpus)


def test_an_interrupt_leaves_no_process_behind(shared):
    large = shared / "data" / "large"
    run = psutil.Popen(
        [sys.executable, "-m", "colloc_fast", "mine", large, "--cluster", "local", "--jobs", "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )

    def is_reading():
        with suppress(psutil.Error):  # a child may end while we look
            return any(".xz" in file.path for one in run.children() for file in one.open_files())

    wait_until(is_reading)
    children = run.children()
    os.killpg(run.pid, signal.SIGINT)
    output, errors = run.communicate(timeout=60)
    assert (run.returncode, output, errors.strip()) == (130, b"", b"")
    wait_until(lambda: not any(one.is_running() and one.status() != "zombie" for one in children))
