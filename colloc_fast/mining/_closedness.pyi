from typing import final

from colloc_fast.mining._forest import Forest
from colloc_fast.mining._miner import Visitor

@final
class ClosednessVisitor(Visitor[bytes]):
    def __init__(self, forest: Forest, min_count: int, margin: int | None) -> None: ...
