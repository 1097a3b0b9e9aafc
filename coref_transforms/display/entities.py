"""A linked entity and its passages as text for a terminal."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from coref_transforms.display.escaping import printable
from coref_transforms.display.nesting import nest
from schemas.linking import LinkedEntity, Passage

_LISTED_ALIASES = 8
_LISTED_DESCRIPTIONS = 3


def format_entity(entity: LinkedEntity, passages: Sequence[Passage], colour: bool) -> str:
    """Its names and counts, then each document's sentences with its mentions in [brackets]."""
    aliases = [f"{alias.text} ({alias.count:,})" for alias in entity.aliases[:_LISTED_ALIASES]]
    lines = [
        f"== {entity.name}, {entity.type}, {entity.id}",
        f"documents: {entity.documents:,}; mentions: {entity.mentions:,}",
        "called: " + " | ".join(aliases + ["..."] * (len(entity.aliases) > _LISTED_ALIASES)),
    ]
    if entity.descriptions:
        lines.append("described as: " + " | ".join(entity.descriptions[:_LISTED_DESCRIPTIONS]))
    lines = list(map(_one_line, lines))
    for document, own in groupby(passages, lambda passage: passage.document):
        lines.append(f"-- {_one_line(document)}")
        lines += [f"   {_sentence(passage, colour)}" for passage in own]
    return "\n".join(lines) + "\n"


def _sentence(passage: Passage, colour: bool) -> str:
    marks = [(m.start - passage.start, m.end - passage.start, m) for m in passage.mentions]
    brackets = {"open": "\x1b[32m[", "close": "]\x1b[0m"} if colour else {"open": "[", "close": "]"}
    pieces = (
        brackets.get(event) or printable(text) for event, text, _ in nest(passage.text, marks)
    )
    return " ".join("".join(pieces).split())


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
