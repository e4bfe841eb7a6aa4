import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.strings import Buffer

PAGE_BYTES: int

def checksums(data: Buffer) -> NDArray[np.uint64]: ...
def read_bytes(file: int, start: int, size: int) -> NDArray[np.uint8] | None: ...
def read_ranges(
    file: int,
    origin: int,
    size: int,
    checks: NDArray[np.uint64],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
) -> NDArray[np.uint8] | None: ...
