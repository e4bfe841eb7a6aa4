from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.search._scanner import Scanner, _Item

@final
class SubtreeMatcher(Scanner):
    def __init__(
        self,
        starts: NDArray[np.int64],
        items: list[_Item],
        max_steps: int,
        heads: NDArray[np.int32],
        parents: list[int],
        rarest: list[int],
        ordered: bool,
    ) -> None: ...
