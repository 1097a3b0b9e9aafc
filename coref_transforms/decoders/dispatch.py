"""The one entry to every decoder."""

from __future__ import annotations

from dataclasses import dataclass

from coref_transforms.decoders.settings import DecoderSettings
from coref_transforms.features import Lexicons, MentionTable
from schemas.analysis import Analysis
from schemas.clustering import Clustering, Mentions
from schemas.document import Floats
from schemas.weights import Weights


@dataclass
class Decoded:
    """A document's chains, singletons included, and what was learned of its mentions."""

    clustering: Clustering
    confidences: Floats  # one a mention: the probability that its link is right
    table: MentionTable


def decode(
    analysis: Analysis,
    mentions: Mentions,
    weights: Weights,
    lexicons: Lexicons,
    settings: DecoderSettings,
) -> Decoded:
    """Group the mentions into chains, with the weights of the analysis's scheme."""
    raise NotImplementedError
