"""Names that hold "and", told by how the whole corpus uses them.

One sentence cannot show whether "Trinidad and Tobago" at the end of a list is one name or two. In
the middle of a list it is read as one, and so, now and then, is "Australia and New Zealand".
"""

from __future__ import annotations

from functools import cached_property

from taxonomy.extraction.terms import term_key
from taxonomy.store import Sighting, Store

# A true name is seen whole at least this often for each time that its rarer half is seen.
WHOLE_SHARE = 0.25


class JoinedNames:
    def __init__(self, store: Store) -> None:
        self._store = store

    def sightings(self, hyponym: str) -> list[Sighting]:
        """The hyponym's sightings: none for a false name, and none where it is half of a true one."""
        if " and " in hyponym and not self._is_true(hyponym):
            return []
        sightings = self._store.sightings(hyponym)
        names = [name for name in self._by_half.get(hyponym, ()) if self._is_true(name)]
        if not names:
            return sightings
        texts = self._store.sentences(hyponym)
        return [
            sighting
            for sighting in sightings
            if not any(name in term_key(texts[sighting.sentence]) for name in names)
        ]

    @cached_property
    def _by_half(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self._store.joined_names():
            for half in name.split(" and ", 1):
                names.setdefault(half.removeprefix("the "), []).append(name)
        return names

    def _is_true(self, name: str) -> bool:
        count = self._store.hyponym_count
        return count(name) >= WHOLE_SHARE * min(map(count, name.split(" and ", 1)))
