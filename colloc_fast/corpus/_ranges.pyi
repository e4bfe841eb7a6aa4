from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Offsets = NDArray[np.int64]
_Ids = NDArray[np.int32]

def gather(
    items: NDArray[Any], offsets: _Offsets, chosen: ArrayLike
) -> tuple[NDArray[Any], _Offsets]: ...
def find_range(data: NDArray[np.uint8], offsets: _Offsets, wanted: bytes) -> int: ...
def ranges_with(ids: _Ids, offsets: _Offsets, is_wanted: NDArray[np.uint8]) -> _Ids: ...
def count_ids(
    ids: _Ids, offsets: _Offsets, size: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]: ...
def invert(ids: _Ids, offsets: _Offsets, starts: _Offsets, first: int, stop: int) -> _Ids: ...
