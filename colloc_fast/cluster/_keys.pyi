from typing import Any

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Strings

def hash_homes(strings: Strings, count: int) -> NDArray[np.int32]: ...
def take_strings(strings: Strings, ids: NDArray[np.integer[Any]]) -> Strings: ...
