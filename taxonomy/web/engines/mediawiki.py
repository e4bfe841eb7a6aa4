"""Wikipedia and other MediaWikis."""

from __future__ import annotations

import httpx

from colloc_fast.documents import Kind, Record
from taxonomy.web.client import Busy, Client, Failure, Reply
from taxonomy.web.engines.base import (
    Engine,
    Json,
    Parameters,
    Results,
    WrongAddress,
)
from taxonomy.web.fetcher import Fetcher, page


class MediaWiki(Engine):
    """Wikipedia or any other MediaWiki. Articles come through the API as well."""

    name = "wikipedia"
    default_url = "https://en.wikipedia.org/w/api.php"
    default_rate = 3  # Wikimedia allows 200 requests a minute to a client that names its operator
    rests_if_slow = True

    _BUSY_CODES = (
        "maxlag",
        "ratelimited",
        "cirrussearch-too-busy-error",
        "cirrussearch-backend-error",
    )
    _LAG_SECONDS = 5

    def __init__(self, url: str | None = None) -> None:
        super().__init__(url)
        folder = self.url.path.rstrip("/")
        paths = (
            [folder] if folder.endswith(".php") else [f"{folder}/w/api.php", f"{folder}/api.php"]
        )
        self._apis = [self.url.copy_with(path=path) for path in paths]
        self._has_extracts = True

    async def _search(self, client: Client, query: str, place: Parameters) -> Results:
        search: Parameters = {"list": "search", "srsearch": query, "srwhat": "text", "srprop": ""}
        data = await self._api(client, {"action": "query", "srlimit": 500, **search, **place})
        index = self._apis[0].join("index.php")
        urls = [f"{index}?curid={hit['pageid']}" for hit in data["query"]["search"]]
        return Results(urls, data.get("continue"), is_complete=not _search_warning(data))

    async def read(self, client: Client, fetcher: Fetcher, url: str) -> Record:
        try:
            return await self._article(client, url)
        except _InternalError as failure:
            raise Failure(str(failure)) from None  # one article must not stop every run
        except Busy as failure:
            raise self._failed(failure) from None
        except (LookupError, TypeError, AttributeError):
            raise self._not_an_api() from None

    async def _article(self, client: Client, url: str) -> Record:
        number = httpx.URL(url).params["curid"]
        if self._has_extracts:
            extract: Parameters = {"explaintext": 1, "exsectionformat": "plain", "pageids": number}
            data = await self._api(
                client, {"action": "query", "prop": "extracts|info", "inprop": "url", **extract}
            )
            article = data["query"]["pages"][0]
            if article.get("missing"):
                raise Failure("deleted", lasting=True)
            if "extract" in article:
                text = article["extract"].encode(errors="replace")
                return page(Kind.LINES, article.get("fullurl", url), text, "utf-8")
            self._has_extracts = False  # the TextExtracts extension is optional
        data = await self._api(
            client, {"action": "parse", "prop": "text", "pageid": number, "disableeditsection": 1}
        )
        return page(Kind.HTML, url, data["parse"]["text"].encode(errors="replace"), "utf-8")

    async def _api(self, client: Client, parameters: Parameters) -> Json:
        common: Parameters = {"format": "json", "formatversion": 2, "maxlag": self._LAG_SECONDS}
        while True:
            api = self._apis[0]
            try:
                return await self._call(client, api, {**parameters, **common})
            except WrongAddress:
                if api == self._apis[-1]:
                    raise
                self._apis = self._apis[-1:]

    def _check(self, reply: Reply, data: Json) -> None:
        if (warning := _search_warning(data)) and not data["query"]["search"]:
            raise Busy(f"no results, and a warning: {warning}")
        error = data.get("error")
        if not isinstance(error, dict):
            return
        code = str(error.get("code"))
        if code.startswith("internal_api_error"):
            raise _InternalError(code)
        if code in self._BUSY_CODES:
            raise Busy(code, reply.retry_after or self._LAG_SECONDS)
        if code == "nosuchpageid":
            raise Failure("deleted", lasting=True)
        raise self._error(
            f"refused the request ({code}: {error.get('info')}); "
            "the wiki must let anyone read it and search its text"
        )


class _InternalError(Busy):
    """An exception inside the wiki, such as a lost connection to its database."""


def _search_warning(data: Json) -> str:
    """How CirrusSearch says that it timed out, and has only some of the results."""
    return str(data.get("warnings", {}).get("search", {}).get("warnings", ""))
