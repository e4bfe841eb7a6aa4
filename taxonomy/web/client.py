"""One HTTP request at a time for each host: paced, counted, capped and retried.

Requests go straight to an httpx transport. A full client would add cookies, redirects and proxy
variables, and each of those can carry a request somewhere that was not checked.
"""

from __future__ import annotations

import re
import time
import zlib
from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from importlib import metadata
from typing import TypeVar

import anyio
import httpx
import tenacity

from colloc_fast.common.errors import CollocError, argument
from taxonomy.web.settings import Settings

Result = TypeVar("Result")

PRODUCT = "colloc-fast"
BUSY_STATUSES = (429, 500, 502, 503, 504)
# Servers also send names that are no coding at all, such as "none" and "UTF-8".
_COMPRESSED = re.compile(r"gzip|deflate|compress|\bbr\b|zstd", re.IGNORECASE)


class BudgetSpent(Exception):
    """The run has made all the requests that it may."""


class Failure(Exception):
    """A request that came to nothing. A `lasting` one is not worth trying in a later run."""

    def __init__(self, reason: str, *, lasting: bool = False) -> None:
        super().__init__(reason)
        self.lasting = lasting


class Busy(Failure):
    """A failure that is worth trying again in this run, after `wait` seconds."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class Unreachable(Busy):
    """No connection was made."""


@dataclass(frozen=True)
class Reply:
    head: httpx.Response
    body: bytes

    @property
    def status(self) -> int:
        return self.head.status_code

    @property
    def retry_after(self) -> float:
        """The seconds that Retry-After asks for, whether as a number or as a date."""
        value = self.head.headers.get("retry-after", "")
        if value.isdecimal():
            return float(value)
        try:
            return max(0, parsedate_to_datetime(value).timestamp() - time.time())
        except (ValueError, OverflowError):
            return 0

    @property
    def charset(self) -> str:
        try:
            return self.head.charset_encoding or ""
        except (TypeError, ValueError):  # what the standard library makes of a garbled header
            return ""

    def check_busy(self) -> None:
        if self.status in BUSY_STATUSES:
            raise Busy(f"HTTP {self.status}", self.retry_after)


@dataclass
class _Host:
    turn: anyio.Lock = field(default_factory=anyio.Lock)
    free_at: float = 0


def user_agent(contact: str) -> str:
    """The header that tells a site who runs this search."""
    contact = contact.strip()
    if not (contact.isascii() and contact.isprintable() and 0 < len(contact) <= 200):
        raise CollocError(
            f"give {argument('contact')} your e-mail address or home page, in ASCII on one line; "
            "it goes in the User-Agent, so that sites can reach you"
        )
    comment = "".join("\\" + sign if sign in "()\\" else sign for sign in contact)
    version = next((found.version for found in metadata.distributions(name=PRODUCT)), "dev")
    return f"{PRODUCT}/{version} ({comment}) httpx/{httpx.__version__}"


class Client:
    """What all the requests of a run share: the budget, the User-Agent and each host's pace."""

    def __init__(self, contact: str, settings: Settings) -> None:
        self.limits = settings.limits
        self.budget = settings.budget
        self._rate = settings.rate
        self.requests = 0
        self._headers = {"User-Agent": user_agent(contact), "Accept-Encoding": "gzip"}
        self._hosts: defaultdict[str, _Host] = defaultdict(_Host)
        self._slots = anyio.Semaphore(self.limits.parallel)

    def interval(self, default_rate: float = 1) -> float:
        """The seconds between two requests to a host."""
        return 1 / (self._rate or default_rate)

    async def get(
        self,
        transport: httpx.AsyncBaseTransport,
        url: httpx.URL,
        *,
        interval: float,
        headers: Mapping[str, str] | None = None,
        address: str | None = None,
        media_types: Collection[str] = (),
        rest_if_slow: bool = False,
    ) -> Reply:
        """Request the URL, and leave its host alone for `interval` seconds from then.

        With `address`, connect there and use the host's name only for Host and TLS.
        """
        request = httpx.Request(
            "GET",
            url.copy_with(host=address) if address else url,
            headers={"Host": url.netloc.decode(), **self._headers, **(headers or {})},
            extensions={"sni_hostname": url.raw_host.decode()} if address else {},
        )
        host = self._hosts[url.host]
        async with host.turn:
            await self._wait_for(host)
            async with self._slots:
                self._check_budget()
                self.requests += 1
                start = time.monotonic()
                host.free_at = start + interval
                try:
                    reply = await self._exchange(transport, request, media_types)
                finally:
                    if rest_if_slow and time.monotonic() - start > self.limits.slow:
                        self.pause(url, self.limits.rest)
            if reply.status in BUSY_STATUSES:
                self.pause(url, max(reply.retry_after, self.limits.backoff))
            return reply

    def pause(self, url: httpx.URL, seconds: float) -> None:
        """Hold back every request to the URL's host."""
        host = self._hosts[url.host]
        host.free_at = max(host.free_at, time.monotonic() + seconds)

    async def retrying(self, attempt: Callable[[], Awaitable[Result]], tries: int) -> Result:
        """Repeat an attempt while it raises Busy, pausing as long as the server asks, or more."""
        backoff = tenacity.wait_exponential(self.limits.backoff)

        def asked(state: tenacity.RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            return error.wait if isinstance(error, Busy) else 0

        retry = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, Busy) and error.wait <= self.limits.wait
            ),
            wait=lambda state: max(asked(state), backoff(state)),
            # With no request left to try again, the failure must not pass for a spent budget.
            stop=lambda state: state.attempt_number >= tries or self.requests >= self.budget,
            reraise=True,
        )
        return await retry.wraps(attempt)()

    def _check_budget(self) -> None:
        if self.requests >= self.budget:
            raise BudgetSpent

    async def _wait_for(self, host: _Host) -> None:
        self._check_budget()
        while (wait := host.free_at - time.monotonic()) > 0:
            if wait > self.limits.wait:
                raise Busy("asked for a long pause", wait)
            await anyio.sleep(wait)

    async def _exchange(
        self,
        transport: httpx.AsyncBaseTransport,
        request: httpx.Request,
        media_types: Collection[str],
    ) -> Reply:
        # Leaves time to try a host's next address when the first is a black hole.
        request.extensions["timeout"] = {"connect": self.limits.seconds / 3}
        try:
            with anyio.fail_after(self.limits.seconds):
                async with aclosing(await transport.handle_async_request(request)) as head:
                    kind = media_type(head)
                    if head.is_success and media_types and kind not in media_types:
                        raise Failure("not text", lasting=True)
                    return Reply(head, await self._read(head))
        except TimeoutError:
            raise Failure("too slow") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise Unreachable("no connection") from error
        except (httpx.TransportError, OSError) as error:
            raise Busy("broken connection") from error

    async def _read(self, head: httpx.Response) -> bytes:
        """The body. httpx's own decoding has no cap, so a small reply could fill the memory."""
        cap = self.limits.size
        body = bytearray()
        async for chunk in head.aiter_raw():
            body += chunk
            if len(body) > cap:
                raise Failure("too large", lasting=True)
        if not (body and _COMPRESSED.search(head.headers.get("content-encoding", ""))):
            return bytes(body)
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)  # gzip or zlib, told by the header
        try:
            inflated = inflater.decompress(body, cap + 1)
        except zlib.error:
            raise Failure("badly compressed") from None
        if len(inflated) > cap:
            raise Failure("too large", lasting=True)
        if not inflater.eof:
            raise Busy("broken connection")
        return inflated


def media_type(head: httpx.Response) -> str:
    kind: str = head.headers.get("content-type", "")
    return kind.partition(";")[0].strip().lower()
