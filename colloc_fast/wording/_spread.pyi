import numpy as np
from numpy.typing import NDArray

from colloc_fast.wording.occurrences import Occurrences

def measure(
    occurrences: Occurrences, documents: NDArray[np.int32], before: int, total: int
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.uint64]]: ...
