"""What a detector sees, and how it learns."""

from __future__ import annotations

from dataclasses import dataclass

from coref_transforms.mentions.features import CATEGORIES, CONJUNCTIONS, ENCODER_SCORES, STRINGS


@dataclass(frozen=True)
class DetectorRecipe:
    categories: tuple[str, ...]  # gain ratio chooses among these
    always: tuple[str, ...]
    syntactic_candidates: bool
    encoder_candidates: bool
    threshold: float  # low, since a mention that nothing links to is dropped later
    kept_categories: int = 45
    ratio: float = 1.0  # the share of the negative examples that is used
    penalty: float = 10.0
    least_count: int = 5  # a rarer value gets no weight


FROM_SYNTAX = DetectorRecipe(
    categories=tuple(CATEGORIES),
    always=(*STRINGS, *CONJUNCTIONS),
    syntactic_candidates=True,
    encoder_candidates=False,
    threshold=0.2,
)
# The tree's candidates and the matching features cost more than they add to the encoder's.
FROM_ENCODER = DetectorRecipe(
    categories=("HeadTag", "Relation", "EntityType", "Length"),
    always=(*ENCODER_SCORES, "HeadWord"),
    syntactic_candidates=False,
    encoder_candidates=True,
    threshold=0.1,
)
