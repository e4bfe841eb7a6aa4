from collections.abc import Callable, Sequence
from typing import final

from taxonomy.store import Sighting

@final
class Scales:
    def __init__(
        self,
        reliability: Sequence[float],
        doubt: float,
        repeats: float,
        documents: Callable[[Sequence[Sighting]], list[list[Sighting]]],
    ) -> None: ...
    def weight(self, sighting: Sighting) -> float: ...
    def weigh(self, sightings: Sequence[Sighting]) -> tuple[float, int]: ...
