import numpy as np
from numpy.typing import NDArray

def weigh_members(
    members: NDArray[np.int64],
    totals: NDArray[np.int64],
    corpus: float,
    definitions: int,
    opening: int,
) -> tuple[NDArray[np.int32], NDArray[np.float64], dict[str, float]]: ...
