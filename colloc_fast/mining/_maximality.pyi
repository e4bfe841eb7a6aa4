import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._pmi import Scorer

BEATEN: int
UNDECIDED: int
MAXIMAL: int

def judge(
    scorer: Scorer, ids: NDArray[np.int32], least_assoc: float, max_drop: int
) -> NDArray[np.uint8]: ...
