import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._filter import FrequencyFilter
from colloc_fast.mining._forest import Forest

def build_chunk(
    forest: Forest,
    corpus: Corpus,
    ranks: NDArray[np.int32],
    edges: FrequencyFilter,
    chunk: tuple[int, int, int],
) -> None: ...
