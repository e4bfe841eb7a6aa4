"""Lets through only the requests of the user who started the server.

The key is the first part of every path. A cookie would do less well: browsers send those to every
port of a host, and so to any other program that listens on this machine.
"""

from __future__ import annotations

import re
import secrets

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# A foreign name that resolves to loopback is how a web page would reach us (DNS rebinding).
# The port may be a tunnel's.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")
HEADERS = {
    b"content-security-policy": (
        b"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        b"img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    b"cache-control": b"no-store",
    b"cross-origin-opener-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
    b"referrer-policy": b"same-origin",
    b"x-content-type-options": b"nosniff",
}
REFUSAL = "Forbidden. Open the address that `colloc serve` printed; its key is new at each start.\n"


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.key = app, secrets.token_hex(16)
        self._ticket: str | None = None

    def ticket(self) -> str:
        """A path that leads to the key once, for a command line, which other users can read."""
        self._ticket = secrets.token_hex(16)
        return self._ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS.items()]
            await send(message)

        await self._answerer(scope)({**scope, "root_path": f"/{self.key}"}, receive, send_guarded)

    def _answerer(self, scope: Scope) -> ASGIApp:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        # A browser leaves the origin out of a plain read, but never out of a request to write.
        origin = headers.get("origin", "" if scope["method"] == "PUT" else f"http://{host}")
        if OWN_HOST.fullmatch(host) and origin == f"http://{host}":
            given = scope["path"].removeprefix("/").partition("/")[0].encode(errors="replace")
            if secrets.compare_digest(given, self.key.encode()):
                return self.app
            if self._ticket and secrets.compare_digest(given, self._ticket.encode()):
                self._ticket = None
                return RedirectResponse(f"/{self.key}/")
        return PlainTextResponse(REFUSAL, 403)
