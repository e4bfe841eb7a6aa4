"""Turns pages into text in a child process, which a time limit can end.

Parsing HTML takes time quadratic in the depth of its tags: hours for one page of a few megabytes.
A multiprocessing pool would fork beside the event loop's thread, or run the caller's script again.
"""

from __future__ import annotations

import faulthandler
import os
import pickle
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen

from colloc_fast.common.errors import InputError
from colloc_fast.documents import Document, Kind, Record, read_document


class Parser:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._child: Popen[bytes] | None = None

    def parse(self, page: Record) -> Document:
        """As `read_document`, but raises TimeoutError if the parser stalls or crashes."""
        if page.kind is not Kind.HTML:
            return read_document(page)
        self._child = child = self._child or Popen(
            [sys.executable, "-P", "-m", __name__, str(self._seconds)],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,  # Ctrl-C is for the parent
        )
        assert child.stdin and child.stdout
        try:
            pickle.dump(page, child.stdin)
            child.stdin.flush()
            result: Document | InputError = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise TimeoutError from None
        if isinstance(result, InputError):
            raise result
        return result

    def close(self) -> None:
        if self._child:
            with suppress(OSError), self._child as child:
                child.kill()
            self._child = None


def _serve(seconds: float) -> None:
    """Answer until the parent closes the pipe, which raises EOFError."""
    while True:
        page = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(seconds, exit=True)  # works while C code has the GIL
        result: Document | InputError
        try:
            result = read_document(page)
        except InputError as error:
            result = error
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(float(sys.argv[1]))
