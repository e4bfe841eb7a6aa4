import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._forest import Forest
from colloc_fast.mining._sieve import Sieve

def plant_plot(
    forest: Forest,
    corpus: Corpus,
    ranks: NDArray[np.int32],
    edges: Sieve,
    plot: tuple[int, int, int],
) -> None: ...
