import numpy as np
from numpy.typing import NDArray

def outlines(data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> NDArray[np.uint32]: ...
