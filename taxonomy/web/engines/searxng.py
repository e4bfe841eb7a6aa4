"""SearXNG and its ancestor, searx."""

from __future__ import annotations

import httpx

from colloc_fast.common.errors import argument
from taxonomy.web.client import Client, Reply
from taxonomy.web.engines.base import (
    Engine,
    Json,
    Parameters,
    Results,
    hit_urls,
)


class SearXNG(Engine):
    """An instance of SearXNG or searx, which hands each query to upstream engines."""

    name = "searxng"

    _SURE_PHRASE = '"such as"'

    def __init__(self, url: str | None = None) -> None:
        super().__init__(url)
        folder = self.url.path.rstrip("/").removesuffix("/search")
        self.url = self.url.copy_with(path=f"{folder}/search")
        self._upstream: set[str] = set()  # the engines that have given results
        self._paging: set[str] = set()  # those that have done so past the first page
        self._probed_paging = False
        # The limiter refuses a request that does not take HTML, or that names no language.
        self._headers |= {"Accept": "application/json, text/html;q=0.1", "Accept-Language": "en"}

    async def _search(self, client: Client, query: str, place: Parameters) -> Results:
        number = int(place.get("pageno", 1))
        data = await self._results(client, query, number)
        down = dict(entry[:2] for entry in data.get("unresponsive_engines", ()))
        if down and not data["results"] and self._upstream <= down.keys():
            # Most instances have some engine down, and many phrases have no hits. A phrase that
            # cannot fail shows whether any engine that answered can be believed.
            await self._results(client, self._SURE_PHRASE, 1)
            if self._upstream <= down.keys():
                reasons = ", ".join(f"{name}: {reason}" for name, reason in down.items())
                raise self._error(
                    f"has no upstream engine that works ({reasons}); "
                    f"try again later with a lower {argument('rate')}, "
                    "or enable others in its settings.yml"
                )
        urls = hit_urls(data["results"])
        is_complete = self._upstream.isdisjoint(down)
        if is_complete and down and not urls and number > 1:
            is_complete = await self._has_paging_engine(client)
        return Results(urls, {"pageno": number + 1} if urls else None, is_complete)

    async def _has_paging_engine(self, client: Client) -> bool:
        """An engine that has no second page is left out silently, as if it had found nothing."""
        if not (self._paging or self._probed_paging):
            await self._results(client, self._SURE_PHRASE, 2)
            self._probed_paging = True
        return bool(self._paging)

    async def _results(self, client: Client, query: str, number: int) -> Json:
        parameters: Parameters = {"q": query, "format": "json", "language": "en", "pageno": number}
        data = await self._call(client, self.url, parameters)
        for hit in data["results"]:
            engines = set(filter(None, hit.get("engines") or [hit.get("engine")]))
            self._upstream |= engines
            if number > 1:
                self._paging |= engines
        return data

    def _check(self, reply: Reply, data: Json) -> None:
        if reply.status == httpx.codes.FORBIDDEN:
            raise self._error(
                "refused to answer in JSON (HTTP 403); add json to search.formats in its "
                "settings.yml. Most public instances turn it off, so run your own"
            )
        # The limiter names no time to come back, and sends those whom it suspects to the home page.
        is_limited = reply.status == httpx.codes.TOO_MANY_REQUESTS and not reply.retry_after
        if is_limited or reply.head.headers.get("location") == self.url.path.removesuffix("search"):
            raise self._error(
                f"has its limiter on (HTTP {reply.status}), which allows 4 API requests an hour; "
                "on your own instance, add this machine to pass_ip in limiter.toml, "
                "or set server.limiter to false in settings.yml"
            )
