from typing import final

from colloc_fast.corpus.model import Corpus
from colloc_fast.mining.occurrences import Occurrences

@final
class Speller:
    def __init__(self, corpus: Corpus) -> None: ...
    def tally(
        self, occurrences: Occurrences
    ) -> tuple[list[tuple[int, str, bool, int]], list[int]]: ...
