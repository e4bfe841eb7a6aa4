import numpy as np
from numpy.typing import NDArray

from colloc_fast.corpus.model import Corpus
from colloc_fast.mining._pattern import PatternSet

def deal_subtrees(
    corpus: Corpus,
    ranks: NDArray[np.int32],
    edges: PatternSet,
    homes: NDArray[np.int32],
    count: int,
) -> list[bytes]: ...
def read_subtrees(
    code: NDArray[np.uint8],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]: ...
def node_records(sums: NDArray[np.int64]) -> bytes: ...
