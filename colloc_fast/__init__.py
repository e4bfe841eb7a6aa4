"""Collocations of any length, with gaps and in any word order.

>>> corpus = read_corpus("papers.conllu")
>>> for collocation in mine(corpus, Settings(min_count=5, gapped=True)):
...     print(collocation.text, collocation.count)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from colloc_fast.common.errors import CollocError as CollocError
    from colloc_fast.corpus import read_corpus as read_corpus
    from colloc_fast.corpus.model import Corpus as Corpus
    from colloc_fast.dictionary import Dictionary as Dictionary
    from colloc_fast.frequent import FrequentPattern as FrequentPattern
    from colloc_fast.frequent import frequent_patterns as frequent_patterns
    from colloc_fast.lexicon.collocations import Collocation as Collocation
    from colloc_fast.lexicon.collocations import Collocations as Collocations
    from colloc_fast.lexicon.collocations import mine as mine
    from colloc_fast.mining.settings import Settings as Settings

# Names load on first use, so that a command pays only for what it needs.
_HOMES = {
    "CollocError": "common.errors",
    "Collocation": "lexicon.collocations",
    "Collocations": "lexicon.collocations",
    "Corpus": "corpus.model",
    "Dictionary": "dictionary",
    "FrequentPattern": "frequent",
    "Settings": "mining.settings",
    "frequent_patterns": "frequent",
    "mine": "lexicon.collocations",
    "read_corpus": "corpus",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
