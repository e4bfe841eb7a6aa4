from colloc_fast.mining._cutter import Cutter
from colloc_fast.mining._forest import Forest

def build_chunk(forest: Forest, cutter: Cutter, number: int, first: int, stop: int) -> None: ...
