"""Marks for the tests that Windows, or Wine in its place, cannot run."""

import sys

import pytest

WINDOWS = sys.platform == "win32"


def not_on_windows(lacking):
    return pytest.mark.skipif(WINDOWS, reason=f"needs {lacking}")


needs_links = not_on_windows("symbolic links")
needs_signals = not_on_windows("signals between processes")
needs_modes = not_on_windows("Unix's permissions")
needs_devices = not_on_windows("/dev")
