"""Inputs that are named by a URL, which fsspec opens."""

from __future__ import annotations

import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

from colloc_fast.common.errors import InputError

HTTP_PATIENCE_SECONDS = 120


def is_url(path: str) -> bool:
    return "://" in path and re.match(r"[a-z][a-z0-9+]+://", path) is not None


def without_login(url: str) -> str:
    """Names end up in messages and results, where a password or a signature must not."""
    url = re.sub(r"(?<=://)[^/?#]*@", "", url)
    return re.sub(r"(?i)(?<=[?&])([^&=]*(?:sig|signature|token|key|credential))=[^&]*", r"\1=", url)


def files_at(url: str) -> list[tuple[str, list[str]]]:
    """The URL itself or, for a folder, those below it, sorted, each with its path's parts."""
    with _file_system(url) as (system, path):
        if system.info(path)["type"] != "directory":
            return [(url, [])]
        below = sorted(file[len(path) :].strip("/").split("/") for file in system.find(path))
    return [("/".join([url.rstrip("/"), *parts]), parts) for parts in below]


def url_size(url: str) -> int | None:
    with _file_system(url) as (system, path):
        size: int | None = system.info(path).get("size")
        return size


def url_chunks(url: str, size: int) -> Generator[bytes, None, None]:
    """Pieces of up to this size."""
    # Not every web server sends parts of a file, so those are streamed.
    options = {"block_size": 0} if url.startswith("http") else {}
    with _file_system(url) as (system, path), system.open(path, "rb", **options) as file:
        while chunk := file.read(size):
            yield chunk


@contextmanager
def _file_system(url: str) -> Iterator[tuple[Any, str]]:
    name = without_login(url)
    try:
        import fsspec

        options = {}
        if url.startswith("http"):
            from aiohttp import ClientTimeout

            # By default a whole download must end in five minutes.
            limit = ClientTimeout(connect=HTTP_PATIENCE_SECONDS, sock_read=HTTP_PATIENCE_SECONDS)
            options = {"client_kwargs": {"timeout": limit}}
        yield fsspec.url_to_fs(url, **options)
    except ImportError as error:
        raise InputError(
            f'{name}: URLs need pip install "fsspec[http]", and some kinds more ({error})'
        ) from None
    except FileNotFoundError:
        raise InputError(f"{name}: no such file or folder, or its server does not answer") from None
    except MemoryError:
        raise
    except Exception as error:  # each kind of storage has error classes of its own
        cause = without_login(str(error)) or type(error).__name__
        raise InputError(f"{name}: this cannot be read ({cause})") from None
