"""What all engines share: each turns a phrase into pages of results, and a result into a page."""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple
from urllib.request import getproxies, proxy_bypass

import anyio
import httpx

from colloc_fast.common.errors import CollocError, argument
from colloc_fast.documents import Record
from taxonomy.web.addresses import is_loopback, web_url
from taxonomy.web.client import Busy, Client, Failure, Reply, Unreachable
from taxonomy.web.fetcher import Fetcher

Json = dict[str, Any]
Parameters = Mapping[str, str | int]

ENGINE_TRIES = 4
# Engines obey some signs even inside quotes: SearXNG's !bang and :language, Wikipedia's * and ?.
_WORD = re.compile(r"[^\W_]+(?:['’.&-][^\W_]+)*[+#]*")


class EngineError(CollocError):
    """The search engine failed, which is not the same as finding nothing."""


class Results(NamedTuple):
    """One page of results, best first."""

    urls: list[str]
    following: Parameters | None  # what to pass to `search` for the next page
    is_complete: bool = True  # if not, the engine had a passing fault, and a later run asks again


def plain_words(text: str) -> str:
    """The text without the signs that an engine could take as syntax."""
    return " ".join(_WORD.findall(text))


class Engine(ABC):
    """What the search needs of a service. Making one sends no request."""

    name: ClassVar[str]
    default_url: ClassVar[str | None] = None
    default_rate: ClassVar[float] = 1
    rests_if_slow: ClassVar[bool] = False

    def __init__(self, url: str | None = None) -> None:
        url = url or self.default_url
        if not url:
            raise EngineError(
                f"{self.name} has no default address; give your instance's as {argument('url')}"
            )
        try:
            parsed = web_url(url)
        except ValueError:
            raise EngineError(
                f"{argument('url')} must be a whole http:// or https:// address"
            ) from None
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
                rest_if_slow=self.rests_if_slow,
            )
            data = _json_object(reply.body)
            self._check(reply, data)
            reply.check_busy()
            if reply.head.has_redirect_location:
                # Following it would hand the key or the login to whoever is named.
                target = reply.head.headers["location"].partition("?")[0]
                raise self._error(
                    f"redirects to {target}; if that is the engine, give it as {argument('url')}"
                )
            if reply.status in (401, 403):
                raise self._error(
                    f"refused access (HTTP {reply.status}); "
                    f"check {argument('url')} and {argument('contact')}"
                )
            if reply.status != httpx.codes.OK or not data:
                raise self._not_an_api(f" (HTTP {reply.status})")
            return data

        async with self._calling:  # while one call waits to try again, the others wait too
            return await client.retrying(attempt, ENGINE_TRIES)

    def _error(self, problem: str) -> EngineError:
        return EngineError(f"{self.name} at {self.url.copy_with(query=None)} {problem}")

    def _not_an_api(self, detail: str = "") -> EngineError:
        message = self._error(
            f"did not answer as its API does{detail}; "
            f"check {argument('url')} and {argument('engine')}"
        )
        return WrongAddress(*message.args)

    def _failed(self, failure: Failure) -> EngineError:
        if isinstance(failure, Unreachable):
            cause = str(failure.__cause__) or "timed out"
            return self._error(
                f"cannot be reached ({cause}); check the network and {argument('url')}"
            )
        wait = failure.wait if isinstance(failure, Busy) else 0
        when = f"in {wait:,.0f} seconds" if wait else "later"
        return self._error(
            f"failed ({failure}); try again {when}, perhaps with a lower {argument('rate')}"
        )


class WrongAddress(EngineError):
    """Something answered, but not the engine's API."""


def hit_urls(hits: list[Json]) -> list[str]:
    """Each hit's page. JSON can spell half a character, which the database cannot hold."""
    urls = (hit["url"].partition("#")[0] for hit in hits if hit.get("url"))
    return [url.encode(errors="replace").decode() for url in urls]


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
