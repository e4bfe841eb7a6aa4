import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Strings

def hash_partitions(strings: Strings, count: int) -> NDArray[np.int32]: ...
