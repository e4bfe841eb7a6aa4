import asyncio
import gzip
import itertools
import threading
import time
import tracemalloc
from email.utils import formatdate

import pytest

from colloc_fast.common.errors import CollocError
from colloc_fast.documents import read_document
from taxonomy.web.client import BudgetSpent, Failure, user_agent
from taxonomy.web.fetcher import Fetcher
from tests.taxonomy.web.servers import Response, closed_port, quick_client, redirect

pytestmark = pytest.mark.anyio

HELLO = Response("Hello")
GZIP = {"Content-Encoding": "gzip"}


def fetcher(**options):
    return Fetcher(quick_client(**options), allow_private=True)


async def test_a_page_comes_with_its_last_address_and_charset(site):
    headers = {"Content-Type": "text/plain; charset=ISO-8859-1", **GZIP}
    site.routes = {"/a": redirect("b#top"), "/b": Response(gzip.compress(b"caf\xe9"), 200, headers)}
    page = await fetcher().fetch(f"{site.url}/a")
    assert (page.address, read_document(page).text) == (f"{site.url}/b", "café")
    assert site.paths == ["/robots.txt", "/a", "/b"]


@pytest.mark.parametrize("charset", ["=unicode_escape", "*=%00''a", "*=''x; charset*0=1"])
async def test_a_garbled_charset_is_ignored(site, charset):
    site.routes["/a"] = Response(
        "<p>café", headers={"Content-Type": f"text/html; charset{charset}"}
    )
    assert (await fetcher().fetch(f"{site.url}/a")).charset is None


async def test_every_request_names_the_operator_and_carries_no_cookie_or_login(site):
    site.routes = {"/robots.txt": Response(headers={"Set-Cookie": "a=b"}), "/a": HELLO}
    await fetcher().fetch(site.url.replace("//", "//admin:admin@") + "/a")
    for request in site.log:
        assert request.headers["User-Agent"].startswith("colloc-fast/")
        assert " (me@example.org) httpx/" in request.headers["User-Agent"]
        assert "Cookie" not in request.headers and "Authorization" not in request.headers


@pytest.mark.parametrize("contact", ["", " ", "me\r\nX-Other: 1", "私@example.org", "x" * 201])
def test_a_contact_that_cannot_be_a_header_is_refused(contact):
    with pytest.raises(CollocError, match="give contact"):
        user_agent(contact)


@pytest.mark.parametrize(
    ("response", "reason", "lasting"),
    [
        (Response(status=404), "HTTP 404", True),
        (Response(status=503), "HTTP 503", False),
        (Response("", 429, {"Retry-After": f"1 Jan 2027 {'9' * 400}:0"}), "HTTP 429", False),
        (redirect("/a"), "too many redirects", True),
        (redirect("file:///notes.txt"), "not http or https", True),
        (redirect("http://[broken"), "not http or https", True),
        (Response(b"%PDF", headers={"Content-Type": "application/pdf"}), "not text", True),
        (Response(b"x" * 2001), "too large", True),
        (Response(itertools.repeat(b"x" * 1000, 10_000)), "too large", True),
        (Response(gzip.compress(b"x" * 2001), headers=GZIP), "too large", True),
        (Response(b"plain", headers=GZIP), "badly compressed", False),
        (Response(b"plain", headers={"Content-Encoding": "br"}), "badly compressed", False),
        (Response(gzip.compress(b"Hello")[:-9], headers=GZIP), "broken connection", False),
        (Response(b"cut", headers={"Content-Length": 100}), "broken connection", False),
    ],
)
async def test_dead_pages(site, response, reason, lasting):
    site.routes["/a"] = response
    with pytest.raises(Failure, match=reason) as failure:
        await fetcher(size=2000).fetch(f"{site.url}/a")
    assert failure.value.lasting == lasting


@pytest.mark.parametrize("coding", ["none", "identity", "UTF-8", "binary"])
async def test_a_content_encoding_that_is_no_compression(site, coding):
    site.routes["/a"] = Response("Hello", headers={"Content-Encoding": coding})
    assert (await fetcher().fetch(f"{site.url}/a")).content == b"Hello"


async def test_a_compression_bomb_is_never_inflated(site):
    site.routes["/a"] = Response(gzip.compress(bytes(50_000_000)), headers=GZIP)
    pages = fetcher(size=100_000)
    tracemalloc.start()
    with pytest.raises(Failure, match="too large"):
        await pages.fetch(f"{site.url}/a")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000


async def test_a_page_that_trickles_is_dropped(site):
    site.routes["/a"] = Response(time.sleep(0.05) or b"x" for _ in range(600))
    with pytest.raises(Failure, match="too slow"):
        await fetcher(seconds=0.6).fetch(f"{site.url}/a")


async def test_a_dead_host_costs_its_requests_once():
    pages = fetcher(budget=2)
    with closed_port() as url:
        for path in "abc":
            with pytest.raises(Failure, match="no connection"):
                await pages.fetch(f"{url}/{path}")


async def test_robots_txt_is_read_once_and_binds_redirects_too(site):
    rules = "\ufeffUser-agent: colloc-fast\nDisallow: /*.php$\n\nUser-agent: *\nDisallow: /\n"
    site.routes = {"/robots.txt": Response(rules), "/a": HELLO, "/b": redirect("/c.php")}
    pages = fetcher()
    fetches = (pages.fetch(f"{site.url}/{path}") for path in ("a", "b", "d.php"))
    a, b, d = await asyncio.gather(*fetches, return_exceptions=True)
    assert (a.content, str(b), str(d)) == (b"Hello", "barred by robots.txt", "barred by robots.txt")
    assert sorted(site.paths) == ["/a", "/b", "/robots.txt"]


async def test_a_site_whose_robots_txt_fails_is_left_alone(site):
    site.routes = {"/robots.txt": Response(status=501), "/a": HELLO}
    with pytest.raises(Failure, match="HTTP 501") as failure:
        await fetcher().fetch(f"{site.url}/a")
    assert "/a" not in site.paths and not failure.value.lasting


@pytest.mark.parametrize(("rate", "rules"), [(5, ""), (1000, "User-agent: *\nCrawl-delay: 0.2")])
async def test_requests_to_a_host_are_spaced(site, rate, rules):
    site.routes = {"/robots.txt": Response(rules), "/a": HELLO, "/b": HELLO}
    pages, began = fetcher(rate=rate), time.monotonic()
    await asyncio.gather(pages.fetch(f"{site.url}/a"), pages.fetch(f"{site.url}/b"))
    assert site.log[1].time >= began + 0.2 and site.log[2].time >= began + 0.4


async def test_hosts_are_fetched_in_parallel(site):
    both = threading.Barrier(2, timeout=20)
    site.routes["/a"] = lambda _: Response(str(both.wait()))
    pages = Fetcher(quick_client(), allow_private=True, resolver=lambda _: ["127.0.0.1"])
    fetches = (pages.fetch(f"http://{host}.test:{site.port}/a") for host in "ab")
    assert {page.content for page in await asyncio.gather(*fetches)} == {b"0", b"1"}


async def test_retry_after_is_obeyed(site):
    site.routes["/a"] = [Response(status=429, headers={"Retry-After": 1}), HELLO]
    assert (await fetcher().fetch(f"{site.url}/a")).content == b"Hello"
    assert site.log[2].time - site.log[1].time >= 1


@pytest.mark.parametrize(
    "wait", ["86400", formatdate(time.time() + 86400, usegmt=True)], ids=["seconds", "date"]
)
async def test_a_host_that_asks_for_a_long_pause_is_left_for_a_later_run(site, wait):
    site.routes = {"/a": Response(status=429, headers={"Retry-After": wait}), "/b": HELLO}
    pages = fetcher()
    for path in "ab":
        with pytest.raises(Failure) as failure:
            await pages.fetch(f"{site.url}/{path}")
        assert not failure.value.lasting
    assert site.paths == ["/robots.txt", "/a"]


async def test_the_budget_counts_robots_txt_and_redirects(site):
    site.routes = {"/a": redirect("/b"), "/b": HELLO}
    with pytest.raises(BudgetSpent):
        await fetcher(budget=2).fetch(f"{site.url}/a")
    assert site.paths == ["/robots.txt", "/a"]
