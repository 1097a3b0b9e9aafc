"""From a document to its Analysis: tokens, layout, and one pass of the encoder."""

from coref_transforms.analysis.heads import span_heads

__all__ = ["span_heads"]
