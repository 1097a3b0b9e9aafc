"""The decoders, which group a document's mentions into chains."""

from coref_transforms.decoders.dispatch import Decoded, decode
from coref_transforms.decoders.settings import DECODERS, DecoderSettings

__all__ = ["DECODERS", "Decoded", "DecoderSettings", "decode"]
