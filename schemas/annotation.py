"""The result for one document, as users see it."""

from __future__ import annotations

from dataclasses import dataclass, field

from schemas.analysis import Analysis
from schemas.document import Document, Span

NOT_ENGLISH, ILP_WORK_LIMIT = RESULT_WARNINGS = ("not_english", "ilp_work_limit")
NAME, NOUN_PHRASE, PRONOUN = MENTION_KINDS = ("name", "noun phrase", "pronoun")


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
    kind: str | None = None  # one of MENTION_KINDS; None in records of format version 1


@dataclass
class Wording:
    """One way in which a chain's entity is called, and how often."""

    text: str
    count: int


@dataclass
class Chain:
    """The mentions of one thing, in the order of the text."""

    id: int
    name: str | None  # None where the chain holds only pronouns
    type: str
    mentions: list[Mention]
    aliases: list[Wording] = field(default_factory=list)
    pronouns: list[Wording] = field(default_factory=list)
    members: list[int] = field(default_factory=list)  # for a group, the chains that make it up


@dataclass
class Quotation:
    """Quoted words, and who speaks them."""

    start: int
    end: int
    speaker: int | None  # a chain's id
    confidence: float


@dataclass
class Edit:
    """One replacement that turns the text into the resolved text."""

    start: int
    end: int
    replacement: str
    chain: int
    confidence: float | None = None  # that the name is right; None in records of format version 1


@dataclass
class Naming:
    """The edits by which a mention gives its entity's full name: none, if it already does."""

    start: int
    end: int
    chain: int
    edits: list[Edit]


@dataclass
class Chunk:
    """A range of the text, rewritten only as far as it must be to stand alone."""

    start: int
    end: int
    text: str
    chains: list[int]  # the ids of those that it mentions
    edits: list[Edit] = field(default_factory=list)  # their ranges are in the document's text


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
    # By tokens. They are never stored, so they take no part in ==.
    explanations: dict[Span, Explanation] = field(default_factory=dict, compare=False)
    quotations: list[Quotation] = field(default_factory=list)
    chunks: list[Chunk] = field(default_factory=list)
    # What excerpts are made from, in the text's order. Only Parquet stores them.
    namings: list[Naming] | None = field(default=None, repr=False)

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def text(self) -> str:
        return self.document.text
