import numpy as np
from numpy.typing import NDArray

def pack(pairs: NDArray[np.int32], shift: int, width: int) -> NDArray[np.uint8]: ...
def look_up(
    records: NDArray[np.uint8],
    width: int,
    shift: int,
    bits: int,
    table: NDArray[np.int32],
    out: NDArray[np.int32],
) -> None: ...
def differences(
    values: NDArray[np.int32], offsets: NDArray[np.int64], are_heads: bool
) -> NDArray[np.int32]: ...
def undo_differences(
    values: NDArray[np.int32], offsets: NDArray[np.int64], are_heads: bool
) -> None: ...
def post(
    pairs: NDArray[np.int32],
    offsets: NDArray[np.int64],
    first_sentence: int,
    lists: NDArray[np.int64],
    first_id: int,
    out: NDArray[np.uint8],
) -> None: ...
def mark_posted(
    data: NDArray[np.uint8], sizes: NDArray[np.int64], found: NDArray[np.uint8]
) -> None: ...
