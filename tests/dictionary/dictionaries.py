"""Small dictionaries to test with."""

from colloc_fast import Dictionary, Settings
from tests.search import corpora as searched

FEW = Settings(min_count=3)


def texts(rows):
    return [row.text for row in rows]


def tagged(folder, sentences, other="x{0}/NOUN/2/dep y{0}/NOUN/0/root"):
    text = searched.conllu(*sentences, *map(other.format, range(40)))
    return Dictionary(searched.corpus_from(folder, text), FEW)
