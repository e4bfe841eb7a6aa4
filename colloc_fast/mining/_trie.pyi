from typing import final

from colloc_fast.mining._pattern import PatternSet

@final
class PatternTrie:
    def __init__(self, patterns: PatternSet) -> None: ...
