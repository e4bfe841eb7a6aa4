"""Joined names, told by how the whole corpus uses them.

One sentence cannot show whether "Trinidad and Tobago" at the end of a list is one name or two. In
the middle of a list it is read as one, and so, now and then, is "Australia and New Zealand".
"""

from __future__ import annotations

from colloc_fast.common.cache import cached_property
from taxonomy.extraction.language import halves, term_key
from taxonomy.store import Sighting, Store

# A true name is seen whole at least this often for each time that its rarer half is seen.
WHOLE_SHARE = 0.25


class JoinedNames:
    def __init__(self, store: Store) -> None:
        self._store = store

    def kept(self, hyponym: str, sightings: list[Sighting]) -> list[Sighting]:
        """The hyponym's sightings, less those as a false name or as half of a true one."""
        if halves(hyponym):
            return [sighting for sighting in sightings if self._is_true(hyponym, sighting.head)]
        names = self._by_half.get(hyponym)
        if not names:
            return sightings
        texts = {key: term_key(text) for key, text in self._store.sentences(hyponym).items()}
        return [
            sighting
            for sighting in sightings
            if not any(
                name in texts[sighting.sentence] and self._is_true(name, sighting.head)
                for name in names
            )
        ]

    @cached_property
    def _by_half(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in self._store.joined_names():
            for half in halves(name) or ():
                names.setdefault(half, []).append(name)
        return names

    def _is_true(self, name: str, noun: str) -> bool:
        """Whether the name holds together under all its hypernyms, or under this one."""
        for under in (None, noun):
            whole = self._store.hyponym_count(name, under)
            parts = (self._store.hyponym_count(half, under) for half in halves(name) or ())
            if whole and whole >= WHOLE_SHARE * min(parts):
                return True
        return False
