import pytest

from colloc_fast.corpus import read_corpus


@pytest.fixture
def read(save):
    return lambda data, **options: read_corpus(save(data), **options)
