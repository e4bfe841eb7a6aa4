"""What bounds a search. The command reads its defaults here, so this imports nothing heavy."""

from __future__ import annotations

from dataclasses import dataclass

from colloc_fast.common.errors import CollocError


@dataclass(frozen=True)
class Limits:
    """What one request may cost."""

    seconds: float = 30  # from connecting to the last byte
    size: int = 10_000_000  # bytes, both as sent and decompressed
    wait: float = 120  # the longest pause that a server may ask for
    backoff: float = 1  # the first pause after a failure; it doubles
    slow: float = 1  # after a request that took longer than this, Wikimedia's robot policy
    rest: float = 5  # asks for this pause
    parallel: int = 8


@dataclass(frozen=True)
class Settings:
    budget: int = 1500  # requests of every kind
    hypernym_docs: int = 250  # for each query
    hyponym_docs: int = 500
    depth: int = 1
    rate: float | None = None  # requests a second to each host; None leaves it to the engine
    allow_private: bool = False
    spacy_model: str | None = None
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        if self.rate is not None and not self.rate >= 0.01:
            raise CollocError(f"the rate must be at least 0.01 requests a second, not {self.rate}")
