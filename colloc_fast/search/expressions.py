"""Regular expressions in a query's tests, kept from taking much time or memory."""

from __future__ import annotations

from math import prod
from time import process_time

import numpy as np
import regex

from colloc_fast.common.arrays import Ints
from colloc_fast.common.errors import CollocError, LimitError
from colloc_fast.corpus.columns import Strings

MOST_WRITTEN_OUT = 100_000  # characters
SECONDS, SECONDS_PER_VALUE = 1.0, 20e-6


def compiled(expression: str) -> regex.Pattern[str]:
    # Compiling writes each counted repeat out, and has no time limit. Flags could hide a count.
    counts = (int(count[:9]) for count in regex.findall(r"\{0*([0-9]+)", expression))
    if len(expression) * prod(max(count, 1) for count in counts) > MOST_WRITTEN_OUT:
        raise CollocError("this expression is too large; make it simpler")
    if regex.search(r"\(\?[\w-]*x", expression):
        raise CollocError("this is no regular expression: the flag x is not supported")
    try:
        return regex.compile(expression, regex.IGNORECASE)
    except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
        cause = getattr(error, "msg", "it cannot be compiled")
        raise CollocError(f"this is no regular expression: {cause}") from None


def matching(expression: str, values: Strings) -> Ints:
    """The values that match as a whole, in any case."""
    match, ids = compiled(expression).fullmatch, []
    deadline = process_time() + SECONDS + SECONDS_PER_VALUE * len(values)
    try:
        for id, value in enumerate(values.tolist()):
            # A long match lets other threads run.
            if match(value, timeout=max(deadline - process_time(), 0), concurrent=True):
                ids.append(id)
    except (TimeoutError, MemoryError):
        raise LimitError(f"the expression /{expression}/ takes too long; make it simpler") from None
    return np.array(ids, np.int32)
