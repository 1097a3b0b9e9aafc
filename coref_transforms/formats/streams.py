"""A file's bytes: decompressed, within the limit on expansion, and with a start to look at."""

from __future__ import annotations

import io
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from xopen import xopen

from coref_transforms.formats import records
from coref_transforms.formats.records import BadInput

HEAD_BYTES = 65_536


class Expanded(BadInput):
    """The limit on expansion is passed. It holds for a whole file, so all its members stop."""

    def __init__(self) -> None:
        super().__init__(
            f"the file expands more than {records.MAX_EXPANSION} times, which no text does: "
            "if it is sound, decompress it first"
        )


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(records.FREE_EXPANSION_BYTES, records.MAX_EXPANSION * packed)


class Stream(io.RawIOBase):
    """Bytes whose start can be looked at first, even in a pipe.

    `outer` is the stream that these bytes are unpacked from.
    """

    def __init__(self, file: Any, outer: Stream | None = None) -> None:
        self._file, self._read = file, getattr(file, "read1", file.read)
        self._layer: int = outer._layer + 1 if outer else 0
        self._layer_bytes: Counter[int] = outer._layer_bytes if outer else Counter()
        self._position = 0
        self._failure: Exception | None = None
        self.head = b""
        try:
            while len(self.head) < HEAD_BYTES and (more := self._take(HEAD_BYTES)):
                self.head += more
        except (EOFError, OSError) as error:
            if not self.head:
                raise
            self._failure = error  # what comes before the damage is still worth reading

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self._position : self._position + len(buffer)]
        if not data and self._failure:
            raise self._failure
        data = data or self._take(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _take(self, size: int) -> bytes:
        data = self._read(size)
        self._layer_bytes[self._layer] += len(data)
        if expands_too_far(self._layer_bytes[0], self._layer_bytes[self._layer]):
            raise Expanded
        return data

    def read_whole(self, limit: int) -> bytes:
        pieces, size = [], 0
        while size <= limit and (piece := self.read(1 << 18)):
            pieces.append(piece)
            size += len(piece)
        if size > limit:
            raise records.too_large(limit)
        return b"".join(pieces)

    @contextmanager
    def as_seekable(self) -> Iterator[IO[bytes]]:
        """For formats whose index is at their end. A copy is a temporary file without a name."""
        if not self._layer and self._file.seekable():
            self._layer_bytes[0] = self._file.seek(0, io.SEEK_END)
            self._file.seek(0)
            yield self._file
            return
        with tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(self, copy)
            copy.seek(0)
            yield copy


def decompressed(stream: Stream) -> Stream:
    """The stream itself, unless it is gzip, bzip2, xz or zstd."""
    packed = io.BufferedReader(stream)
    content = xopen(packed, "rb", threads=0)
    if content is not packed:
        return Stream(content, stream)
    packed.detach()
    stream._position = 0  # only its head was looked at
    return stream
