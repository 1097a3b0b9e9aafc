"""From a document to its Analysis: tokens, layout, and one pass of the encoder."""

from coref_transforms.analysis.analyser import Analyser
from coref_transforms.analysis.heads import span_heads

__all__ = ["Analyser", "span_heads"]
