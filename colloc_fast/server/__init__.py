"""`colloc serve`: the Python API behind a page in the browser (docs/colloc.md)."""

from __future__ import annotations

import errno
import os
import socket
import webbrowser
from threading import Thread
from types import FrameType

import uvicorn

from colloc_fast.common.console import note
from colloc_fast.common.errors import CollocError, argument
from colloc_fast.server.app import application
from colloc_fast.server.explorer import Explorer
from colloc_fast.server.guard import Guard

__all__ = ["Explorer", "listen", "run"]

LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """On loopback alone. Port 0 is any free one."""
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is taken" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise CollocError(
            f"port {port} {cause}; name another, or leave out {argument('port')} to get a free one"
        ) from None
    # Connections inherit this. Without it, a small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, explorer: Explorer, open_browser: bool) -> None:
    """Print the address, and serve until a signal ends the process."""
    guard = Guard(application(explorer))
    origin = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
    config = uvicorn.Config(
        guard,
        loop="asyncio:SelectorEventLoop",  # Windows' own prints a traceback for a closed tab
        ws="none",
        lifespan="off",
        log_level="error",
        proxy_headers=False,
        access_log=False,
    )
    config.load()
    print(f"{origin}/{guard.key}/", flush=True)
    note("Open this address in a browser. Ctrl-C stops the server.")
    if open_browser:
        Thread(target=webbrowser.open, args=[f"{origin}/{guard.ticket()}"], daemon=True).start()
    Thread(target=explorer.warm, daemon=True).start()
    _Server(config).run([listener])


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Nothing needs saving, and a graceful end would wait for the searches under way."""
        os._exit(128 + sig)
