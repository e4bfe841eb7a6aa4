from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._sieve import Sieve

@final
class Forest:
    def __init__(
        self,
        node_count: int,
        label_count: int,
        plot_count: int,
        *,
        ordered: bool,
        keep_origins: bool,
    ) -> None: ...
    @property
    def ordered(self) -> bool: ...
    @property
    def label_count(self) -> int: ...
    def plant(
        self,
        corpus: Corpus,
        ranks: NDArray[np.int32],
        edges: Sieve,
        plot: int,
        first: int,
        stop: int,
    ) -> None: ...
    def label_sizes(self) -> NDArray[np.int64]: ...
