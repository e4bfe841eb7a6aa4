"""What a Web search has finished, so that a second run passes over it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from taxonomy.extraction import VERSION, Evidence
from taxonomy.extraction.language import query_keys
from taxonomy.store.evidence import Batch, Origin, OriginKind, document_of
from taxonomy.store.statements import pack
from taxonomy.store.writer import Writer


class Searches:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._database = writer, writer.database

    def query_results(self, engine: str, query: str, page: str | int) -> Any:
        """What `finish_query` was given for this page or cursor of a query, or None."""
        sql = "SELECT results FROM queries WHERE (engine, query, page) = (?, ?, ?)"
        results = self._database.value(sql, engine, query, str(page))
        return None if results is None else json.loads(results)

    def finish_query(self, engine: str, query: str, page: str | int, results: object) -> None:
        """Remember a page of results: anything that JSON can hold."""
        row = engine, query, str(page), json.dumps(results)
        self._database.connection.execute("INSERT OR REPLACE INTO queries VALUES (?, ?, ?, ?)", row)

    def page_outcome(self, address: str) -> str | None:
        """What `finish_page` was told about the address, or None if it must be read (again)."""
        outcome: str | None = self._database.value(
            "SELECT outcome FROM pages WHERE address = ? AND (document IS NULL OR EXISTS "
            "(SELECT 1 FROM batches WHERE source = ? AND extractor = ? AND finished))",
            address,
            Origin.at(OriginKind.PAGE, address).id,
            VERSION,
        )
        return outcome

    def finish_page(self, address: str, outcome: str, evidence: Evidence | None = None) -> int:
        """Remember a search result and add its evidence. Returns how many sightings were new.

        A search picks its pages, so their evidence is no fair sample of a word's hypernyms.
        It supports the relations that it states, but counts against a word's other hypernyms
        only where `add_sample` ties the page to that word.
        """
        run = self._database.connection.execute
        with self._database.transaction():
            if evidence is None:  # a page that has gone since it was read keeps its evidence
                run("INSERT OR IGNORE INTO pages VALUES (?, ?, NULL)", (address, outcome))
                run("UPDATE pages SET outcome = ? WHERE address = ?", (outcome, address))
                return 0
            origin, document = (
                Origin.at(OriginKind.PAGE, address),
                document_of(evidence.source, pack(evidence.statements)),
            )
            run("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", (address, outcome, document.id))
            # A page's versions have one digest, so each replaces the last.
            return self._writer.add_batches([Batch(origin, 0, 1, [document])])

    def add_sample(self, word: str, addresses: Iterable[str]) -> None:
        """Record that a search for the word's hypernyms gave these pages, fetched yet or not."""
        rows = [(key, address) for address in addresses for key in query_keys(word)]
        with self._database.transaction():
            self._database.connection.executemany(
                "INSERT OR IGNORE INTO samples VALUES (?, ?)", rows
            )
