"""What every view of a text needs: its marks in proper order, and no character that acts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

# Control characters, and those that reorder the text around them.
_ACTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Label = TypeVar("Label")
Event = tuple[Literal["text", "open", "close"], str, Label | None]


def printable(text: str) -> str:
    """The text with active characters spelled out, as in \\x1b. Tabs and line ends stay."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def nest(text: str, marks: Iterable[tuple[int, int, Label]]) -> Iterator[Event[Label]]:
    """A mark that reaches past the one around it is cut off there."""
    position = 0
    inside: list[tuple[int, Label]] = []
    ordered = sorted(marks, key=lambda mark: (mark[0], -mark[1]))
    for start, end, label in [*ordered, (len(text), -1, None)]:
        while inside and (inside[-1][0] <= start or end < 0):
            stop, closed = inside.pop()
            yield "text", text[position:stop], None
            yield "close", "", closed
            position = stop
        yield "text", text[position:start], None
        position = start
        if label is not None:
            inside.append((min(end, inside[-1][0]) if inside else end, label))
            yield "open", "", label


def show_breaks(text: str) -> str:
    """The text with its form feeds, and other rare ends of lines, as line feeds."""
    return re.sub(r"\r\n?|[\v\f\x85]", "\n", text)
