"""Stops any connection or name look-up that is not for a server which the tests started.

With this folder on PYTHONPATH it also guards child processes. FENCE_SERVERS lists the servers as
host:port. While FENCE_LOG is set, a breach is stopped and written to that file.
"""

import os
import sys

LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
SENDS = ("socket.connect", "socket.sendto", "socket.sendmsg")


def breach(event, arguments, servers):
    """What the audited call was after, if that is not one of the servers."""
    if event in LOOK_UPS:
        host = arguments[0].decode() if isinstance(arguments[0], bytes) else arguments[0]
        return None if host in {server.rpartition(":")[0] for server in servers} else str(host)
    if arguments[1] is None:  # on a socket that is connected already
        return None
    target = ":".join(map(str, arguments[1][:2]))
    return None if target in servers else target


def _audit(event, arguments):
    if event in LOOK_UPS + SENDS and (log := os.environ.get("FENCE_LOG")):
        target = breach(event, arguments, os.environ.get("FENCE_SERVERS", "").split())
        if target:
            with open(log, "a") as stream:
                print(event, target, file=stream)
            raise RuntimeError(f"{target} is not a server that the tests started")


sys.addaudithook(_audit)
