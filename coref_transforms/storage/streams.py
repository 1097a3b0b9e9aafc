"""Reading an input as a stream, which is taken up again where it broke off."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from coref_transforms.storage.places import STANDARD_INPUT, Place, is_url, is_web, name_of
from coref_transforms.storage.retries import cause_of, with_retries
from schemas.errors import CorefbeamError

_BUFFER_BYTES = 1 << 18


class Unreadable(CorefbeamError):
    """An input's bytes could not be had. That says nothing of its content, or that it is gone."""


@contextmanager
def open_input(url: str) -> Iterator[IO[bytes]]:
    """A buffered binary file. Pipes and web pages cannot seek."""
    if url == STANDARD_INPUT:
        yield sys.stdin.buffer
        return
    raw = _Resuming(url)
    try:
        yield io.BufferedReader(raw, _BUFFER_BYTES)
    except Exception:
        if not raw.failure:
            raise
    finally:
        raw.close()
    if raw.failure:  # A parsing library may have swallowed it, or taken it for damaged content.
        raise raw.failure


class _Resuming(io.RawIOBase):
    def __init__(self, url: str) -> None:
        self._url, self._position = url, 0
        self._file: Any = None
        self.failure: Unreadable | None = None
        self._can_seek = self._call(lambda file: file.seekable() and not is_web(url))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._can_seek

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            offset += self._call(lambda file: file.seek(0, io.SEEK_END))
        elif whence == io.SEEK_CUR:
            offset += self._position
        # As a plain file does, so that a library may probe a short file.
        self._position = max(0, self._position if offset < 0 else offset)
        self._call(lambda file: file.seek(self._position))
        if offset < 0:
            raise OSError("cannot seek before the start of the file")
        return self._position

    def readinto(self, buffer: Any) -> int:
        data = self._call(lambda file: file.read(len(buffer)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._drop()
        super().close()

    def _call(self, action: Callable[[Any], Any]) -> Any:
        def attempt() -> Any:
            try:
                return action(self._file or self._open())
            except Exception:
                self._drop()
                raise

        if self.failure:
            raise self.failure
        try:
            return with_retries(attempt)
        except Exception as error:
            self.failure = Unreadable(f"cannot read {name_of(self._url)}: {cause_of(error)}")
            raise self.failure from None  # the cause may spell out a secret

    def _open(self) -> Any:
        if not is_url(self._url):
            self._file = open(self._url, "rb", buffering=0)  # noqa: SIM115 - `close` closes it
        elif is_web(self._url):
            # One plain request, since many servers have no ranges. With a size, none comes before.
            self._file = Place(self._url).filesystem.open(self._url, block_size=0, size=-1)
            self._skip_to_position()
            return self._file
        else:
            place = Place(self._url)
            self._file = place.filesystem.open(place.path, "rb")
            self._filesystem = place.filesystem  # an archive closes with its file system
        if self._position:
            self._file.seek(self._position)
        return self._file

    def _skip_to_position(self) -> None:
        left = self._position
        while left:
            if not (data := self._file.read(min(left, _BUFFER_BYTES))):
                raise OSError("the file has become shorter")
            left -= len(data)

    def _drop(self) -> None:
        if self._file is not None:
            with suppress(Exception):  # It has failed already, or all of it was read.
                self._file.close()
        self._file = None
