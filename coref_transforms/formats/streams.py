"""From a file's bytes to its lines: decompression, encodings and the limits on both."""

from __future__ import annotations

import bz2
import codecs
import gzip
import io
import lzma
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

from coref_transforms.formats import records
from coref_transforms.formats.inputs import STANDARD_INPUT, open_place
from coref_transforms.formats.records import BadInput

HEAD_BYTES = 65_536
LONG_LINE = "\0"
OR_WINDOWS_1252 = "corefbeam-windows-1252"  # an error handler for decoding
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(OR_WINDOWS_1252, _as_windows_1252)


class Stream(io.RawIOBase):
    """Bytes whose start can be looked at first, even in a pipe."""

    def __init__(self, source: Any, compressed: Stream | None = None) -> None:
        self._source, self._compressed = source, compressed
        self.count = 0
        self.head = b""
        self._failure: Exception | None = None
        try:
            while len(self.head) < HEAD_BYTES and (more := source.read1(HEAD_BYTES)):
                self.head += more
        except (EOFError, OSError) as error:
            if not self.head:
                raise
            self._failure = error  # what comes before the damage is still worth reading

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self.count : self.count + len(buffer)]
        if not data and self._failure:
            raise self._failure
        data = data or self._source.read1(len(buffer))
        buffer[: len(data)] = data
        self.count += len(data)
        if self._compressed and self.count > max(
            records.FREE_EXPANSION_BYTES, records.MAX_EXPANSION * self._compressed.count
        ):
            raise BadInput(
                f"the file expands more than {records.MAX_EXPANSION} times, which no text does: "
                "if it is sound, decompress it first"
            )
        return len(data)


class _Plain:
    """Gives `read1` to a file that has only `read`."""

    def __init__(self, file: Any) -> None:
        self.read1 = file.read


@contextmanager
def open_bytes(url: str) -> Iterator[Stream]:
    """The file's content, decompressed if its first bytes ask for that."""
    with ExitStack() as stack:
        stream = Stream(_Plain(stack.enter_context(open_raw(url))))
        if stream.head.startswith(b"\x1f\x8b"):
            stream = Stream(gzip.GzipFile(fileobj=stream), stream)
        elif stream.head.startswith(b"BZh") and stream.head[4:10] in (b"1AY&SY", b"\x17rE8P\x90"):
            stream = Stream(bz2.BZ2File(stream), stream)
        elif stream.head.startswith(b"\xfd7zXZ"):
            stream = Stream(stack.enter_context(lzma.LZMAFile(stream)), stream)  # type: ignore
        elif stream.head.startswith(b"\x28\xb5\x2f\xfd"):
            import pyarrow as pa

            stream = Stream(_Plain(pa.CompressedInputStream(stream, "zstd")), stream)
        yield stream


@contextmanager
def open_raw(url: str) -> Iterator[IO[bytes]]:
    if url == STANDARD_INPUT:
        yield sys.stdin.buffer
    elif "://" not in url:
        with open(url, "rb") as file:
            yield file
    else:
        filesystem, path = open_place(url)
        with filesystem.open(path, "rb") as file:
            yield file


def encoding_of(head: bytes, named: str | None) -> tuple[str, str]:
    """The encoding and its error handler. Bytes that are no UTF-8 are read as Windows-1252."""
    if named:
        return "utf-8-sig" if codecs.lookup(named).name == "utf-8" else named, "strict"
    for mark, name in _MARKS:
        if head.startswith(mark):
            return name, "strict"
    sample = head[:1024]
    for name, zeros, others in (("le", 1, 0), ("be", 0, 1)):
        if sample[zeros::2].count(0) > max(len(sample) / 4, 8 * sample[others::2].count(0)):
            return f"utf-16-{name}", "strict"
    return "utf-8-sig", OR_WINDOWS_1252


def as_text(stream: Stream, named: str | None, keep_line_ends: bool) -> IO[str]:
    encoding, errors = encoding_of(stream.head, named)
    return io.TextIOWrapper(
        io.BufferedReader(stream), encoding, errors, "" if keep_line_ends else None
    )


def lines_of(text: IO[str], skip_long: bool = False) -> Iterator[str]:
    """With `skip_long`, a line past the limit comes as LONG_LINE, and reading goes on."""
    limit = records.MAX_LINE_CHARACTERS
    for number, line in enumerate(iter(lambda: text.readline(limit + 1), ""), 1):
        if len(line) <= limit:
            yield line.lstrip("\ufeff")  # files that were joined keep their byte-order marks
            continue
        if not skip_long:
            raise BadInput(long_line_reason(), number)
        while line and not line.endswith("\n"):
            line = text.readline(1 << 20)
        yield LONG_LINE


def long_line_reason() -> str:
    limit = records.MAX_LINE_CHARACTERS
    return f"the line is longer than the limit of {limit:,} characters: divide the document"
