"""The result for one document, as users see it."""

from __future__ import annotations

from dataclasses import dataclass, field

from schemas.analysis import Analysis
from schemas.document import Document, Span

NOT_ENGLISH, ILP_WORK_LIMIT = RESULT_WARNINGS = ("not_english", "ilp_work_limit")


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
class Explanation:
    """Why a mention was joined to another."""

    other: Span  # tokens
    step: int
    score: float
    reasons: list[tuple[str, float]]  # features and what each added, the strongest first


@dataclass
class Annotation:
    """A document with its chains, and the analysis that they came from."""

    document: Document
    analysis: Analysis = field(repr=False)
    chains: list[Chain]
    resolved_text: str | None = None
    edits: list[Edit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # the document's, and RESULT_WARNINGS
    explanations: dict[Span, Explanation] = field(default_factory=dict)  # by tokens; never stored

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def text(self) -> str:
        return self.document.text
