"""What to mine."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, cast

from colloc_fast.common.errors import CollocError, argument

SELECTIONS = ("paper", "core")
SCORES = ("assoc", "log_dice", "log_likelihood")
SORT_KEYS = ("salience", *SCORES, "count", "uses")
TAGS = "NOUN PROPN VERB ADJ ADV NUM PRON DET ADP AUX PART CCONJ SCONJ INTJ SYM X"
LARGEST = 2**31 - 1

Value = TypeVar("Value", bound=int | str)


class _UnchosenInt(int):
    pass


class _UnchosenStr(str):
    pass


def _unchosen(value: Value) -> Value:
    """A default that reads as its value, but that `Settings.over` can tell from a user's choice."""
    return cast(Value, _UnchosenInt(value) if isinstance(value, int) else _UnchosenStr(value))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Settings:
    """The defaults select as Takayama et al. (2014) do. docs/method.md defines the terms.

    Where `min_count`, `min_size`, `min_docs`, `select` or `sort` is left out, a function may have
    its own. So `Settings()` is not equal to `Settings(select="paper")`, and shows only what was
    chosen.
    """

    min_count: int = _unchosen(10)
    """A pattern is frequent if it occurs at this many different top nodes."""
    margin: int = 1
    """A collocation's count must pass that of each larger pattern by more than this."""
    min_size: int = _unchosen(2)
    max_size: int = 10
    """In nodes; 0 is no limit."""
    gapped: bool = False
    """Keep only collocations whose wording has a gap."""
    min_docs: int = _unchosen(1)
    ordered: bool = False
    """Mine ordered trees with FREQT, the baseline."""
    select: Literal["paper", "core"] = _unchosen("paper")
    shape: str = ""
    """Keep only collocations whose content words mostly have these tags, such as "VERB NOUN"."""
    sort: Literal["salience", "assoc", "log_dice", "log_likelihood", "count", "uses"] = _unchosen(
        "salience"
    )

    def __post_init__(self) -> None:
        least = {"min_count": 1, "margin": 0, "min_size": 1, "max_size": 0, "min_docs": 1}
        for name, value in least.items():
            if not value <= getattr(self, name) <= LARGEST:
                raise CollocError(f"{argument(name)} must be from {value} to {LARGEST:,}")
        if 0 < self.max_size < self.min_size and not isinstance(self.min_size, _UnchosenInt):
            raise CollocError(
                f"{argument('min_size', self.min_size)} is above "
                f"{argument('max_size', self.max_size)}; change one"
            )
        for name, choices in (("select", SELECTIONS), ("sort", SORT_KEYS)):
            if getattr(self, name) not in choices:
                raise CollocError(f"{argument(name)} must be one of {', '.join(choices)}")
        if unknown := [tag for tag in self.shape_tags if tag not in TAGS.split()]:
            raise CollocError(f"{argument('shape')}: {unknown[0]} is none of the tags {TAGS}")

    @property
    def shape_tags(self) -> list[str]:
        return self.shape.upper().replace("+", " ").replace(",", " ").split()

    def _chosen(self) -> dict[str, object]:
        items = vars(self).items()
        return {name: own for name, own in items if type(own) not in (_UnchosenInt, _UnchosenStr)}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self._chosen() == other._chosen()

    def __hash__(self) -> int:
        return hash(tuple(self._chosen().items()))

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{name}={own!r}' for name, own in self._chosen().items())})"

    def over(self, defaults: Settings) -> Settings:
        """These settings, with what the user left out taken from `defaults`."""
        left_out: dict[str, Any] = {}
        for name, value in vars(self).items():
            if isinstance(value, _UnchosenInt | _UnchosenStr):
                plain = int if isinstance(value, int) else str
                left_out[name] = plain(getattr(defaults, name))
        return replace(self, **left_out)
