"""Words to store: ask the most useful query, read its pages, and plan again as evidence comes in.

Requests run on an event loop in a thread of their own. This thread extracts and stores.
"""

from __future__ import annotations

import heapq
import json
from collections import Counter, deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal

from colloc_fast.common.console import counted
from colloc_fast.common.errors import CollocError, InputError, argument
from colloc_fast.documents import Record
from colloc_fast.files.inputs import PathName
from taxonomy.extraction import extract
from taxonomy.extraction.language import load_tagger
from taxonomy.store import Store
from taxonomy.store.searches import Searches
from taxonomy.web.client import BudgetSpent, Client, Failure
from taxonomy.web.engines import Engine, EngineError, Parameters, Results
from taxonomy.web.fetcher import PRIVATE, Fetcher
from taxonomy.web.parser import Parser
from taxonomy.web.plan import Query, Side, plan, seed_words
from taxonomy.web.settings import Settings

READ = "read"
PAGES_AHEAD = 32  # requested or waiting for their host's turn
FIRST_ROUND = 50  # steps until the plan is made again; later rounds are a fifth of the run so far


@dataclass
class SearchReport:
    requests: int = 0
    queries: int = 0  # pages of results
    incomplete_queries: int = 0  # those of them that the next run asks for again
    pages: int = 0
    sightings: int = 0  # new ones, of a relation in a sentence
    known_pages: int = 0  # passed over, because an earlier run read them
    skipped: Counter[str] = field(default_factory=Counter)  # pages, by reason
    budget_spent: bool = False  # if not, the plan was carried out to its end


def search(
    words: str | Iterable[str],
    engine: Engine,
    contact: str,
    database: PathName = "taxonomy.db",
    settings: Settings | None = None,
    progress: Callable[[SearchReport], object] | None = None,
) -> SearchReport:
    """Add evidence about the words from the Web. What was gathered is kept, however it ends."""
    settings = settings or Settings()
    seeds = seed_words([words] if isinstance(words, str) else words)
    client = Client(contact, settings)
    engine.check_ready()
    load_tagger(settings.spacy_model)
    with Store(database, create=True) as store, start_blocking_portal() as portal:
        run = _Run(engine, client, store, portal, settings, progress)
        try:
            run.carry_out(seeds)
        except EngineError as error:
            kept = f"{counted(run.report.pages, 'page')} read in this run"
            raise EngineError(
                f"{error}\nWhat was gathered is in {database} ({kept}); the same command goes on."
            ) from None
        finally:
            run.close()
    return run.report


def preview(words: Iterable[str], database: PathName, settings: Settings) -> list[Query]:
    """The plan as it stands, with no request and no write. It grows once a search finds words."""
    seeds = seed_words(words)
    if not Path(database).exists():
        return _planned(seeds, None, settings)
    with Store(database) as store:
        return _planned(seeds, store, settings)


def documents(query: Query, settings: Settings) -> int:
    """How many of the query's results may be read."""
    return settings.hypernym_docs if query.side is Side.HYPERNYMS else settings.hyponym_docs


def _planned(seeds: list[str], store: Store | None, settings: Settings) -> list[Query]:
    return [query for query in plan(seeds, store, settings.depth) if documents(query, settings)]


@dataclass
class _Cursor:
    """How far a query's results have been read."""

    place: Parameters | None = field(default_factory=dict)  # of the next page of results
    waiting: deque[str] = field(default_factory=deque)
    seen: set[str] = field(default_factory=set)

    @property
    def taken(self) -> int:
        return len(self.seen) - len(self.waiting)

    def extend(self, results: Results) -> None:
        new = [url for url in dict.fromkeys(results.urls) if url not in self.seen]
        self.seen.update(new)
        self.waiting.extend(new)
        # Some engines repeat their last page for ever.
        self.place = results.following if new else None


class _Run:
    def __init__(
        self,
        engine: Engine,
        client: Client,
        store: Store,
        portal: BlockingPortal,
        settings: Settings,
        progress: Callable[[SearchReport], object] | None,
    ) -> None:
        self.report = SearchReport()
        self._engine = engine
        self._client = client
        self._fetcher = Fetcher(client, allow_private=settings.allow_private)
        self._parser = Parser(settings.limits.seconds)
        self._store, self._searches = store, Searches(store.writer)
        self._portal = portal
        self._settings = settings
        self._progress = progress
        self._cursors: dict[str, _Cursor] = {}
        self._met: set[str] = set()  # results that this run has dealt with
        self._fetching: dict[Future[Record], str] = {}
        self._postponed = 0  # pages that a later run may get
        self._error: EngineError | None = None

    def carry_out(self, seeds: list[str]) -> None:
        steps = 0
        while not self._is_stopped:
            queries = _planned(seeds, self._store, self._settings)
            taken = self._round(queries, max(FIRST_ROUND, steps // 5))
            # With every page in, the next plan does not depend on which hosts were quick.
            while self._fetching:
                self._collect()
            if not taken or (self._reads_nothing and self._postponed >= FIRST_ROUND):
                break
            steps += taken
        self._show()
        if self._error:
            raise self._error
        if self._reads_nothing:
            raise CollocError(_nothing_read(self.report.skipped))

    def close(self) -> None:
        for page in self._fetching:
            page.cancel()
        self._parser.close()
        self._portal.call(self._engine.aclose)

    @property
    def _is_stopped(self) -> bool:
        return self.report.budget_spent or self._error is not None

    @property
    def _reads_nothing(self) -> bool:
        return self._postponed > 0 and not (self.report.pages or self.report.known_pages)

    def _round(self, queries: list[Query], steps: int) -> int:
        """Take up to so many steps, each for the query with the highest priority."""
        queue: list[tuple[float, int]] = []

        def offer(rank: int) -> None:
            query = queries[rank]
            cursor = self._cursors.get(query.phrase.casefold()) or _Cursor()
            has_more = cursor.waiting or cursor.place is not None
            if has_more and cursor.taken < documents(query, self._settings):
                heapq.heappush(queue, (-query.priority(cursor.taken), rank))

        for rank in range(len(queries)):
            offer(rank)
        taken = 0
        while queue and taken < steps and not self._is_stopped:
            _, rank = heapq.heappop(queue)
            self._step(queries[rank])
            offer(rank)
            taken += 1
        return taken

    def _step(self, query: Query) -> None:
        cursor = self._cursors.setdefault(query.phrase.casefold(), _Cursor())
        if cursor.waiting:
            url = cursor.waiting.popleft()
            if query.side is Side.HYPERNYMS:
                self._searches.add_sample(query.term, [url])
            self._read(url)
        elif cursor.place is not None and (results := self._results(query.phrase, cursor.place)):
            cursor.extend(results)

    def _results(self, phrase: str, place: Parameters) -> Results | None:
        key = self._engine.identity, phrase.casefold(), json.dumps(place, sort_keys=True)
        if known := self._searches.query_results(*key):
            return Results(*known)
        asked = self._portal.start_task_soon(self._engine.search, self._client, phrase, place)
        while not asked.done():
            self._collect(asked)
        if self._stops_the_run(asked):
            return None
        results = asked.result()
        if results.is_complete:
            self._searches.finish_query(*key, (results.urls, results.following))
        else:
            self.report.incomplete_queries += 1
        self.report.queries += 1
        self._show()
        return results

    def _read(self, url: str) -> None:
        if url in self._met:
            return
        self._met.add(url)
        if outcome := self._searches.page_outcome(url):
            self.report.known_pages += outcome == READ
            return
        page = self._portal.start_task_soon(self._engine.read, self._client, self._fetcher, url)
        self._fetching[page] = url
        if len(self._fetching) >= PAGES_AHEAD:
            self._collect()

    def _collect(self, *others: Future[Any]) -> None:
        """Wait until some request ends, and store the pages that have come."""
        wait([*self._fetching, *others], return_when=FIRST_COMPLETED)
        for page in [page for page in self._fetching if page.done()]:
            url = self._fetching.pop(page)
            if not self._stops_the_run(page):
                self._save(url, page)
            self._show()

    def _stops_the_run(self, request: Future[Any]) -> bool:
        error = request.exception()
        if isinstance(error, BudgetSpent):
            self.report.budget_spent = True
        elif isinstance(error, EngineError):
            self._error = self._error or error
            self._client.budget = 0  # what is still queued must not pester a failing server
        return isinstance(error, BudgetSpent | EngineError)

    def _save(self, url: str, page: Future[Record]) -> None:
        try:
            document = self._parser.parse(page.result())
        except TimeoutError:
            self._skip(url, Failure("too slow to parse"))
        except InputError:
            self._skip(url, Failure("not readable as text", lasting=True))
        except Failure as failure:
            self._skip(url, failure)
        else:
            evidence = extract(document.file, document, spacy_model=self._settings.spacy_model)
            self.report.sightings += self._searches.finish_page(url, READ, evidence)
            self.report.pages += 1

    def _skip(self, url: str, failure: Failure) -> None:
        self.report.skipped[str(failure)] += 1
        if failure.lasting:
            self._searches.finish_page(url, str(failure))
        else:
            self._postponed += 1

    def _show(self) -> None:
        self.report.requests = self._client.requests
        if self._progress:
            self._progress(self.report)


def by_reason(skipped: Counter[str]) -> str:
    return ", ".join(f"{reason}: {count:,}" for reason, count in skipped.most_common())


def _nothing_read(skipped: Counter[str]) -> str:
    advice = (
        f"if the results are meant to be on your own network, add {argument('allow_private', True)}"
        if PRIVATE in skipped
        else "check the network (pages are never fetched through a proxy) and try again"
    )
    return f"the engine had results, but none could be read ({by_reason(skipped)}); {advice}"
