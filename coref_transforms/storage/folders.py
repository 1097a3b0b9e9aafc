"""A folder, local or remote, in which a file appears whole or not at all."""

from __future__ import annotations

import os
import posixpath
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from coref_transforms.storage.places import Location, Place, name_of
from coref_transforms.storage.retries import cause_of, with_retries
from schemas.errors import CorefbeamError

T = TypeVar("T")
R = TypeVar("R")

_CALLS_AT_ONCE = 32


@contextmanager
def replacing(target: Path, scratch: Path | None = None) -> Iterator[Path]:
    """A local path to write to, which then becomes `target`. It lies in `scratch`, or beside it."""
    unfinished = (scratch or target.parent) / f".{uuid.uuid4().hex}"
    for path in (target, unfinished):
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield unfinished
        with unfinished.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave an empty file
        os.replace(unfinished, target)
    finally:
        unfinished.unlink(missing_ok=True)


class Folder:
    """Files are named from its root, with "/" on every system."""

    scratch = ""
    """The subfolder for local files that are being written. By default they lie in place."""

    def __init__(self, place: Location) -> None:
        self._place = opened = self._call("open", str(place), Place, place)
        self.filesystem, self.is_local = opened.filesystem, opened.is_local
        self.root = opened.path.rstrip("/") or "/"
        self.url, self.name = (each.rstrip("/") or "/" for each in (opened.url, opened.name))

    def path(self, name: str) -> str:
        return posixpath.join(self.root, name)

    def url_of(self, name: str) -> str:
        return self._place.url_of(self.path(name))

    def read(self, name: str) -> bytes | None:
        """None where there is no such file."""

        def read() -> bytes | None:
            with suppress(FileNotFoundError, NotADirectoryError):
                return self.filesystem.cat_file(self.path(name))
            return None

        return self._call("read", self.url_of(name), read)

    def write(self, name: str, data: bytes) -> None:
        def write() -> None:
            if not self.is_local:
                self._make_parent(name)
                self.filesystem.pipe_file(self.path(name), data)
                return
            scratch = Path(self.path(self.scratch)) if self.scratch else None
            with replacing(Path(self.path(name)), scratch) as unfinished:
                unfinished.write_bytes(data)

        self._call("write", self.url_of(name), write)

    def upload(self, name: str, local_path: str) -> None:
        """For a file that may not fit in memory, and that nothing reads before this returns."""

        def upload() -> None:
            self._make_parent(name)
            self.filesystem.put_file(local_path, self.path(name))

        self._call("write", self.url_of(name), upload)

    def move(self, name: str, new_name: str) -> None:
        """On an object store, a failure half way leaves the file under both names."""

        def rename() -> None:
            self._make_parent(new_name)
            os.replace(self.path(name), self.path(new_name))

        if self.is_local:
            self._call("move", self.url_of(name), rename)
        elif (data := self.read(name)) is not None:
            self.write(new_name, data)
            self.remove(name)

    def remove(self, name: str) -> None:
        def remove() -> None:
            with suppress(FileNotFoundError):
                self.filesystem.rm_file(self.path(name))

        self._call("remove", self.url_of(name), remove)

    def sizes(self, folder: str) -> dict[str, int]:
        """The files that lie directly in a subfolder."""

        def entries() -> list[dict[str, Any]]:
            self.filesystem.invalidate_cache()
            with suppress(FileNotFoundError):
                return self.filesystem.ls(self.path(folder), detail=True)
            return []

        listed = self._call("list", self.url_of(folder), entries)
        files = (entry for entry in listed if entry["type"] == "file")
        return {f"{folder}/{posixpath.basename(each['name'])}": each["size"] for each in files}

    def each(self, action: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Like `map`, but with many calls at once where each waits for an object store."""
        if not self.filesystem.async_impl:  # the others are quick, or share one connection
            yield from map(action, items)
            return
        items = iter(items)
        with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
            while some := list(islice(items, 4 * _CALLS_AT_ONCE)):
                yield from pool.map(action, some)

    def remove_all(self, names: Iterable[str]) -> None:
        list(self.each(self.remove, names))

    def _make_parent(self, name: str) -> None:
        if not self.filesystem.async_impl:  # object stores have no folders
            self.filesystem.makedirs(posixpath.dirname(self.path(name)), exist_ok=True)

    def _call(self, verb: str, url: str, action: Callable[..., R], *arguments: Any) -> R:
        try:
            return with_retries(action, *arguments)
        except CorefbeamError:
            raise
        except Exception as error:  # Each storage client has exception types of its own.
            raise CorefbeamError(
                f"cannot {verb} {name_of(url)}: {cause_of(error)}. Check the free space "
                "and your access, then repeat the command: finished work is kept"
            ) from error
