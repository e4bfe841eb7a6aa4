import pytest

from colloc_fast import Dictionary, read_corpus
from tests.dictionary.dictionaries import FEW
from tests.report.corpora import EXAMPLE


@pytest.fixture(scope="session")
def papers():
    return Dictionary(read_corpus(EXAMPLE, keep_text=True), FEW)
