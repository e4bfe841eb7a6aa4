from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class SparseVectors:
    def add(
        self, columns: NDArray[np.int32], weights: NDArray[np.float64] | None = None
    ) -> int: ...
    def cosines(
        self, rows: Sequence[int], column: int = -1, weight: float = 0.0
    ) -> NDArray[np.float64]: ...
