import numpy as np
from numpy.typing import NDArray

_Ids = NDArray[np.int32]

def count_runs(
    forms: _Ids,
    form_count: int,
    may_join: NDArray[np.uint8],
    starts: _Ids,
    longest: int,
    min_count: int,
) -> _Ids: ...
def deal(
    forms: _Ids, batch_of: NDArray[np.uint8], batch_count: int
) -> tuple[NDArray[np.uint8], list[_Ids]]: ...
