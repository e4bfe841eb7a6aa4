"""The errors that a user can act on. Commands print them without a traceback."""

from __future__ import annotations

from typing import Literal

Interface = Literal["python", "command"]
_interface: Interface = "python"


class CollocError(Exception):
    """Says what is wrong, where, and what to do next."""


class InputError(CollocError):
    """An input cannot be read."""


class LimitError(CollocError):
    """The work is past a stated limit."""


def argument(name: str, value: object = None, *, flag: str | None = None) -> str:
    """An argument as the user would type it: `min_count=3` in Python, `--min-count 3` in a command.

    Call it when the message is made, not on import. `flag` is for one that is named otherwise.
    """
    if _interface == "python":
        return name if value is None else f"{name}={value!r}"
    flag = flag or "--" + name.replace("_", "-")
    return flag if value is None or value is True else f"{flag} {value}"


def interface() -> Interface:
    """What the user is working through. Worker processes have to be told, by `set_interface`."""
    return _interface


def set_interface(used: Interface) -> None:
    global _interface
    _interface = used
