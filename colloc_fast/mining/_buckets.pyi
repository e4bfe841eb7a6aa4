from typing import final

from colloc_fast.mining._forest import Forest

@final
class Buckets:
    def __init__(self, forest: Forest, min_count: int) -> None: ...
