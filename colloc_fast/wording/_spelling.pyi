from typing import Literal, final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.wording.spellings import Spellings
from colloc_fast.wording.uses import Uses

@final
class Speller:
    def __init__(self, corpus: Corpus, style: Literal["labels", "written", "heading"]) -> None: ...
    def tally(
        self, uses: Uses, given: NDArray[np.int32] | None = None, *, by_text: bool = False
    ) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]: ...
    def spell(
        self, uses: Uses, given: NDArray[np.int32] | None = None, words: Strings | None = None
    ) -> tuple[Strings, NDArray[np.bool_]]: ...

def any_slot(forms: Strings) -> bool: ...
def commonest(spellings: Spellings) -> NDArray[np.int64]: ...
