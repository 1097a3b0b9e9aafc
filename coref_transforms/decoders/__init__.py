"""The decoders, which group a document's mentions into chains."""

from coref_transforms.decoders.confidence import confidences
from coref_transforms.decoders.dispatch import decode
from coref_transforms.decoders.scoring import Scorers
from coref_transforms.decoders.settings import DecoderSettings

__all__ = ["DecoderSettings", "Scorers", "confidences", "decode"]
