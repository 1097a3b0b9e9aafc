"""From bytes to text, and to lines within the limit on their length."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress

from coref_transforms.formats import records
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.streams import Stream

LONG_LINE = "\0"

_UNICODE = "utf-8 utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
# A wider choice, or a weaker guess, would spoil short English: "£65" passes for Polish "Ł65".
CODE_PAGES, _LEAST_CONFIDENCE = ["windows-1250", "windows-1251", "windows-1252"], 0.05
_SAMPLE_BYTES = 8192
_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}


class Text:
    """A stream's text. Where no encoding is named or found, what is no UTF-8 is Windows-1252."""

    def __init__(
        self, stream: Stream, named: str | None, keep_line_ends: bool = True, errors: str = "strict"
    ) -> None:
        encoding = codecs.lookup(named or _detected(stream.head[:_SAMPLE_BYTES])).name
        if encoding == "utf-8":
            encoding, errors = "utf-8-sig", errors if named else "surrogateescape"
        newline = "" if keep_line_ends else None
        self._file = io.TextIOWrapper(io.BufferedReader(stream), encoding, errors, newline)
        self._is_named = bool(named)
        self.warnings: list[str] = []  # of what was read so far

    def read(self, size: int = -1) -> str:
        return self._noted(self._file.read(size))

    def lines(self, skip_long: bool = False) -> Iterator[str]:
        """With `skip_long`, a line past the limit comes as LONG_LINE, and reading goes on."""
        limit = records.MAX_LINE_CHARACTERS
        for number, line in enumerate(iter(lambda: self._file.readline(limit + 1), ""), 1):
            if len(line) <= limit:
                # Files that were joined keep their byte-order marks.
                yield self._noted(line).lstrip("\ufeff")
                continue
            if not skip_long:
                raise BadInput(long_line_reason(), number)
            while line and not line.endswith(("\n", "\r")):
                line = self._file.readline(1 << 20)
            yield LONG_LINE

    def _noted(self, text: str) -> str:
        if text.isascii():
            return text
        encoding = self._file.encoding
        if not encoding.startswith("utf"):
            name = f"encoding_{encoding.replace('cp125', 'windows-125')}"
            self.warnings = [name if self._is_named else f"assumed_{name}"]
        elif _NOT_UTF8.search(text):
            self.warnings = ["assumed_encoding_windows-1252"]
            return text.translate(_WINDOWS_1252)
        return text


def _detected(sample: bytes) -> str:
    import chardet

    # A file that was pasted together may be UTF-8 in part, which a code page would spoil.
    is_code_page = not sample.isascii() and sample.decode(errors="ignore").isascii()
    choices = _UNICODE + CODE_PAGES * is_code_page
    found = chardet.detect(sample, include_encodings=choices, no_match_encoding="utf-8")
    name = codecs.lookup(found["encoding"] or "utf-8").name
    return name if name != "cp1252" and found["confidence"] >= _LEAST_CONFIDENCE else "utf-8"


def decode(data: bytes, named: str | None = None, errors: str = "strict") -> tuple[str, list[str]]:
    """The text and its warnings."""
    text = Text(Stream(io.BytesIO(data)), named, errors=errors)
    return text.read(), text.warnings


def declared_encoding(label: str | None) -> str | None:
    """What a page or mail says of itself, unless the default reads all of that and its mistakes."""
    with suppress(LookupError, ValueError):
        "".encode(name := codecs.lookup(label or "ascii").name)
        if not name.startswith("utf") and name not in ("ascii", "iso8859-1", "cp1252"):
            return name
    return None


def long_line_reason() -> str:
    limit = records.MAX_LINE_CHARACTERS
    return f"the line is longer than the limit of {limit:,} characters: divide the document"
