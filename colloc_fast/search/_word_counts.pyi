from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

def walk(
    token_start: NDArray[np.int64],
    columns: Sequence[tuple[NDArray[np.int32], ...]],
    goes_on: NDArray[np.uint8],
) -> NDArray[np.int64]: ...
