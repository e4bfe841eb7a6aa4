from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class SeenRuns:
    def __init__(self, length: int, room: int) -> None: ...
    def cover(
        self, labels: NDArray[np.int32], start: NDArray[np.int64], covered: NDArray[np.int32]
    ) -> None: ...
