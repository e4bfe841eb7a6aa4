"""Fetches the pages that a search engine names, which nobody has vouched for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection

import anyio
import anyio.to_thread
import httpx
from protego import Protego
from resiliparse.parse.encoding import map_encoding_to_html5

from colloc_fast.documents import Kind, Record
from taxonomy.web.addresses import Resolver, is_public, resolve, web_url
from taxonomy.web.client import PRODUCT, Client, Failure, Reply, Unreachable, media_type

MAX_REDIRECTS = 5
PAGE_TRIES = 2
ROBOTS_BYTES = 512_000  # RFC 9309 asks that at least 500 KiB be read
TEXT_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "")
PRIVATE = "on a private address"


class Fetcher:
    """Each hop is checked against the address guard and its site's robots.txt."""

    def __init__(
        self,
        client: Client,
        *,
        allow_private: bool = False,
        resolver: Resolver = resolve,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._client = client
        self._interval = client.interval()
        self._allow_private = allow_private
        self._resolver = resolver
        # The pool knows a connection by its address alone. Kept open, one that was verified for
        # one name would be used for the other names at that address.
        self._transport = transport or httpx.AsyncHTTPTransport(
            limits=httpx.Limits(max_keepalive_connections=0)
        )
        self._robots: dict[httpx.URL, Protego | Failure] = {}
        self._reading_robots: defaultdict[httpx.URL, anyio.Lock] = defaultdict(anyio.Lock)

    async def fetch(self, address: str) -> Record:
        """The page, or a Failure that says why not."""
        url = _checked_url(address)
        for _ in range(MAX_REDIRECTS + 1):
            rules = await self._rules(url)
            if not rules.can_fetch(str(url), PRODUCT):
                raise Failure("barred by robots.txt", lasting=True)
            reply = await self._get(url, max(self._interval, _crawl_delay(rules)), TEXT_TYPES)
            if reply.head.has_redirect_location:
                url = _checked_url(reply.head.headers["location"], url)
            elif reply.status == httpx.codes.OK:
                kind = Kind.TEXT if media_type(reply.head) == "text/plain" else Kind.HTML
                charset = map_encoding_to_html5(reply.charset, False)
                return page(kind, str(url), reply.body, charset)
            else:
                passing = reply.head.is_server_error or reply.status == httpx.codes.REQUEST_TIMEOUT
                raise Failure(f"HTTP {reply.status}", lasting=not passing)
        raise Failure("too many redirects", lasting=True)

    async def _rules(self, url: httpx.URL) -> Protego:
        robots = url.copy_with(raw_path=b"/robots.txt")
        async with self._reading_robots[robots]:
            if robots not in self._robots:
                try:
                    self._robots[robots] = await self._read_robots(robots)
                except Failure as failure:
                    self._robots[robots] = failure
        rules = self._robots[robots]
        if isinstance(rules, Failure):
            # RFC 9309: a site whose rules cannot be had is closed, for now.
            raise Failure(str(rules))
        return rules

    async def _read_robots(self, robots: httpx.URL) -> Protego:
        url = robots
        for _ in range(MAX_REDIRECTS + 1):
            reply = await self._get(url, self._interval)
            if not reply.head.has_redirect_location:
                break
            url = _checked_url(reply.head.headers["location"], url)
        if reply.head.is_server_error:
            raise Failure(f"HTTP {reply.status}")
        text = reply.body[:ROBOTS_BYTES] if reply.head.is_success else b""
        rules = Protego.parse(text.decode("utf-8-sig", "replace"))
        self._client.pause(robots, _crawl_delay(rules))
        return rules

    async def _get(
        self, url: httpx.URL, interval: float, media_types: Collection[str] = ()
    ) -> Reply:
        async def attempt() -> Reply:
            for address in await self._addresses(url):
                try:
                    reply = await self._client.get(
                        self._transport,
                        url,
                        interval=interval,
                        address=address,
                        media_types=media_types,
                    )
                except Unreachable:
                    continue
                reply.check_busy()
                return reply
            raise Unreachable("no connection")

        return await self._client.retrying(attempt, PAGE_TRIES)

    async def _addresses(self, url: httpx.URL) -> list[str]:
        """Where to connect. The name is not looked up again, so the answer cannot be swapped."""
        try:
            with anyio.fail_after(self._client.limits.seconds):
                addresses = await anyio.to_thread.run_sync(
                    self._resolver, url.raw_host.decode(), abandon_on_cancel=True
                )
        except (OSError, UnicodeError):
            raise Failure("host not found") from None
        if not (self._allow_private or all(map(is_public, addresses))):
            raise Failure(PRIVATE)
        # The first of each family: a dead host with many addresses must not eat the budget.
        first: dict[bool, str] = {}
        for address in addresses:
            first.setdefault(":" in address, address)
        return list(first.values())


def page(kind: Kind, url: str, content: bytes, charset: str | None) -> Record:
    return Record(kind, url, "", content, url, charset)


def _checked_url(address: str, base: httpx.URL | None = None) -> httpx.URL:
    try:
        return web_url(address, base).copy_with(userinfo=b"")
    except ValueError:
        raise Failure("not http or https", lasting=True) from None


def _crawl_delay(rules: Protego) -> float:
    return rules.crawl_delay(PRODUCT) or 0
