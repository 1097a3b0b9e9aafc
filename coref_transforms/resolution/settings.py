"""Everything beside the model that decides a document's result."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from coref_transforms.decoders import DecoderSettings
from schemas.errors import UsageError
from schemas.rewriting import DEFAULT_RESOLVE_CONFIDENCE, RESOLVE_STYLES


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
    resolve_confidence: float = DEFAULT_RESOLVE_CONFIDENCE  # the least that an edit must have
    resolve_style: str = RESOLVE_STYLES[0]
    resolve_quotations: bool = False  # also replace words inside quotation marks
    chunk_words: int | None = None
    chunk_overlap: int = 0  # words

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"the least confidence is {self.min_confidence}: give one from 0 to 1")
        if not 0 <= self.resolve_confidence <= 1:
            raise UsageError(
                f"the edits' least confidence is {self.resolve_confidence}: give one from 0 to 1"
            )
        if self.resolve_style not in RESOLVE_STYLES:
            raise UsageError(
                f"unknown style {self.resolve_style!r}: choose {' or '.join(RESOLVE_STYLES)}"
            )
        if self.chunk_words is not None and self.chunk_words < 1:
            raise UsageError(f"chunks of {self.chunk_words} words are asked for: give 1 or more")
        if not 0 <= self.chunk_overlap < (self.chunk_words or 1):
            raise UsageError(
                f"the chunks' overlap is {self.chunk_overlap} words: give --chunk-words too, and "
                "an overlap from 0 to below it"
            )
        if self.from_text and (self.gold_mentions or self.given_syntax):
            raise UsageError(
                "--from-text drops the tokens that gold mentions and given syntax refer to: "
                "choose one or the other"
            )

    def rewriting(self, confidence: float | None, style: str | None, quotations: bool) -> Settings:
        """Without chunks, saying how to rewrite can only be a request for resolved text."""
        is_asked = confidence is not None or style is not None or quotations
        return replace(
            self,
            resolved_text=self.resolved_text or (is_asked and not self.chunk_words),
            resolve_confidence=self.resolve_confidence if confidence is None else confidence,
            resolve_style=self.resolve_style if style is None else style,
            resolve_quotations=quotations,
        )
