import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._pmi import Scorer
from colloc_fast.mining._table import CountTable

BEATEN: int
UNDECIDED: int
MAXIMAL: int

def judge(
    scorer: Scorer, ids: NDArray[np.int32], least_assoc: float, max_drop: int
) -> NDArray[np.uint8]: ...
def complete(table: CountTable, ids: NDArray[np.int32], max_drop: int) -> NDArray[np.bool_]: ...
