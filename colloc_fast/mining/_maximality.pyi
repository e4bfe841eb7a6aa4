import numpy as np
from numpy.typing import NDArray

from colloc_fast.mining._pmi import Scorer

BEATEN: int
UNDECIDED: int
MAXIMAL: int

def judge(scorer: Scorer, ids: NDArray[np.int32], *, core: bool) -> NDArray[np.uint8]: ...
