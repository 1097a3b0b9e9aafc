"""Tidying extracted text: what only steers a typesetter would split or disguise words."""

from __future__ import annotations

import re
from collections.abc import Iterable

from coref_transforms.formats import records

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b\u2060\ufeff]")
_BLANK_LINES = re.compile(r"\n{3,}")


def tidy(paragraph: str) -> str:
    """Line ends stay. Other white space becomes one space."""
    lines = (" ".join(line.split()) for line in _INVISIBLE.sub("", paragraph).split("\n"))
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip()


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """Stops as soon as the text is past the limit."""
    kept, length = [], 0
    for paragraph in filter(None, paragraphs):
        kept.append(paragraph)
        length += len(paragraph)
        if length > records.MAX_DOCUMENT_CHARACTERS:
            raise records.too_long()
    return "\n\n".join(kept)
