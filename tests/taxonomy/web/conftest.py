import os
from contextlib import ExitStack

import pytest

from tests.taxonomy.web.fence import sitecustomize as fence
from tests.taxonomy.web.servers import BRAVE_KEY, Corpus, Site, build_index


@pytest.fixture(autouse=True)
def fence_log(monkeypatch, tmp_path_factory):
    """Fails a test if it, or a process that it starts, reaches for any server but the tests'."""
    log = tmp_path_factory.mktemp("fence") / "breaches"
    log.touch()
    monkeypatch.setenv("FENCE_LOG", str(log))
    monkeypatch.setenv("PYTHONPATH", os.path.dirname(fence.__file__), prepend=os.pathsep)
    monkeypatch.setenv("BRAVE_SEARCH_API_KEY", BRAVE_KEY)
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "TAXONOMY_CONTACT":
            monkeypatch.delenv(name)
    yield log
    assert log.read_text() == ""


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def start():
    """Runs a mock server until the test ends."""
    with ExitStack() as stack:
        yield lambda server: stack.enter_context(server.running())


@pytest.fixture
def site(start):
    return start(Site())


@pytest.fixture
def corpus(start):
    """Starts a search server over some texts."""
    return lambda texts: start(Corpus(build_index(":memory:", texts)))
