"""The fence itself. These tests raise its audit events by hand, so no socket is opened."""

import subprocess
import sys

import pytest


def test_only_running_servers_pass(site, fence_log):
    sys.audit("socket.connect", None, ("127.0.0.1", site.port))
    sys.audit("socket.getaddrinfo", b"127.0.0.1", None, 0, 0, 0)
    with pytest.raises(RuntimeError):
        sys.audit("socket.connect", None, ("127.0.0.1", 0))
    with pytest.raises(RuntimeError):
        sys.audit("socket.getaddrinfo", "site.test", 443, 0, 0, 0)
    assert fence_log.read_text() == "socket.connect 127.0.0.1:0\nsocket.getaddrinfo site.test\n"
    fence_log.write_text("")


def test_child_processes_are_fenced(fence_log):
    code = "import sys; sys.audit('socket.getaddrinfo', 'site.test', 443, 0, 0, 0)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 1
    assert fence_log.read_text() == "socket.getaddrinfo site.test\n"
    fence_log.write_text("")
