"""The result for one document, as users see it."""

from __future__ import annotations

from dataclasses import dataclass, field

from schemas.analysis import Analysis
from schemas.document import Document


@dataclass
class Mention:
    """A phrase. Ranges are half-open; `start` and `end` count code points of the text."""

    start: int
    end: int
    text: str
    token_start: int
    token_end: int
    confidence: float
    head: int  # token index


@dataclass
class Chain:
    """The mentions of one thing, in the order of the text."""

    id: int
    name: str | None  # None where the chain holds only pronouns
    type: str
    mentions: list[Mention]


@dataclass
class Edit:
    """One replacement that turns the text into the resolved text."""

    start: int
    end: int
    replacement: str
    chain: int


@dataclass
class Annotation:
    """A document with its chains, and the analysis that they came from."""

    document: Document
    analysis: Analysis
    chains: list[Chain]
    resolved_text: str | None = None
    edits: list[Edit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # such as "not_english", "ilp_work_limit"
