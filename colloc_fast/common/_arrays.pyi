from typing import Any

import numpy as np
from numpy.typing import NDArray

_Integers = NDArray[np.signedinteger[Any]]

def count_rising(
    groups: _Integers, values: _Integers, group_count: int
) -> NDArray[np.int64] | None: ...
def number_small(keys: _Integers) -> tuple[NDArray[np.int64], NDArray[np.intp]] | None: ...
