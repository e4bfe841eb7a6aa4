import pytest

from colloc_fast.corpus import read_corpus


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Writes a file in the working folder, so that messages hold its bare name."""
    monkeypatch.chdir(tmp_path)

    def save(data, name="input"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return name

    return save


@pytest.fixture
def read(save):
    return lambda data, **options: read_corpus(save(data), **options)
