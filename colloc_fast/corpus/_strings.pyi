from typing import final

import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.columns import Strings

@final
class StringTable:
    def __len__(self) -> int: ...
    def add(
        self, strings: Strings, uses: NDArray[np.int32], out: NDArray[np.int32] | None = None
    ) -> NDArray[np.int32]: ...
    def find(self, strings: Strings) -> NDArray[np.int32]: ...
    def strings(self) -> Strings: ...
