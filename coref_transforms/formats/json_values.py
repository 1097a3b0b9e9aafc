"""Reading JSON Lines, and JSON files of any size, a record at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from coref_transforms.formats import records
from coref_transforms.formats.records import BadInput
from coref_transforms.formats.streams import LONG_LINE, long_line_reason

Numbered = tuple[int, Any]
"""The line where a record starts, and its value or a BadInput."""

_DECODER = json.JSONDecoder(strict=False)  # people paste tabs and line ends into strings
_BETWEEN = re.compile(r"[\s,\[\]\ufeff]*")
_CHUNK = 1 << 20


def json_lines(lines: Iterable[str]) -> Iterator[Numbered]:
    for number, line in enumerate(lines, 1):
        if line == LONG_LINE:
            yield number, BadInput(long_line_reason(), number)
        elif content := line.strip().removesuffix(",").strip("\x1a"):
            try:
                yield number, _DECODER.decode(content)
            except (ValueError, RecursionError) as error:
                yield number, BadInput(f"{_cause(error)}: correct the line", number, content)


def json_values(text: IO[str]) -> Iterator[Numbered]:
    """The items of an array, or values that follow one another."""
    buffer, position, line = "", 0, 1
    open_arrays = 0
    while True:
        start = _BETWEEN.match(buffer, position).end()  # type: ignore[union-attr]
        line += buffer.count("\n", position, start)
        open_arrays += buffer.count("[", position, start) - buffer.count("]", position, start)
        position = start
        try:
            value, end = _DECODER.raw_decode(buffer, position)
        except (ValueError, RecursionError) as error:
            # A fault far from the buffer's end is real; one near it may be only a cut.
            is_cut = isinstance(error, json.JSONDecodeError) and (
                error.msg.startswith("Unterminated") or len(buffer) - error.pos < 16
            )
            pending = len(buffer) - position
            if pending > records.MAX_LINE_CHARACTERS:
                raise BadInput(
                    f"the record is longer than the limit of {records.MAX_LINE_CHARACTERS:,} "
                    "characters: save the documents as an array or as JSON Lines",
                    line,
                ) from None
            if is_cut and (more := text.read(max(_CHUNK, pending))):
                buffer, position = buffer[position:] + more, 0
                continue
            if not pending and open_arrays > 0:
                reason = "the array never closes, so the file may be cut short: copy it again"
                raise BadInput(f"{reason}, or add the ]", line) from None
            if not pending:
                return
            line += buffer.count("\n", position, getattr(error, "pos", position))
            raise BadInput(
                f"{_cause(error)}, so the rest of the file was not read: correct it", line
            ) from None
        yield line, value
        line += buffer.count("\n", position, end)
        position = end


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "this JSON is nested too deeply, or holds a number too long to read"
