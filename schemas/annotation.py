"""The result for one document, as users see it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from schemas.analysis import Analysis
from schemas.document import Document, Span
from schemas.errors import CorefbeamError
from schemas.notebook import format_notebook, format_plainly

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

    def __str__(self) -> str:
        return self.text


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

    def _repr_html_(self) -> str:
        return format_notebook(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(format_plainly(self))

    def excerpt(self, start: int, end: int) -> Chunk:
        """A range of the text, in which each entity whose name lies outside is named once."""
        if self.namings is None:
            raise CorefbeamError(
                f"document {self.id}: this record does not hold what excerpts are made from. Read "
                "it from Parquet output, after `corefbeam rescore` if an earlier release wrote it"
            )
        if not 0 <= start <= end <= len(self.text):
            raise CorefbeamError(
                f"document {self.id}: {start} to {end} is no range of its {len(self.text)} "
                "characters. Give offsets into the record's `text`"
            )
        first, past = (bisect_left(self.namings, at, key=lambda n: n.start) for at in (start, end))
        namings = [naming for naming in self.namings[first:past] if naming.end <= end]
        named = {naming.chain for naming in namings if not naming.edits}
        said, chosen = " ".join(self.text[start:end].split()), EditList()
        for naming in namings:
            if naming.chain in named or _holds(said, self._names.get(naming.chain)):
                named.add(naming.chain)
            elif all(start <= e.start <= e.end <= end for e in naming.edits) and chosen.add(
                naming.edits
            ):
                named.add(naming.chain)
                said += "".join(f"\n{edit.replacement}" for edit in naming.edits)
        edits = chosen.in_order()
        first, past = (bisect_left(self._heads, (at, -1)) for at in (start, end))
        chains = {chain for _, chain in self._heads[first:past]} | {edit.chain for edit in edits}
        return Chunk(start, end, apply_edits(self.text, edits, start, end), sorted(chains), edits)

    @cached_property
    def _heads(self) -> list[tuple[int, int]]:
        """Where each mention's head starts, with its chain."""
        starts = self.analysis.offsets[:, 0].tolist()
        return sorted((starts[m.head], chain.id) for chain in self.chains for m in chain.mentions)

    @cached_property
    def _names(self) -> dict[int, str | None]:
        return {chain.id: chain.name for chain in self.chains}


def apply_edits(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
    """The text, or a range of it, after edits that are in order and do not overlap."""
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.replacement]
        start = edit.end
    return "".join(pieces) + text[start:end]


class EditList:
    """Edits that do not overlap. A mention's edits are taken together or not at all."""

    def __init__(self) -> None:
        self._edits: list[Edit] = []
        self._taken: set[int] = set()

    def add(self, edits: Sequence[Edit]) -> bool:
        # An insertion takes the character before it, so that no word gets two names.
        places = {at for edit in edits for at in range(min(edit.start, edit.end - 1), edit.end)}
        if not self._taken.isdisjoint(places):
            return False
        self._edits += edits
        self._taken |= places
        return True

    def in_order(self) -> list[Edit]:
        return sorted(self._edits, key=lambda edit: (edit.start, edit.end))


def _holds(text: str, name: str | None) -> bool:
    if not name or name not in text:
        return False
    return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text))
