"""Everything beside the model that decides a document's result."""

from __future__ import annotations

from dataclasses import dataclass, field

from coref_transforms.decoders import DecoderSettings
from schemas.errors import UsageError


@dataclass(frozen=True)
class Settings:
    scheme: str | None = None  # by default the model's first
    decoding: DecoderSettings = field(default_factory=DecoderSettings)
    min_confidence: float = 0.0
    resolved_text: bool = False
    resolve_descriptions: bool = False  # also "the company"; it implies resolved_text
    given_syntax: bool = False  # prefer the input's tags and arcs to the encoder's
    gold_mentions: bool = False
    from_text: bool = False  # ignore the input's tokens, sentences and speakers

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"the least confidence is {self.min_confidence}: give one from 0 to 1")
        if self.from_text and (self.gold_mentions or self.given_syntax):
            raise UsageError(
                "--from-text drops the tokens that gold mentions and given syntax refer to: "
                "choose one or the other"
            )
