from typing import final

from colloc_fast.mining._forest import Forest

@final
class OccurrenceCounter:
    def __init__(self, forest: Forest) -> None: ...
