"""With this folder on PYTHONPATH, a process ends at once if it would leave loopback.

Unless it is given a host, Dask finds the machine's address by connecting to a public one.
"""

import os
import sys


def _audit(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
        if host not in ("127.0.0.1", "::1"):
            print(f"{event} to {host!r}, which is not loopback", file=sys.stderr, flush=True)
            os._exit(1)


sys.addaudithook(_audit)
