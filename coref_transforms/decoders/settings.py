"""The choices that a user can make about decoding."""

from __future__ import annotations

from dataclasses import dataclass, field

from coref_transforms.features import PairWindows
from schemas.errors import UsageError

DECODERS = ("easy-first", "ilp", "pairwise", "best-first", "closest-first", "aggressive-merge")


@dataclass(frozen=True)
class DecoderSettings:
    """Which decoder runs, and how. A setting left at None takes the decoder's own default."""

    decoder: str = "easy-first"
    windows: PairWindows = field(default_factory=PairWindows)
    ilp_strategy: str | None = None
    ilp_threshold: float | None = None
    ilp_work_limit: float | None = None
    explain: bool = False  # fill in each join's strongest features

    def __post_init__(self) -> None:
        if self.decoder not in DECODERS:
            raise UsageError(
                f"there is no decoder {self.decoder!r}. Choose one of: {', '.join(DECODERS)}."
            )
