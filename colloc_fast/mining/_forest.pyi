from typing import Literal, final

import numpy as np
from numpy.typing import NDArray

@final
class Forest:
    def __init__(
        self,
        node_count: int,
        label_count: int,
        chunk_count: int,
        *,
        ordered: bool,
        keep: Literal["contexts", "origins"] | None,
    ) -> None: ...
    @property
    def ordered(self) -> bool: ...
    @property
    def label_count(self) -> int: ...
    def trace(self, nodes: NDArray[np.int32]) -> NDArray[np.int64]: ...
    def label_sizes(self) -> NDArray[np.int64]: ...
