"""What mention detection and the decoders give, before chains get names and offsets."""

from __future__ import annotations

from dataclasses import dataclass, field

from schemas.document import Floats, Ints


@dataclass
class Mentions:
    """A document's detected mentions: distinct spans, ordered by start, the longer first."""

    spans: Ints  # (m, 2) half-open tokens
    heads: Ints  # (m,) head token
    scores: Floats  # (m,) the detector's probability; 1 for given mentions
    candidates: Ints  # (m,) row of Analysis.candidates; -1 where the encoder has no such span


@dataclass
class Join:
    """One decision of a decoder: the pair of mentions through which two clusters were joined."""

    antecedent: int
    mention: int
    step: int
    score: float
    reasons: list[tuple[str, float]] = field(default_factory=list)  # strongest features first


@dataclass
class Clustering:
    """Chains of indices into Mentions, each ascending, ordered by their first mention."""

    chains: list[list[int]]
    joins: list[Join] = field(default_factory=list)
    hit_work_limit: bool = False  # the ILP stopped before it proved its answer optimal
    components: tuple[int, int] = (0, 0)  # of the ILP's contested ones, those proved, and all
