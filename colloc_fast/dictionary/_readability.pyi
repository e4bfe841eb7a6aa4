import numpy as np
from numpy.typing import NDArray

CLASSES: tuple[str, ...]

def flaws(
    data: NDArray[np.uint8], offsets: NDArray[np.int64], is_japanese: bool
) -> NDArray[np.int32]: ...
