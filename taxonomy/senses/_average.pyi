from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def average_link(
    similarities: NDArray[np.float64], weights: Sequence[float], threshold: float
) -> list[list[int]]: ...
