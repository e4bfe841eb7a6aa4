"""The routes: the page's files, and each view as JSON or as a spreadsheet."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from colloc_fast.common.errors import CollocError, LimitError
from colloc_fast.results.writing import TABLE_ENDINGS, table_bytes
from colloc_fast.server.answers import Answer
from colloc_fast.server.asked import Asked
from colloc_fast.server.editing import MOST_BYTES, Editor
from colloc_fast.server.explorer import MAX_ROWS, Explorer
from colloc_fast.server.lists import LISTS
from colloc_fast.server.tasks import Tasks, Unfinished, Work

PACKAGE = Path(__file__).parents[1]
SCRIPTS = (
    "words",
    "messages",
    "requests",
    "controls",
    "tasks",
    "charts",
    "tree",
    "queries",
    "entries",
    "lists",
    "saving",
    "editing",
    "app",
)
FILES = {
    "/": ("text/html", ["server/page/app.html"]),
    "/app.css": (
        "text/css",
        [
            "page/page.css",
            "dictionary/page/entry.css",
            "server/page/app.css",
            "server/page/editing.css",
        ],
    ),
    "/app.js": (
        "text/javascript",
        ["page/elements.js", "page/router.js", "dictionary/page/entry.js"]
        + [f"server/page/{name}.js" for name in SCRIPTS],
    ),
}
# The Explorer's methods: those of the corpus, of words and of queries.
VIEWS = (
    *("overview", "values", "common", "search"),
    *("entry", "entries", "network", "compare"),
    *("lines", "line", "pick", "fillers", "rates", "spread", "related"),
)


def application(explorer: Explorer) -> Starlette:
    """Starlette runs these endpoints on threads, so a slow one holds up no other."""

    def file(path: str, kind: str, parts: list[str]) -> Route:
        content = b"\n".join((PACKAGE / part).read_bytes() for part in parts)
        content = content.replace(b"{{ language }}", explorer.language.encode())
        return Route(path, lambda request: Response(content, media_type=kind))

    def view(method: Callable[[Asked], Answer]) -> Route:
        def endpoint(request: Request) -> Response:
            asked = Asked(request.query_params)
            answer, ending = method(asked), asked.text("format")
            return _spreadsheet(answer, method.__name__, ending) if ending else _json(answer.data)

        return Route(f"/api/{method.__name__}", endpoint)

    def cancelling(name: str, tasks: Tasks, work: Callable[[Asked], Work]) -> Route:
        def endpoint(request: Request) -> Response:
            tasks.cancel(work(Asked(request.query_params))[0])
            return _json({})

        return Route(f"/api/{name}", endpoint, methods=["DELETE"])

    async def save(request: Request) -> Response:
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_BYTES:
                raise LimitError(f"a decision may have {MOST_BYTES:,} bytes")
        return _json(*await run_in_threadpool(editor.save, body))

    lists, editor = explorer.lists, Editor(explorer)
    editing = [
        *map(view, (editor.edit, editor.uses)),
        cancelling("edit", explorer.compilation, editor.listing),
        Route("/api/decision", save, methods=["PUT"]),
    ]
    return Starlette(
        routes=[
            *(file(path, *source) for path, source in FILES.items()),
            *(view(getattr(explorer, name)) for name in VIEWS),
            *(view(getattr(lists, name)) for name in LISTS),
            *(editing if explorer.edition.decisions.tables else ()),
            *(cancelling(name, lists.tasks, partial(lists.work, name)) for name in LISTS),
            *(
                cancelling(name, explorer.compilation, explorer.compiling)
                for name in ("entry", "entries", "related")
            ),
        ],
        exception_handlers=dict.fromkeys([Unfinished, CollocError, MemoryError], _no_answer),
    )


def _json(data: object, status: int = 200) -> Response:
    # In ASCII, since a file's name need not be valid Unicode.
    return Response(json.dumps(data, separators=(",", ":")), status, media_type="application/json")


def _spreadsheet(answer: Answer, name: str, ending: str) -> Response:
    if answer.table is None or f".{ending}" not in TABLE_ENDINGS:
        raise CollocError("this view has no table in that format")
    if len(table := answer.table()) > MAX_ROWS:
        raise LimitError(
            f"a download holds up to {MAX_ROWS:,} rows; narrow it, or use the command with -o"
        )
    return Response(
        table_bytes(table.columns, table.records(), f".{ending}"),
        headers={"content-disposition": f'attachment; filename="{name}.{ending}"'},
        media_type="application/octet-stream",
    )


def _no_answer(request: Request, error: Exception) -> Response:
    if isinstance(error, Unfinished):
        return _json(error.progress._asdict(), 202)
    return _json({"error": str(error) if isinstance(error, CollocError) else "out of memory"}, 400)
