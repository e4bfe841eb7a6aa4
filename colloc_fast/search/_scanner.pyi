from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

_Ints: TypeAlias = NDArray[np.int32]
# Tests, and whether it is a slot. A test is (column, sorted ids) pairs, and whether it is negated.
_Item: TypeAlias = tuple[list[tuple[list[tuple[_Ints, _Ints]], bool]], bool]

@disjoint_base
class Scanner:
    steps: int
    def __init__(self, starts: NDArray[np.int64], items: list[_Item], max_steps: int) -> None: ...
    def uses(self) -> _Ints: ...
    def fillers(self, tops: NDArray[np.uint8] | None = None) -> _Ints: ...
    def marks(self, uses: _Ints) -> _Ints: ...
