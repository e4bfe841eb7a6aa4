import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.tree_view import TreeView

def respell(
    corpus: TreeView, column: str, new_names: NDArray[np.int32], names: Strings
) -> Coded: ...
