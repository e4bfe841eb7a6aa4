"""A dictionary as its editor has decided it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.dictionary.editing.decisions import Decisions
from colloc_fast.dictionary.editing.keys import Keys
from colloc_fast.dictionary.editing.sheet import Sheet, marked, unmarked
from colloc_fast.dictionary.editing.table import DROP, KEEP, Decision, DecisionTable, Record, tidy
from colloc_fast.dictionary.entry import Entry, Example, Row, Rows, distinct_headings
from colloc_fast.dictionary.lookup import key
from colloc_fast.dictionary.model import Dictionary, Matches
from colloc_fast.files.outputs import check_output
from colloc_fast.results.writing import TABLE_ENDINGS, write_table

Only = Literal["kept", "undecided"]
PathName = str | os.PathLike[str]
ENDINGS = (".xml", ".zip", ".html", *TABLE_ENDINGS)
SPREADSHEETS = (".csv", ".xlsx")
_LISTED = {None: (KEEP, ""), "kept": (KEEP,), "undecided": ("",)}


class Edition:
    """A dictionary with tables of decisions applied. Of several, the later overrule the earlier.

    >>> edition = Edition(Dictionary(corpus), "decisions.csv", only="kept")
    >>> edition.write("papers.xml", title="Academic Japanese")
    """

    def __init__(
        self, dictionary: Dictionary, *tables: PathName | DecisionTable, only: Only | None = None
    ) -> None:
        if only not in _LISTED:
            raise CollocError("only must be 'kept', 'undecided' or None")
        self.dictionary, self._only = dictionary, only
        read = [own if isinstance(own, DecisionTable) else DecisionTable(own) for own in tables]
        self.decisions = Decisions(read, Keys(dictionary.corpus, dictionary.settings.ordered))

    def entry(self, word: str, *, min_count: int | None = None) -> Entry:
        return self.edited(self.dictionary.entry(word, min_count=min_count))

    def search(self, text: str) -> Matches:
        words, rows = self.dictionary.search(text)
        return Matches(words, self._rows([*self._reworded_as(text), *rows]))

    def find(self, text: str) -> tuple[list[Entry], Rows]:
        entries, mined = self.dictionary.find(text)
        rows = self._rows([*self._reworded_as(text), *mined])
        entries = [entry for entry in map(self.edited, entries) if entry.relations]
        rows.why_empty = "" if entries or rows else mined.why_empty or self._why_empty(text)
        return entries, rows

    def lookup(self, *words: str) -> Rows:
        return self.table(map(self.find, words))

    def table(self, found: Iterable[tuple[list[Entry], Rows]]) -> Rows:
        rows = self.dictionary.table(found)
        rows.is_edited = bool(self.decisions.tables)
        return rows

    def entries(self) -> Rows:
        rows = self._rows(mined := self.dictionary.entries())
        rows.why_empty = "" if rows else mined.why_empty or self._why_empty("the dictionary")
        return rows

    def headwords(self) -> Iterator[Entry]:
        return (own for own in map(self.edited, self.dictionary.headwords()) if own.relations)

    def tally(self) -> tuple[int, int, int]:
        """How many rows are kept, dropped and undecided."""
        counts = Counter(self.decisions.of(row).decision for row in self.dictionary.entries())
        return counts[KEEP], counts[DROP], counts[""]

    def gone(self) -> list[Record]:
        """The decisions whose rows the dictionary does not have."""
        if not self.decisions.tables:
            return []
        in_entries = (row for entry in self.dictionary.headwords() for row in entry.rows())
        return self.decisions.gone([*self.dictionary.entries(), *in_entries])

    def write(
        self, path: PathName, title: str = "Collocations", *, language: str | None = None
    ) -> None:
        """By the name's ending: a page, TEI Lex-0, a Yomitan dictionary, or a table."""
        output, dictionary = Path(path), self.dictionary
        self.check_output(output)
        if (ending := output.suffix.lower()) == ".html":
            dictionary.write_listed(output, title, self.headwords(), self.entries())
        elif ending in TABLE_ENDINGS:
            rows = Sheet(self.entries()) if ending in SPREADSHEETS else self.entries()
            write_table(rows.columns, rows.records(), output)
        else:
            from colloc_fast.dictionary.publishing import publish

            publish(output, title, language, dictionary, list(self.headwords()), self.entries())

    def check_output(self, output: Path | None) -> None:
        """Refuse to write over an editor's work, unless the tables of decisions have it too."""
        check_output(output, [table.path for table in self.decisions.tables], ENDINGS)
        if not (output and output.suffix.lower() in TABLE_ENDINGS and output.is_file()):
            return
        from colloc_fast.documents.tables import read_table

        try:
            rows = read_table(output, ("query", "decision"), ("text", "heading", "note")).rows
        except InputError:  # it is some other table
            return
        for place, _, cells in rows:
            known = self.decisions.of(Row(tidy(cells["text"]), 0, 0, cells["query"], (), ()))
            written = [name for name in ("decision", "heading", "note") if cells[name]]
            if any(tidy(cells[name]).lower() != getattr(known, name).lower() for name in written):
                raise CollocError(
                    f"{place} holds an editor's work, which would be lost; give the output "
                    "another name"
                )

    def edited(self, entry: Entry) -> Entry:
        """The longer rows of a pair that is left out take its place."""
        if not (self.decisions.tables or self._only) or not entry.relations:
            return entry
        relations, headings = {}, set[str]()

        def listed(rows: Sequence[Row]) -> Iterator[Row]:
            for mined in rows:
                if (row := self._row(mined)) and row.text not in headings:
                    headings.add(row.text)
                    yield row._replace(longer=tuple(listed(mined.longer))) if row.longer else row
                else:
                    yield from listed(mined.longer)

        for name, rows in entry.relations.items():
            if own := list(listed(rows)):
                relations[name] = own
        why_empty = "" if relations else self._why_empty(entry.word)
        return entry._replace(relations=relations, why_empty=why_empty)

    def _rows(self, mined: Iterable[Row]) -> Rows:
        rows = Rows(
            distinct_headings(filter(None, map(self._row, mined))), self.dictionary.examples
        )
        rows.is_edited = bool(self.decisions.tables)
        return rows

    def _row(self, row: Row) -> Row | None:
        decision = self.decisions.of(row)
        if decision.decision not in _LISTED[self._only]:
            return None
        if decision.heading not in ("", row.text):
            found_as = (*row.found_as, row.text)
            row = row._replace(text=decision.heading, mined_text=row.text, found_as=found_as)
        if decision.example:
            first = chosen_example(row, decision)
            others = (own for own in row.examples if tidy(own.sentence) != tidy(first.sentence))
            row = row._replace(examples=(first, *others)[: self.dictionary.examples])
        return (
            row._replace(decision=decision.decision, note=decision.note) if any(decision) else row
        )

    def _reworded_as(self, text: str) -> Iterator[Row]:
        """The mined rows to which an editor gave this heading."""
        for _, mined, decision, _ in self.decisions.records():
            if decision.heading and key(decision.heading) == key(text):
                rows = self.dictionary.search(mined).rows if mined else self.dictionary.entries()
                yield from (row for row in rows if self.decisions.of(row) == decision)

    def _why_empty(self, subject: str) -> str:
        fate = {None: "dropped", "kept": "undecided or dropped", "undecided": "decided"}[self._only]
        return f"every row of {subject} is {fate}"


def chosen_example(row: Row, decision: Decision) -> Example:
    """A sentence that was typed over the spreadsheet's does not keep that one's source."""
    for example in row.examples:
        if decision.example in (tidy(marked(example)), tidy(example.sentence)):
            return example
    is_stale = any(own.sentence_id and tidy(own.source) == decision.source for own in row.examples)
    chosen = unmarked(decision.example, decision.source)
    is_known = any(tidy(example.sentence) == chosen.sentence for example in row.examples)
    return chosen._replace(document="") if is_stale and not is_known else chosen
