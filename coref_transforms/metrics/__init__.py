"""Coreference metrics as counts that add up exactly over documents."""

from coref_transforms.metrics.chains import count_document
from coref_transforms.metrics.counts import METRICS, Counts, scores

__all__ = ["METRICS", "Counts", "count_document", "scores"]
