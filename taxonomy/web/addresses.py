"""Which addresses a search result may lead to."""

from __future__ import annotations

import re
import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

Resolver = Callable[[str], Sequence[str]]

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_NEVER_A_SITE = (
    ip_network("192.0.0.0/24"),  # protocol assignments, which older Pythons call global
    ip_network("168.63.129.16/32"),  # Azure's host agent, seen only from inside a machine
)


def web_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """The http or https address, without its fragment. Raises ValueError for anything else."""
    try:
        url = (base.join(text) if base else httpx.URL(text)).copy_with(fragment=None)
    except httpx.InvalidURL as error:
        raise ValueError(str(error)) from None
    if url.scheme not in ("http", "https"):
        raise ValueError("not an http or https address")
    if not re.fullmatch(r"[\w.:-]+", url.host) or not (url.port is None or 0 < url.port < 65536):
        raise ValueError("not a host and port")
    return url


def resolve(host: str) -> list[str]:
    """The host's addresses, in the system's order of preference."""
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def is_public(text: str) -> bool:
    """Whether an IP address belongs to the open Internet."""
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        if carried := _carried_ipv4(address):
            return is_public(str(carried))
        if address not in _GLOBAL_UNICAST:
            return False
    return (
        address.is_global
        and not address.is_multicast
        and not any(address in network for network in _NEVER_A_SITE)
    )


def _carried_ipv4(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


def is_loopback(host: str) -> bool:
    """Whether the host names this machine, judged without a look-up."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
