"""Collocations of any length, with gaps and in any word order.

>>> corpus = read_corpus("papers.conllu")
>>> for collocation in mine(corpus, Settings(min_count=5, gapped=True)):
...     print(collocation.text, collocation.count)
"""

import lazy_loader

# The names in __init__.pyi load on first use, so that a command pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
