"""Single-link clusters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def single_link(size: int, links: Iterable[Sequence[int]]) -> list[list[int]]:
    """The groups of the items 0 to size - 1 that the linked pairs connect."""
    groups = [[item] for item in range(size)]
    for first, second in links:
        larger, smaller = groups[first], groups[second]
        if larger is not smaller:
            if len(larger) < len(smaller):
                larger, smaller = smaller, larger
            larger += smaller
            for item in smaller:
                groups[item] = larger
    return sorted(sorted(group) for item, group in enumerate(groups) if group[0] == item)
