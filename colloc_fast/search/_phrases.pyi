from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.search._scanner import Scanner, _Item

@final
class PhraseMatcher(Scanner):
    def __init__(
        self,
        starts: NDArray[np.int64],
        items: list[_Item],
        max_steps: int,
        spans: tuple[NDArray[np.int32], ...],
        edges: list[tuple[int, int, bool]],
        is_gap: list[bool],
        rarest: list[int],
        distance: int,
    ) -> None: ...
