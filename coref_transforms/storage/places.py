"""Paths and URLs. A URL keeps its options wherever it is opened, and loses its secrets in print."""

from __future__ import annotations

import os
import re
from typing import Any

from schemas.errors import CorefbeamError

STANDARD_INPUT = "-"

Location = str | os.PathLike[str]

_SILENT_SECONDS = 120
_WEB_USER = re.compile(r"(\bhttps?://)[^/?#\s]*@", re.IGNORECASE)
_PASSWORD = re.compile(r"(://[^/:\s]*):[^/\s]*@")
_WEB_QUERY = re.compile(r"(\bhttps?://[^?#\s]*)[?#]\S*?(?=[:,'\")]*(?:\s|$))", re.IGNORECASE)
_OTHER_QUERY = re.compile(r"(://[^?\s]*)\?[^\s/=]+=\S*?(?=[:,'\")]*(?:\s|$))")


def is_url(place: str) -> bool:
    return "://" in place


def is_web(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def without_secrets(text: str) -> str:
    """Each URL in the text loses its password and its query, where signatures and tokens stand."""
    if not is_url(text):
        return text
    text = _PASSWORD.sub(r"\1@", _WEB_USER.sub(r"\1", text))
    return _OTHER_QUERY.sub(r"\1", _WEB_QUERY.sub(r"\1", text))


def name_of(url: str) -> str:
    """What records and messages call a path or URL."""
    if not is_url(url):
        return url
    return without_secrets(re.sub(r"(?is)(\bhttps?://[^?#]*)[?#].*", r"\1", url))


class Place:
    """A file system and a path in it. A local path is taken literally, "::" and all."""

    def __init__(self, place: Location) -> None:
        import fsspec

        place = os.fspath(place)
        self.filesystem: Any
        if is_url(place):
            self.filesystem, self.path = _connect(place)
        else:
            self.filesystem = fsspec.filesystem("file")
            self.path = os.path.abspath(os.path.expanduser(place)).replace(os.sep, "/")
        self.is_local = "file" in self.filesystem.protocol
        self.url = self.path if self.is_local else place
        """What opens it from any process or folder. It may hold secrets."""
        self.name = name_of(self.url)

    def url_of(self, path: str) -> str:
        """The URL of another path of this file system, with this one's host and options."""
        if self.is_local:
            return path
        links = self.url.split("::")
        # A cache wraps the file system that has the paths, and an archive lies within the next.
        index = next(n for n, link in enumerate(links) if not link.endswith("cache"))
        shared = os.path.commonprefix([self.path.strip("/"), path.strip("/")])
        scheme, _, rest = links[index].partition("://")
        start = rest.rstrip("/").removesuffix(self.path.strip("/").removeprefix(shared))
        if start and not shared and not start.endswith("/"):
            start += "/"
        links[index] = f"{scheme}://{start}{path.strip('/').removeprefix(shared)}"
        return "::".join(links)


def _connect(url: str) -> tuple[Any, str]:
    import fsspec

    options: dict[str, Any] = {}
    try:
        if is_web(url):
            import aiohttp

            # By default any download ends after five minutes, and a signed URL is spelled anew.
            timeout = aiohttp.ClientTimeout(sock_connect=30, sock_read=_SILENT_SECONDS)
            options = {"client_kwargs": {"timeout": timeout}, "encoded": _is_encoded(url)}
            return fsspec.filesystem("http", **options), url
        if url.startswith(("ftp://", "sftp://")):  # one connection, which may break or time out
            options = {"skip_instance_cache": True}
        return fsspec.core.url_to_fs(url, **options)
    except (ImportError, ValueError) as error:
        raise CorefbeamError(
            f"{name_of(url)}: {without_secrets(str(error))}. For S3, install corefbeam with its "
            "`s3` extra"
        ) from error


def _is_encoded(url: str) -> bool:
    return "%" in url and url.isascii() and " " not in url
