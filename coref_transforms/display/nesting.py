"""Walking through a text with its mentions opening and closing in proper order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

Label = TypeVar("Label")
Event = tuple[Literal["text", "open", "close"], str, Label | None]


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
