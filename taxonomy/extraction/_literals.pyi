from collections.abc import Callable
from typing import final

@final
class Literals:
    def __init__(self, checks: dict[str, Callable[[str, int], object]]) -> None: ...
    def starts(self, text: str) -> list[int]: ...
