import numpy as np
from numpy.typing import NDArray

from colloc_fast.wording.spread import Spread
from colloc_fast.wording.uses import Uses

def measure(
    spread: Spread,
    found: Uses,
    documents: NDArray[np.int32],
    marks: NDArray[np.uint8],
    before: int,
    total: int,
) -> None: ...
