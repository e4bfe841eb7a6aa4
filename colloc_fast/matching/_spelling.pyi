from typing import final

from colloc_fast.corpus.model import Corpus
from colloc_fast.matching.occurrences import Occurrences
from colloc_fast.matching.wording import Spelling

@final
class Speller:
    def __init__(self, corpus: Corpus, *, as_written: bool) -> None: ...
    def tally(
        self, occurrences: Occurrences
    ) -> tuple[dict[Spelling, int], dict[tuple[Spelling, str], int]]: ...
