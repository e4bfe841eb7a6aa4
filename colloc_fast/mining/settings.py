"""What to mine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from colloc_fast.common.errors import CollocError

SELECTIONS = ("paper", "core")
SCORES = ("assoc", "log_dice", "log_likelihood")
SORT_KEYS = (*SCORES, "count")
LARGEST = 2**31 - 1


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The defaults are those of Takayama et al. (2014). docs/method.md defines the terms."""

    min_count: int = 10
    """A pattern is frequent if it occurs at this many different top nodes."""
    margin: int = 1
    """A collocation's count must pass that of each larger pattern by more than this."""
    min_size: int = 2
    max_size: int = 10
    """In nodes; 0 is no limit."""
    gapped: bool = False
    """Keep only collocations whose wording has a gap."""
    min_docs: int = 1
    ordered: bool = False
    """Mine ordered trees with FREQT, the baseline."""
    select: Literal["paper", "core"] = "paper"
    sort: Literal["assoc", "log_dice", "log_likelihood", "count"] = "assoc"

    def __post_init__(self) -> None:
        least = {"min_count": 1, "margin": 0, "min_size": 1, "max_size": 0, "min_docs": 1}
        for name, value in least.items():
            if not value <= getattr(self, name) <= LARGEST:
                raise CollocError(f"--{name.replace('_', '-')} must be from {value} to {LARGEST:,}")
        if 0 < self.max_size < self.min_size:
            raise CollocError(
                f"--min-size {self.min_size} is above --max-size {self.max_size}; change one"
            )
        for name, choices in (("select", SELECTIONS), ("sort", SORT_KEYS)):
            if getattr(self, name) not in choices:
                raise CollocError(f"--{name} must be one of {', '.join(choices)}")
