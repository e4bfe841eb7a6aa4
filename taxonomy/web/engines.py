"""Search engines: each turns a phrase into pages of results, and a result into a page."""

from __future__ import annotations

import json
import os
import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple
from urllib.request import getproxies, proxy_bypass

import anyio
import httpx

from colloc_fast.common.errors import CollocError
from taxonomy.sources.records import Kind, Record
from taxonomy.web.addresses import is_loopback, web_url
from taxonomy.web.client import Busy, Client, Failure, Reply, Unreachable
from taxonomy.web.fetcher import Fetcher, page

Json = dict[str, Any]
Parameters = Mapping[str, str | int]

ENGINE_TRIES = 4
BRAVE_KEY = "BRAVE_SEARCH_API_KEY"
# Engines obey some signs even inside quotes: SearXNG's !bang and :language, Wikipedia's * and ?.
_WORD = re.compile(r"[^\W_]+(?:['’.&-][^\W_]+)*[+#]*")


class EngineError(CollocError):
    """The search engine failed, which is not the same as finding nothing."""


class Results(NamedTuple):
    """One page of results, best first."""

    urls: list[str]
    following: Parameters | None  # what to pass to `search` for the next page


def plain_words(text: str) -> str:
    """The text without the signs that an engine could take as syntax."""
    return " ".join(_WORD.findall(text))


class Engine(ABC):
    """What the search needs of a service. Making one sends no request."""

    name: ClassVar[str]
    default_url: ClassVar[str | None] = None
    default_rate: ClassVar[float] = 1

    def __init__(self, url: str | None = None) -> None:
        url = url or self.default_url
        if not url:
            raise EngineError(f"{self.name} has no default address; give your instance's as --url")
        try:
            parsed = web_url(url)
        except ValueError:
            raise EngineError("--url must be a whole http:// or https:// address") from None
        self.url = parsed.copy_with(userinfo=b"", path=parsed.path.rstrip("/"))
        self._headers = {"Accept": "application/json"}
        if parsed.userinfo:
            login = b64encode(f"{parsed.username}:{parsed.password}".encode()).decode()
            self._headers["Authorization"] = f"Basic {login}"
        self._transport = _transport_to(self.url)
        self._calling = anyio.Lock()

    @property
    def identity(self) -> str:
        """Tells this service from others in the database. Holds no secret."""
        return f"{self.name} {self.url.copy_with(query=None)}"

    def check_ready(self) -> None:  # noqa: B027 (most engines need nothing)
        """Raise if something is missing that a search needs and a dry run does not."""

    async def search(self, client: Client, phrase: str, place: Parameters) -> Results:
        """A page of the documents that hold the phrase. `place` is empty for the first."""
        try:
            return await self._search(client, f'"{plain_words(phrase)}"', place)
        except Failure as failure:
            raise self._failed(failure) from None
        except (KeyError, TypeError, AttributeError):
            raise self._not_an_api() from None

    async def read(self, client: Client, fetcher: Fetcher, url: str) -> Record:
        """The page behind a result, or a Failure."""
        return await fetcher.fetch(url)

    async def aclose(self) -> None:
        await self._transport.aclose()

    @abstractmethod
    async def _search(self, client: Client, query: str, place: Parameters) -> Results: ...

    @abstractmethod
    def _check(self, reply: Reply, data: Json) -> None:
        """Raise for the failures that this service reports in its own way."""

    async def _call(self, client: Client, url: httpx.URL, parameters: Parameters) -> Json:
        async def attempt() -> Json:
            reply = await client.get(
                self._transport,
                url.copy_merge_params(parameters),
                interval=client.interval(self.default_rate),
                headers=self._headers,
            )
            data = _json_object(reply.body)
            self._check(reply, data)
            reply.check_busy()
            if reply.head.has_redirect_location:
                # Following it would hand the key or the login to whoever is named.
                target = reply.head.headers["location"].partition("?")[0]
                raise self._error(f"redirects to {target}; if that is the engine, give it as --url")
            if reply.status in (401, 403):
                raise self._error(f"refused access (HTTP {reply.status}); check --url, --contact")
            if reply.status != httpx.codes.OK or not data:
                raise self._not_an_api(f" (HTTP {reply.status})")
            return data

        async with self._calling:  # while one call waits to try again, the others wait too
            return await client.retrying(attempt, ENGINE_TRIES)

    def _error(self, problem: str) -> EngineError:
        return EngineError(f"{self.name} at {self.url.copy_with(query=None)} {problem}")

    def _not_an_api(self, detail: str = "") -> EngineError:
        message = self._error(f"did not answer as its API does{detail}; check --url and --engine")
        return _WrongAddress(*message.args)

    def _failed(self, failure: Failure) -> EngineError:
        if isinstance(failure, Unreachable):
            cause = str(failure.__cause__) or "timed out"
            return self._error(f"cannot be reached ({cause}); check the network and --url")
        wait = failure.wait if isinstance(failure, Busy) else 0
        when = f"in {wait:,.0f} seconds" if wait else "later"
        return self._error(f"failed ({failure}); try again {when}, perhaps with a lower --rate")


class _WrongAddress(EngineError):
    """Something answered, but not the engine's API."""


class MediaWiki(Engine):
    """Wikipedia or any other MediaWiki. Articles come through the API as well."""

    name = "wikipedia"
    default_url = "https://en.wikipedia.org/w/api.php"
    default_rate = 3  # Wikimedia allows 200 requests a minute to a client that names its operator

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
        if "search" in data.get("warnings", ()) and not data["query"]["search"]:
            raise Busy(f"no results, and a warning: {data['warnings']['search']['warnings']}")
        index = self._apis[0].join("index.php")
        urls = [f"{index}?curid={hit['pageid']}" for hit in data["query"]["search"]]
        return Results(urls, data.get("continue"))

    async def read(self, client: Client, fetcher: Fetcher, url: str) -> Record:
        try:
            return await self._article(client, url)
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
            except _WrongAddress:
                if api == self._apis[-1]:
                    raise
                self._apis = self._apis[-1:]

    def _check(self, reply: Reply, data: Json) -> None:
        error = data.get("error")
        if not isinstance(error, dict):
            return
        code = error.get("code")
        if code in self._BUSY_CODES:
            raise Busy(code, reply.retry_after or self._LAG_SECONDS)
        if code == "nosuchpageid":
            raise Failure("deleted", lasting=True)
        raise self._error(
            f"refused the request ({code}: {error.get('info')}); "
            "the wiki must let anyone read it and search its text"
        )


class SearXNG(Engine):
    """An instance of SearXNG or searx, which hands each query to upstream engines."""

    name = "searxng"

    def __init__(self, url: str | None = None) -> None:
        super().__init__(url)
        folder = self.url.path.rstrip("/").removesuffix("/search")
        self.url = self.url.copy_with(path=f"{folder}/search")
        self._upstream: set[str] = set()  # the engines that have given results

    async def _search(self, client: Client, query: str, place: Parameters) -> Results:
        number = int(place.get("pageno", 1))
        data = await self._results(client, query, number)
        down = dict(entry[:2] for entry in data.get("unresponsive_engines", ()))
        if down and not data["results"] and self._upstream <= down.keys():
            # Most instances have some engine down, and many phrases have no hits. A phrase that
            # cannot fail shows whether any engine that answered can be believed.
            await self._results(client, '"such as"', 1)
            if self._upstream <= down.keys():
                reasons = ", ".join(f"{name}: {reason}" for name, reason in down.items())
                raise self._error(
                    f"has no upstream engine that works ({reasons}); "
                    "try again later with a lower --rate, or enable others in its settings.yml"
                )
        urls = _urls(data["results"])
        return Results(urls, {"pageno": number + 1} if urls else None)

    async def _results(self, client: Client, query: str, number: int) -> Json:
        parameters: Parameters = {"q": query, "format": "json", "language": "en", "pageno": number}
        data = await self._call(client, self.url, parameters)
        for hit in data["results"]:
            self._upstream.update(filter(None, hit.get("engines") or [hit.get("engine")]))
        return data

    def _check(self, reply: Reply, data: Json) -> None:
        if reply.status == httpx.codes.FORBIDDEN:
            raise self._error(
                "refused to answer in JSON (HTTP 403); add json to search.formats in its "
                "settings.yml. Most public instances turn it off, so run your own"
            )


class Brave(Engine):
    """The Brave Search API. The key comes from the environment and goes only to `url`."""

    name = "brave"
    default_url = "https://api.search.brave.com/res/v1/web/search"

    _LAST_OFFSET = 9  # it counts pages

    def __init__(self, url: str | None = None) -> None:
        super().__init__(url)
        if self.url.path == "/":
            self.url = self.url.copy_with(path="/res/v1/web/search")
        if self.url.scheme != "https" and not is_loopback(self.url.host):
            raise self._error("would get the key unencrypted; give an https:// address as --url")

    @property
    def _key(self) -> str:
        return os.environ.get(BRAVE_KEY, "").strip()

    def check_ready(self) -> None:
        if not re.fullmatch(r"[!-~]+", self._key):
            raise EngineError(f"brave needs a key: set {BRAVE_KEY} to yours, and to nothing else")

    async def _search(self, client: Client, query: str, place: Parameters) -> Results:
        self.check_ready()
        self._headers["X-Subscription-Token"] = self._key
        offset = int(place.get("offset", 0))
        literal = {"spellcheck": "false", "text_decorations": "false", "result_filter": "web"}
        data = await self._call(
            client,
            self.url,
            {"q": query, "count": 20, "offset": offset, "search_lang": "en", **literal},
        )
        more = data["query"].get("more_results_available") and offset < self._LAST_OFFSET
        urls = _urls((data.get("web") or {}).get("results", ()))
        return Results(urls, {"offset": offset + 1} if more and urls else None)

    def _check(self, reply: Reply, data: Json) -> None:
        error = data["error"] if isinstance(data.get("error"), dict) else {}
        code = error.get("code")
        if code == "SUBSCRIPTION_TOKEN_INVALID" or reply.status in (401, 403):
            raise self._error(f"refused the key; check {BRAVE_KEY} and its plan")
        wait = _seconds_to_reset(reply) if reply.status == httpx.codes.TOO_MANY_REQUESTS else 0
        if code == "QUOTA_LIMITED" or reply.status == httpx.codes.PAYMENT_REQUIRED or wait > 3600:
            raise self._error("says that the key's quota is spent; raise it or wait for its reset")
        if reply.status == httpx.codes.TOO_MANY_REQUESTS:
            raise Busy("HTTP 429", max(wait, reply.retry_after))
        if code and reply.head.is_client_error:
            raise self._error(
                f"refused the request ({code}: {error.get('detail')}); check the plan"
            )

    def _error(self, problem: str) -> EngineError:
        return super()._error(problem.replace(self._key, "[key]") if self._key else problem)


def _urls(hits: list[Json]) -> list[str]:
    """Each hit's page. JSON can spell half a character, which the database cannot hold."""
    urls = (hit["url"].partition("#")[0] for hit in hits if hit.get("url"))
    return [url.encode(errors="replace").decode() for url in urls]


def _seconds_to_reset(reply: Reply) -> int:
    """Until Brave's spent windows open again. A window whose limit is 0 has no limit."""
    limits, remaining, resets = (
        [int(number) for number in re.findall(r"\d+", reply.head.headers.get(header, ""))]
        for header in ("x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset")
    )
    windows = zip(limits or [1] * len(resets), remaining, resets, strict=False)
    return max((reset for limit, left, reset in windows if limit and not left), default=0)


def _json_object(body: bytes) -> Json:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def _transport_to(url: httpx.URL) -> httpx.AsyncHTTPTransport:
    """A proxy is used only as a tunnel, where it sees neither the key nor the queries."""
    proxy = getproxies().get("https")
    if not proxy or url.scheme != "https" or is_loopback(url.host) or proxy_bypass(url.host):
        return httpx.AsyncHTTPTransport()
    try:
        return httpx.AsyncHTTPTransport(proxy=proxy if "://" in proxy else f"http://{proxy}")
    except (ValueError, ImportError, httpx.InvalidURL):
        raise EngineError("HTTPS_PROXY must be an http:// or https:// address") from None


ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (MediaWiki, SearXNG, Brave)}
