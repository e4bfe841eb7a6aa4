import signal
import subprocess
import sys
import threading

import pytest

from tests.systems import needs_signals
from tests.taxonomy.web import real_servers
from tests.taxonomy.web.servers import BRAVE_KEY, CONTACT, Corpus, Response, build_index
from tests.taxonomy.web.texts import CRANES

COMMAND = [sys.executable, "-m", "taxonomy"]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=":")
    monkeypatch.chdir(tmp_path)


def taxonomy(*arguments):
    return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=200)


def search_line(engine, url, *more):
    where = ["--engine", engine, "--url", url, "--allow-private"]
    return ["search", "crane", *where, "--contact", CONTACT, "--rate", "1000", *more]


def first_column(done):
    assert done.returncode == 0, done.stderr
    return {line.split("\t")[0] for line in done.stdout.splitlines()[1:]}


def check_search_to_senses(engine, url):
    done = taxonomy(*search_line(engine, url))
    assert first_column(done) == first_column(taxonomy("senses", "crane")) == {"bird", "machine"}
    assert "crane: 2 senses" in done.stderr and "24 pages" in done.stderr


def test_real_mediawiki(require, tmp_path):
    require(real_servers.has_mediawiki(), "Debian's mediawiki, php-cli and php-sqlite3")
    with real_servers.mediawiki(tmp_path, CRANES) as url:
        check_search_to_senses("wikipedia", url)
        assert f"{url}/index.php/Article_1" in taxonomy("why", "crane", "bird").stdout
        (tmp_path / "no-extracts").touch()
        done = taxonomy(*search_line("wikipedia", f"{url}/api.php", "--db=b.db", "--depth=0"))
        assert first_column(done) == {"bird", "machine"}


def test_real_searx(require, tmp_path, start):
    require(real_servers.SEARX_SETTINGS.exists(), "Debian's searx")
    index = tmp_path / "index.db"
    site = start(Corpus(build_index(index, CRANES)))
    with real_servers.searx(tmp_path, index, site.url) as url:
        check_search_to_senses("searxng", url)
        index.write_text("Its only engine fails from here on.")
        done = taxonomy(*search_line("searxng", url, "--db=b.db"))
        assert done.returncode == 1 and "no upstream engine that works" in done.stderr


def test_the_brave_key_goes_to_the_engine_alone(corpus, tmp_path):
    server = corpus(CRANES)
    done = taxonomy(*search_line("brave", server.url))
    assert first_column(done) == {"bird", "machine"}
    assert BRAVE_KEY not in done.stdout + done.stderr
    assert not any(BRAVE_KEY.encode() in file.read_bytes() for file in tmp_path.iterdir())
    assert {r.path for r in server.log if BRAVE_KEY in str(r.headers)} == {"/res/v1/web/search"}


def test_a_dry_run_sends_and_writes_nothing(site, tmp_path):
    done = taxonomy("search", "crane", "--url", site.url, "--dry-run", "--hyponym-docs", "7")
    assert done.stdout.splitlines()[:3] == [
        "query\tterm\tfinds\tpurpose\tdocuments",
        '"such as cranes"\tcrane\thypernyms\tword\t250',
        '"cranes such as"\tcrane\thyponyms\tword\t7',
    ]
    assert site.log == list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "give --contact"),
        (["--contact", CONTACT, "--rate", "nan"], "at least 0.01"),
        (["--contact", CONTACT, "--engine", "brave"], "set BRAVE_SEARCH_API_KEY"),
        (["--contact", CONTACT, "--db", "a.tsv", "-o", "a.tsv"], "give -o another name"),
    ],
)
def test_mistakes_are_named_before_any_work(site, tmp_path, monkeypatch, arguments, advice):
    monkeypatch.delenv("BRAVE_SEARCH_API_KEY")
    done = taxonomy("search", "crane", "--url", site.url, *arguments)
    assert done.returncode != 0 and advice in done.stderr and "Traceback" not in done.stderr
    assert site.log == list(tmp_path.iterdir()) == []


def test_no_hits_is_not_an_error(corpus):
    done = taxonomy(*search_line("searxng", corpus([]).url))
    assert first_column(done) == set() and "crane: no page said anything" in done.stderr


@needs_signals
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_a_run_stopped_midway_is_resumed(corpus, stop):
    server, midway, released = corpus(CRANES), threading.Event(), threading.Event()

    def stall(request):
        if request.query["q"] == '"machines such as"' and not released.is_set():
            midway.set()
            released.wait(100)
            return Response(status=503)
        return server.searxng(request)

    server.routes["/search"] = stall
    line = search_line("searxng", server.url)
    with subprocess.Popen([*COMMAND, *line], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert midway.wait(60)
            process.send_signal(signal.Signals[stop])
            assert "Traceback" not in process.communicate(timeout=20)[1]
        finally:
            process.kill()
            released.set()
    finished = {(r.path, str(r.query)) for r in server.log[:-1] if r.path == "/search"}
    finished |= {(f"/page/{number}", "{}") for number in range(1, 7)}
    del server.log[:]
    assert first_column(taxonomy(*line)) == {"bird", "machine"}
    assert not finished & {(r.path, str(r.query)) for r in server.log}
