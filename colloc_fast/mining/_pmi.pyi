from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._pattern import PatternSet
from colloc_fast.mining._table import CountTable

@final
class Scorer:
    def __init__(self, table: CountTable) -> None: ...
    @property
    def missing(self) -> PatternSet: ...
    def score(self, ids: NDArray[np.int32]) -> tuple[NDArray[np.uint64], NDArray[np.float64]]: ...
