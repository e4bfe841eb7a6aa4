"""The shell around both commands: shared options, and how a run ends."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn

import click

from colloc_fast.common.console import note
from colloc_fast.common.errors import CollocError, set_interface
from colloc_fast.common.memory import collect_rarely
from colloc_fast.common.system import allow_escapes, is_closed_pipe
from colloc_fast.files.paths import matches

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

CONTEXT_SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True}


def file_option(metavar: str, help: str, required: bool = False) -> Decorator:
    path = click.Path(path_type=Path)
    return click.option("-o", "--output", type=path, required=required, metavar=metavar, help=help)


output_option = file_option("FILE", "Write to this file; its ending picks the format.")
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]", metavar="N"
)
text_field_option = click.option(
    "--text-field",
    metavar="NAME",
    multiple=True,
    help="The column, JSON field or XML element that holds the text; repeat it for several.  "
    "[default: the obvious one]",
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The input's encoding.  [default: told by content]"
)


def expanded(
    _context: click.Context, _option: click.Parameter, names: Iterable[str]
) -> tuple[str, ...]:
    """The callback for names of inputs, which does the shell's work with `*` where it has not."""
    return tuple(match for name in names for match in matches(name))


def run(group: click.Group, name: str) -> None:
    """Run a command line. A failure is one message and a non-zero status, with no traceback."""
    set_interface("command")
    # No command multiplies dense matrices, and starting BLAS threads slows importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_rarely()
    # Unwinding, unlike the default action, removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    _prepare_streams()
    try:
        # Click would take a query's * and $ for those of a file name and of a variable.
        group.main(prog_name=name, standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
    except CollocError as error:
        _fail(str(error))
    except OSError as error:
        if is_closed_pipe(error):
            _fail()
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("out of memory; use less input, or more machines with --cluster")
    finally:
        gc.freeze()  # a last collection on the way out would add a tenth to a look-up


def _prepare_streams() -> None:
    """What goes to a file or a pipe is the same bytes on every system, whatever its language."""
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, TextIOWrapper):
            continue
        if stream.isatty():
            allow_escapes()
        else:
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")


def _fail(message: str = "") -> NoReturn:
    if message:
        note(f"Error: {message}")
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        sys.stdout = None  # else Python tries again on its way out, and reports that too
    sys.exit(1)
