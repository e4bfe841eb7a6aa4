"""The errors that a user can act on. Commands print them without a traceback."""


class CollocError(Exception):
    """Says what is wrong, where, and what to do next."""


class InputError(CollocError):
    """An input cannot be read."""


class LimitError(CollocError):
    """The work is past a stated limit."""
