"""The Brave Search API."""

from __future__ import annotations

import os
import re

import httpx

from colloc_fast.common.errors import argument
from taxonomy.web.addresses import is_loopback
from taxonomy.web.client import Busy, Client, Reply
from taxonomy.web.engines.base import (
    Engine,
    EngineError,
    Json,
    Parameters,
    Results,
    hit_urls,
)

BRAVE_KEY = "BRAVE_SEARCH_API_KEY"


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
            raise self._error(
                f"would get the key unencrypted; give an https:// address as {argument('url')}"
            )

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
        literal = {"spellcheck": "false", "text_decorations": "false"}
        wanted = {"search_lang": "en", "result_filter": "web,query"}
        data = await self._call(
            client,
            self.url,
            {"q": query, "count": 20, "offset": offset, **literal, **wanted},
        )
        if data["type"] != "search":
            raise self._not_an_api()
        # Every other part of the reply is optional.
        more = (data.get("query") or {}).get("more_results_available") is not False
        urls = hit_urls((data.get("web") or {}).get("results", ()))
        return Results(
            urls, {"offset": offset + 1} if more and urls and offset < self._LAST_OFFSET else None
        )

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


def _seconds_to_reset(reply: Reply) -> int:
    """Until Brave's spent windows open again. A window whose limit is 0 has no limit."""
    limits, remaining, resets = (
        [int(number) for number in re.findall(r"\d+", reply.head.headers.get(header, ""))]
        for header in ("x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset")
    )
    windows = zip(limits or [1] * len(resets), remaining, resets, strict=False)
    return max((reset for limit, left, reset in windows if limit and not left), default=0)
