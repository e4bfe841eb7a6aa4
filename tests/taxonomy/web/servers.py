"""Mock servers on loopback: a scripted site, and a corpus behind all three search protocols."""

import html
import json
import os
import re
import socket
import sqlite3
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

from taxonomy.web.client import Client
from taxonomy.web.settings import Limits, Settings

BRAVE_KEY = "BSA-only-for-the-mock"
CONTACT = "me@example.org"


def quick_client(budget=100, rate=1e6, rest=0, **limits):
    return Client(
        CONTACT, Settings(budget, rate=rate, limits=Limits(backoff=0, rest=rest, **limits))
    )


@contextmanager
def admitted(host, port):
    """Lets the fence pass requests to a server, for as long as it runs."""
    entry = f" {host}:{port}"
    os.environ["FENCE_SERVERS"] = os.environ.get("FENCE_SERVERS", "") + entry
    try:
        yield f"{host}:{port}"
    finally:
        os.environ["FENCE_SERVERS"] = os.environ["FENCE_SERVERS"].replace(entry, "", 1)


@contextmanager
def closed_port():
    """The address of a socket of ours that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with admitted(*held.getsockname()) as address:
            yield f"http://{address}"


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    time: float


@dataclass
class Response:
    body: object = ""  # text, bytes, a dict to send as JSON, or an iterator of bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(target):
    return Response(status=302, headers={"Location": target})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        query = dict(parse_qsl(parts.query, keep_blank_values=True))
        request = Request(parts.path, query, self.headers, time.monotonic())
        self.server.log.append(request)
        response = self.server.answer(request)
        body, headers = response.body, {"Content-Type": "text/html; charset=utf-8"}
        if isinstance(body, dict):
            body, headers = json.dumps(body), {"Content-Type": "application/json"}
        if isinstance(body, str):
            body = body.encode()
        if isinstance(body, bytes):
            body, headers["Content-Length"] = [body], len(body)
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in (headers | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in body:
                self.wfile.write(chunk)

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass


class Site(ThreadingTCPServer):
    """`routes` maps a path to a Response, a function of the request, or a list to use in turn."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, routes=(), host="127.0.0.1", tls=None):
        super().__init__((host, 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.routes = dict(routes)
        self.log = []

    @contextmanager
    def running(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        with self, admitted(*self.server_address):
            try:
                yield self
            finally:
                self.shutdown()

    def answer(self, request):
        route = self.routes.get(request.path, self.otherwise)
        if isinstance(route, list):
            route = route.pop(0) if len(route) > 1 else route[0]
        return route(request) if callable(route) else route

    def otherwise(self, request):
        return Response("Not here", 404)

    @property
    def paths(self):
        return [request.path for request in self.log]


def build_index(path, texts):
    """A full-text index of the texts, numbered from 1. Like the real engines, it skips commas."""
    index = sqlite3.connect(path, check_same_thread=False)
    with index:
        index.execute("CREATE VIRTUAL TABLE pages USING fts5(body)")
        index.executemany("INSERT INTO pages VALUES (?)", ((text,) for text in texts))
    return index


class Corpus(Site):
    """Serves an index as MediaWiki, SearXNG and Brave do, and its texts as HTML pages."""

    def __init__(self, index):
        super().__init__()
        self.index = index
        self.lock = threading.Lock()
        self.routes = {
            "/w/api.php": self.mediawiki,
            "/search": self.searxng,
            "/res/v1/web/search": self.brave,
        }

    def _select(self, query, *values):
        with self.lock:
            return [value for (value,) in self.index.execute(query, values)]

    def hits(self, phrase, start, count):
        query = "SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT ? OFFSET ?"
        found = self._select(query, phrase, count + 1, start)
        return found[:count], len(found) > count

    def text(self, number):
        return self._select("SELECT body FROM pages WHERE rowid = ?", int(number))[0]

    def otherwise(self, request):
        if not request.path.startswith("/page/"):
            return super().otherwise(request)
        paragraphs = self.text(request.path.removeprefix("/page/")).split("\n\n")
        article = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
        menu = "<nav><ul><li><a href='/'>Sections such as Home and Shop</a></li></ul></nav>"
        return Response(f"<!DOCTYPE html><html><body>{menu}<main>{article}</main></body></html>")

    def mediawiki(self, request):
        query = request.query
        if number := query.get("pageids"):
            page = {"extract": self.text(number), "fullurl": f"{self.url}/page/{number}"}
            return Response({"query": {"pages": [page]}})
        start, count = int(query.get("sroffset", 0)), min(int(query.get("srlimit", 10)), 500)
        found, more = self.hits(query["srsearch"], start, count)
        following = {"continue": {"sroffset": start + count, "continue": "-||"}} if more else {}
        return Response({"query": {"search": [{"pageid": hit} for hit in found]}, **following})

    def searxng(self, request):
        """With the header checks of the limiter, which `pass_ip` would lift."""
        headers = request.headers
        if not (
            re.search(r"text/html|\*/\*", headers.get("Accept", ""))
            and re.search("gzip|deflate", headers.get("Accept-Encoding", ""))
            and headers.get("Accept-Language", "").strip()
            and not re.match("(?i)unknown|curl|wget|python", headers.get("User-Agent", "unknown"))
        ):
            return Response("Too Many Requests", 429)
        found, _ = self.hits(request.query["q"], 10 * (int(request.query["pageno"]) - 1), 10)
        results = [{"url": f"{self.url}/page/{hit}", "engines": ["local"]} for hit in found]
        return Response({"results": results, "unresponsive_engines": []})

    def brave(self, request):
        if request.headers["X-Subscription-Token"] != BRAVE_KEY:
            return Response({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422)
        count, offset = int(request.query["count"]), int(request.query["offset"])
        phrase = request.query["q"]
        if count > 20 or offset > 9 or len(phrase) > 400 or len(phrase.split()) > 50:
            return Response({"error": {"code": "VALIDATION"}}, 422)
        found, more = self.hits(phrase, count * offset, count)
        parts = {"query": {"original": phrase, "more_results_available": more}}
        if found:
            parts["web"] = {"results": [{"url": f"{self.url}/page/{hit}"} for hit in found]}
        wanted = request.query.get("result_filter", "query,web").split(",")
        return Response({"type": "search"} | {key: parts[key] for key in parts if key in wanted})
