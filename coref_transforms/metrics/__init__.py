"""Coreference metrics as counts that add up exactly over documents."""

from coref_transforms.metrics.chains import count_document
from coref_transforms.metrics.comparison import count_annotation
from coref_transforms.metrics.counts import METRICS, Counts, scores
from coref_transforms.metrics.groups import group_of, total_by_group
from coref_transforms.metrics.significance import Comparison, permutation_test
from coref_transforms.metrics.tables import format_groups, format_scores

__all__ = [
    "METRICS",
    "Comparison",
    "Counts",
    "count_annotation",
    "count_document",
    "format_groups",
    "format_scores",
    "group_of",
    "permutation_test",
    "scores",
    "total_by_group",
]
