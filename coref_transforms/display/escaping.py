"""Keeping users' text from acting on a terminal."""

from __future__ import annotations

import re

# Control characters, and those that reorder the text around them.
_ACTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with such characters spelled out, as in \\x1b. Tabs and line ends stay."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))
