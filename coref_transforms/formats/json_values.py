"""Reading JSON Lines, and JSON files of any size, a record at a time."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any

from coref_transforms.formats import records
from coref_transforms.formats.decoding import LONG_LINE, Text, long_line_reason
from coref_transforms.formats.records import BadInput

Numbered = tuple[int, Any]
"""A record's line or number in its file, and its value or a BadInput."""

_DECODER = json.JSONDecoder(strict=False)  # people paste tabs and line ends into strings
_CHUNK = 1 << 23  # a file of up to this many characters is parsed at once, which is faster


def json_lines(lines: Iterable[str], first_line: int = 1) -> Iterator[Numbered]:
    for number, line in enumerate(lines, first_line):
        if line == LONG_LINE:
            yield number, BadInput(long_line_reason(), number, "")
        elif content := line.strip().removesuffix(",").strip("\x1a"):
            try:
                yield number, _DECODER.decode(content)
            except (ValueError, RecursionError) as error:
                yield number, BadInput(f"{_cause(error)}: correct the line", number, content)


def json_values(text: Text) -> Iterator[Any]:
    """The items of an array, or values that follow one another."""
    start = text.read(_CHUNK)
    try:
        whole = _DECODER.decode(start.rstrip("\x1a"))
        rest = text.read(_CHUNK)
        if not rest.strip():
            return iter(whole if isinstance(whole, list) else [whole])
        return _streamed(_Limited(start + rest, text), None)
    except json.JSONDecodeError as error:
        is_placed = len(start) < _CHUNK and error.msg != "Extra data"
        return _streamed(_Limited(start, text), error.lineno if is_placed else None)
    except RecursionError as error:
        raise BadInput(f"{_cause(error)}: correct it") from None


class _Limited(io.TextIOBase):
    """The text again from its start. No record may take more of it than the limit."""

    def __init__(self, start: str, rest: Text) -> None:
        self._start, self._rest = io.StringIO(start, newline=""), rest
        self.taken = 0
        self.failure: Exception | None = None  # the parser hides what `read` raises

    def read(self, size: int | None = -1) -> str:
        size = -1 if size is None else size
        try:
            text = self._start.read(size) or self._rest.read(size)
            self.taken += len(text)
            if self.taken > records.MAX_LINE_CHARACTERS + (1 << 16):
                raise BadInput(
                    f"the record is longer than the limit of {records.MAX_LINE_CHARACTERS:,} "
                    "characters: save the documents as an array or as JSON Lines"
                )
        except Exception as error:
            self.failure = error
            raise
        return text


def _streamed(text: _Limited, faulty_line: int | None) -> Iterator[Any]:
    import json_stream
    from json_stream.base import StreamingJSONList

    try:
        for value in json_stream.load_many(text, buffering=1 << 14, correct_cursor=False):
            for item in value if isinstance(value, StreamingJSONList) else [value]:
                yield json_stream.to_standard_types(item)
                text.taken = 0
    except (ValueError, OSError, RuntimeError) as error:
        if text.failure:
            raise text.failure from None
        if "end of file" in str(error):
            reason = "a bracket or string never closes, so the file may be cut short: copy it again"
        else:
            reason = f"this is not valid JSON ({error}), so the rest was not read: correct it"
        raise BadInput(reason, faulty_line) from None


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "this JSON is nested too deeply, or holds a number too long to read"
