"""The address guard. Addresses that are not ours meet only pure functions and a fake transport."""

import asyncio
import ssl
from contextlib import suppress

import httpx
import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from taxonomy.web.addresses import is_public, web_url
from taxonomy.web.client import Failure
from taxonomy.web.fetcher import PRIVATE, Fetcher
from tests.taxonomy.web.servers import Response, Site, quick_client

pytestmark = pytest.mark.anyio

PUBLIC, PUBLIC_V6 = "93.184.216.34", "2606:2800:220:1::1"


class Wire(httpx.AsyncBaseTransport):
    """Stands in for the network: notes each request and opens no socket."""

    def __init__(self, redirects=(), dead=()):
        self.redirects, self.dead, self.sent = dict(redirects), dead, []

    async def handle_async_request(self, request):
        self.sent.append((request.url.host, request.headers["host"], request.url.path))
        if request.url.host in self.dead:
            raise httpx.ConnectError("no route")
        target = self.redirects.get(request.url.path)
        status, headers = (302, {"location": target}) if target else (200, {})
        return httpx.Response(status, headers=headers, stream=httpx.ByteStream(b"Hello"))


def fetcher(**options):
    return Fetcher(quick_client(), **options)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "192.168.1.1"),
        *("169.254.169.254", "100.100.100.200", "168.63.129.16", "192.0.0.192", "198.18.0.1"),
        *("224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00:ec2::254", "fec0::1"),
        *("ff0e::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1"),
        *("2002:a00:1::", "2001:0:4136:e378:8000:63bf:3fff:fdd2"),
    ],
)
def test_private(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", [PUBLIC, PUBLIC_V6, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"])
def test_public(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "url",
    [
        *("file:///notes.txt", "ftp://a.test/", "javascript:1", "a.test", "http://", "http://[x"),
        *("http://a.test:99999/", "http://a.test:0/", "http://a\0.test/", "http://xn--/"),
    ],
)
def test_only_web_addresses(url):
    with pytest.raises(ValueError):
        web_url(url)


@pytest.mark.parametrize("addresses", [["10.0.0.1"], [PUBLIC, "127.0.0.1"], [PUBLIC, "fe80::1"]])
async def test_a_name_with_any_private_address_is_refused(addresses):
    wire = Wire()
    with pytest.raises(Failure, match=PRIVATE) as refusal:
        await fetcher(resolver=lambda _: addresses, transport=wire).fetch("http://a.test/")
    assert wire.sent == []
    assert not refusal.value.lasting  # --allow-private may follow


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
async def test_a_redirect_to_a_private_address_is_refused(path):
    wire = Wire({path: "http://inside.test/admin"})
    names = {"a.test": [PUBLIC], "inside.test": ["192.168.0.1"]}
    with pytest.raises(Failure, match=PRIVATE):
        await fetcher(resolver=names.get, transport=wire).fetch("http://a.test/page")
    assert {address for address, _, _ in wire.sent} == {PUBLIC}


async def test_a_name_that_turns_private_is_refused():
    wire, answers = Wire(), iter([[PUBLIC], ["127.0.0.1"]])
    with pytest.raises(Failure, match=PRIVATE):
        await fetcher(resolver=lambda _: next(answers), transport=wire).fetch("http://a.test/page")
    assert wire.sent == [(PUBLIC, "a.test", "/robots.txt")]


async def test_the_other_address_family_is_tried():
    wire = Wire(dead=[PUBLIC_V6])
    pages = fetcher(resolver=lambda _: [PUBLIC_V6, PUBLIC], transport=wire)
    assert (await pages.fetch("http://a.test/page")).content == b"Hello"
    assert wire.sent[-2:] == [(PUBLIC_V6, "a.test", "/page"), (PUBLIC, "a.test", "/page")]


PIECES = st.sampled_from(
    [
        *(
            "http://",
            "https://",
            "//",
            "a.test",
            "xn--",
            "[",
            "]",
            "::1",
            "%",
            "%00",
            "@",
            ":",
            "/",
        ),
        *("..", "\\", "?", "#", " ", "é", "ß", "。", "0x7f", "1", "-", "a" * 70, "\t", "\u200b"),
    ]
)


@given(st.lists(PIECES, max_size=7).map("".join))
def test_an_odd_address_is_fetched_from_the_checked_one_or_skipped(target):
    for start in (target, f"http://{target}", "http://a.test/page"):
        wire = Wire({"/page": target.encode()})
        with suppress(Failure):
            asyncio.run(fetcher(resolver=lambda _: [PUBLIC], transport=wire).fetch(start))
        assert {address for address, _, _ in wire.sent} <= {PUBLIC}


async def test_loopback_gets_no_request(site):
    with pytest.raises(Failure, match=PRIVATE):
        await fetcher().fetch(f"{site.url}/page")
    assert site.log == []


async def test_connects_to_the_checked_address_and_to_no_proxy(site, start, monkeypatch):
    proxy = start(Site())
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    site.routes["/page"] = Response("Hello")
    # A second look-up of a.test would hit the fence.
    pages = fetcher(resolver=lambda _: ["127.0.0.1"], allow_private=True)
    assert (await pages.fetch(f"http://a.test:{site.port}/page")).content == b"Hello"
    assert site.log[-1].headers["Host"] == f"a.test:{site.port}"
    assert proxy.log == []


async def test_tls_is_verified_for_the_name(start, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("a.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    site = start(Site({"/page": Response("Hello")}, tls=tls))
    pages = fetcher(resolver=lambda _: ["127.0.0.1"], allow_private=True)
    assert (await pages.fetch(f"https://a.test:{site.port}/page")).content == b"Hello"
    with pytest.raises(Failure, match="no connection"):
        await pages.fetch(f"https://b.test:{site.port}/page")
    assert site.paths == ["/robots.txt", "/page"]
