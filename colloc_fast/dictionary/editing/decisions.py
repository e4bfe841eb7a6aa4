"""The decision on each row, from one table or several."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from threading import RLock

from colloc_fast.common.errors import CollocError
from colloc_fast.common.system import locked_folder
from colloc_fast.dictionary.editing.keys import Keys
from colloc_fast.dictionary.editing.table import Changed, Decision, DecisionTable, Record
from colloc_fast.dictionary.entry import Row

Place = tuple[int, int]  # a table, and a record's number in it


class Decisions:
    """Later tables overrule earlier ones, and the last takes what is saved."""

    def __init__(self, tables: Sequence[DecisionTable], keys: Keys) -> None:
        self.tables, self._keys = tables, keys
        self._keys_of, self._lock = cache(keys.of), RLock()
        self._index()

    def of(self, row: Row) -> Decision:
        """A row with no decision of its own takes that of one which read the same.

        More documents can change which of two parses of a phrase is listed.
        """
        with self._lock:
            own, alike = self._places(row)
            for places in own, alike:
                if made := [at for at in places if self._at(at).decision.is_made]:
                    latest = max(made, key=lambda at: (bool(self._at(at).decision.decision), at))
                    return self._at(latest).decision
            return self._at(max(own)).decision if own else Decision()

    def records(self) -> list[Record]:
        """Those in which an editor has written."""
        return [own for table in self.tables for own in table.records if own.decision.is_made]

    def gone(self, rows: Iterable[Row]) -> list[Record]:
        """The decisions that are about none of these rows."""
        with self._lock:
            used = {id(self._at(at)) for row in rows for own in self._places(row) for at in own}
            return [record for record in self.records() if id(record) not in used]

    def refresh(self) -> None:
        """Take in what other programs have changed."""
        with self._lock:
            for table in self.tables:
                if table.refresh():
                    self._index()

    def why_unsaved(self) -> str:
        """Nothing, if saves can be made. The slow part of the first is then done."""
        with self._lock:
            try:
                self.tables[-1].prepare()
            except CollocError as error:
                return str(error)
        return ""

    def save(self, row: Row, decision: Decision, seen: Decision | None = None) -> None:
        """Raises Changed, and saves nothing, if the row's decision is no longer the one `seen`."""
        table, last = self.tables[-1], len(self.tables) - 1
        with self._lock, locked_folder(table.path.resolve().parent):
            self.refresh()
            if (now := self.of(row)) == decision:
                return
            if seen not in (None, now):
                raise Changed(f"{row.text} has been changed meanwhile, in another tab or program")
            numbers = {at for own in self._places(row) for owner, at in own if owner == last}
            table.save(numbers, row.query, row.text, decision)
            if not numbers:
                self._add((last, len(table.records) - 1))

    def _places(self, row: Row) -> tuple[list[Place], list[Place]]:
        """The records that have the row's query, and those that have its heading."""
        if not self._by_key:
            return [], []
        found = (at for key in self._keys_of(row.query) for at in self._by_key.get(key, ()))
        own = [at for at in found if self._keys.means(self._at(at).query, row.query)]
        # A mined phrase becomes a pair, often worded otherwise, once its relation is common enough.
        worded = (at for variant in row.variants for at in self._by_text.get(variant.text, ()))
        earlier = [at for at in worded if self._keys.widens(self._at(at).query, row.query)]
        return own, [*self._by_text.get(row.text, ()), *earlier]

    def _at(self, place: Place) -> Record:
        return self.tables[place[0]].records[place[1]]

    def _index(self) -> None:
        self._by_key: dict[str, list[Place]] = defaultdict(list)
        self._by_text: dict[str, list[Place]] = defaultdict(list)
        for owner, table in enumerate(self.tables):
            for number in range(len(table.records)):
                self._add((owner, number))

    def _add(self, place: Place) -> None:
        record = self._at(place)
        for key in self._keys_of(record.query):
            self._by_key[key].append(place)
        self._by_text[record.text or record.query].append(place)
