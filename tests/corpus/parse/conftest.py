from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def spacy(require):
    require(find_spec("spacy") and find_spec("ja_ginza"), "GiNZA, from the extra ja")
    import spacy

    return spacy


@pytest.fixture(scope="session")
def ginza(spacy):
    return spacy.load("ja_ginza")
