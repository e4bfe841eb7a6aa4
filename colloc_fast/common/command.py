"""The shell around both commands: shared options, and how a run ends."""

from __future__ import annotations

import gc
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from colloc_fast.common.console import note
from colloc_fast.common.errors import CollocError, set_interface

CONTEXT_SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True}

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write to this file; its ending picks the format.",
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), help="Cores to use.  [default: all]", metavar="N"
)
text_field_option = click.option(
    "--text-field",
    metavar="NAME",
    multiple=True,
    help="The field of a table or JSON Lines that holds the text; repeat it for several.  "
    "[default: the obvious one]",
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The input's encoding.  [default: told by content]"
)


def run(group: click.Group, name: str) -> None:
    """Run a command line. A failure is one message and a non-zero status, with no traceback."""
    set_interface("command")
    # No command multiplies dense matrices, and starting BLAS threads slows importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and rows make many objects and next to no garbage.
    gc.set_threshold(100_000)
    # Unwinding, unlike the default action, removes half-written files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        group.main(prog_name=name, standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(128 + signal.SIGINT)
    except CollocError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("out of memory; use less input, or more machines with --cluster")
    finally:
        gc.freeze()  # spares the interpreter a last collection on its way out


def _fail(message: str) -> NoReturn:
    note(f"Error: {message}")
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        sys.stdout = None  # else Python tries again on its way out, and reports that too
    sys.exit(1)
