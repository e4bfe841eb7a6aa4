import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from colloc_fast.common.errors import set_interface

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_encoding():
    """On Windows the tests run in Python's UTF-8 mode. The commands that they start must not."""
    os.environ.pop("PYTHONUTF8", None)


@pytest.fixture(scope="session")
def require():
    """Skips a test whose prerequisite is missing; in CI that is a failure."""

    def check(available, what):
        if not available:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")

    return check


@pytest.fixture(scope="session")
def shared(require):
    """The folder of real corpora and reference results, beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    require(folder.is_dir(), "the reference data in ../shared")
    return folder


@pytest.fixture(autouse=True)
def python_interface():
    """A command that a test runs in this process must not change the next test's messages."""
    yield
    set_interface("python")


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a file in the working folder, so that messages hold its bare name."""
    monkeypatch.chdir(tmp_path)

    def save(data, name="input"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return name

    return save
