from collections.abc import Callable, Container, Mapping, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from taxonomy.senses.vectors import Profile
from taxonomy.store import Sighting

@final
class Heads:
    def __init__(
        self,
        sightings: list[Sighting],
        weigh: Callable[[Sequence[Sighting]], tuple[float, int]],
        reliability: dict[int, float],
        constants: Mapping[str, float],
    ) -> None: ...
    @property
    def keys(self) -> list[str]: ...
    @property
    def groups(self) -> list[list[Sighting]]: ...
    @property
    def weights(self) -> list[float]: ...
    @property
    def documents(self) -> list[int]: ...
    @property
    def senses(self) -> list[list[int]]: ...
    @property
    def leaders(self) -> list[int]: ...
    def may_reach(self, score: float) -> bool: ...
    def cluster(
        self,
        profiles: list[Profile],
        cosines: NDArray[np.float64],
        barred: Container[str],
        uses: float,
    ) -> None: ...
    def reaching(self, score: float) -> list[int]: ...
    def sense_of(self, rank: int) -> int: ...
    def scores(self, rank: int, compound_weight: float = 0.0) -> tuple[float, float]: ...
