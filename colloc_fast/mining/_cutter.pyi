from typing import final

from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.strings import Buffer
from colloc_fast.mining._filter import PairFilter

@final
class Cutter:
    def __init__(
        self, corpus: Corpus, ranks: Buffer, edges: PairFilter, *, ordered: bool
    ) -> None: ...
