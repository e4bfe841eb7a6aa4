from __future__ import annotations

from pathlib import PurePath

import click

from colloc_fast.cli.options import source_options
from colloc_fast.cli.source import Source, summarise
from colloc_fast.corpus.columns import COLUMNS


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help="The port to listen on.  [default: a free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@source_options
def serve(source: Source, port: int | None, no_browser: bool) -> None:
    """Explore a corpus in the browser. Only this machine can connect, and only with the key.

    \b
    Example:
      colloc serve papers.colloc
    """
    from colloc_fast import server

    # A taken port should be told before a long read, not after it.
    with server.listen(port or 0) as listener:
        corpus = source.read(*COLUMNS, keep_text=True)
        summarise(corpus, "Serving pages")
        title = ", ".join(PurePath(path).name.partition(".")[0] or path for path in source.paths)
        server.run(listener, server.Explorer(corpus, title, source.jobs), not no_browser)
