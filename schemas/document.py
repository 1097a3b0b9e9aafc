"""A document as it was read, before any analysis."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Span = tuple[int, int]
"""A half-open range, of a document's tokens unless its user says otherwise."""

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]


@dataclass
class Syntax:
    """Tags and dependency arcs that the input gives, one entry a token."""

    tags: list[str]  # Penn Treebank; "" where unknown
    heads: list[int]  # token index in the document; -1 for a root
    relations: list[str]  # Universal Dependencies; "" where unknown


@dataclass
class Tokens:
    """Tokens, sentences and speakers that the input gives. They are kept as they are."""

    words: list[str]
    offsets: list[Span]  # code points of the document's text
    sentence_starts: list[int]  # token indices, ascending, from 0; empty where they are unknown
    speakers: list[str] | None = None  # one a token; "" where unknown
    syntax: Syntax | None = None
    named_entities: dict[Span, str] = field(default_factory=dict)


@dataclass
class Gold:
    """The chains that the input gives, over its tokens."""

    chains: list[list[Span]]
    heads: dict[Span, int] = field(default_factory=dict)  # only where the input names them
    types: dict[Span, str] = field(default_factory=dict)
    # Mentions that start or end inside a token, as (chain, start, end) in code points. A chain's
    # number is its place in `chains`, or past their end if none of its mentions fits.
    unfitted: list[tuple[int, int, int]] = field(default_factory=list)
    members: dict[int, list[int]] = field(default_factory=dict)  # of plural chains; never stored

    def ranges(self, tokens: Tokens) -> list[list[Span]]:
        """Every chain in code points, the unfitted mentions included."""
        offsets = tokens.offsets
        chains = {
            number: [(offsets[first][0], offsets[past - 1][1]) for first, past in chain]
            for number, chain in enumerate(self.chains)
        }
        for number, start, end in self.unfitted:
            chains.setdefault(number, []).append((start, end))
        return [sorted(chain) for chain in chains.values()]


@dataclass
class Original:
    """A CoNLL or CoNLL-U document's own lines, so that writing it keeps the other columns."""

    format: str
    lines: str


class Markup(NamedTuple):
    """Code points of a text that are not prose, such as Markdown's code or a link's target."""

    start: int
    end: int
    reads_as: str  # what the model reads in their place; often nothing


@dataclass
class Document:
    """One input document. A blank line in `text` starts a paragraph; a line end means nothing."""

    id: str
    text: str
    tokens: Tokens | None = None
    gold: Gold | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    source: str = ""  # the file or URL
    place: str = ""  # where in it, such as "line 12"
    original: Original | None = None
    warnings: list[str] = field(default_factory=list)  # one for each thing that reading changed
    origin: dict[str, Any] = field(default_factory=dict)  # the way back: member, url, pages ...
    markup: list[Markup] = field(default_factory=list)  # in order, and apart
    turns: list[tuple[int, str]] = field(default_factory=list)  # who speaks from a code point on

    @property
    def verbatim(self) -> list[Span]:
        """The code points that give no mentions, and are never rewritten."""
        return [(each.start, each.end) for each in self.markup]

    @property
    def where(self) -> str:
        return _where(self.source, self.place)


@dataclass
class Rejection:
    """A document or record that gave no result, with the cause and the fix in `reason`."""

    source: str
    place: str
    reason: str
    id: str | None = None
    content: str | None = None  # the record itself, where it could be read

    @property
    def where(self) -> str:
        return _where(self.source, self.place)


def _where(source: str, place: str) -> str:
    return ", ".join(filter(None, (source, place))) or "the input"
