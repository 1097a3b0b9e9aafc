"""The decoders, which group a document's mentions into chains."""

from coref_transforms.decoders.confidence import confidences
from coref_transforms.decoders.dispatch import decode
from coref_transforms.decoders.scoring import Scorers
from coref_transforms.decoders.settings import DECODERS, DecoderSettings

__all__ = ["DECODERS", "DecoderSettings", "Scorers", "confidences", "decode"]
