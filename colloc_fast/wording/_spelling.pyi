from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.wording.occurrences import Occurrences
from colloc_fast.wording.spellings import Spellings

@final
class Speller:
    def __init__(self, corpus: Corpus, *, as_written: bool) -> None: ...
    def tally(
        self, occurrences: Occurrences
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_], Strings, Strings]: ...

def commonest(spellings: Spellings) -> NDArray[np.int64]: ...
