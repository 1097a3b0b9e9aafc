"""Counting one document, given as two lists of chains."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from coref_transforms.metrics.counts import METRICS, Counts, tallies_for
from coref_transforms.metrics.matching import match_by_head, scored_chains
from coref_transforms.metrics.measures import MEASURES, Overlaps
from schemas.document import Span


def count_document(
    key_chains: Iterable[Iterable[Any]],
    response_chains: Iterable[Iterable[Any]],
    *,
    singletons: str = "drop",
    metrics: Iterable[str] = METRICS,
    key_heads: Mapping[Span, int] | None = None,
    response_heads: Mapping[Span, int] | None = None,
) -> Counts:
    """Count what `metrics` need in one document; `metrics=["conll"]` does the least for that mean.

    A mention is any hashable value, and matches an equal one. Given both sides' heads, mentions
    must be half-open spans, and match by head.
    """
    if (key_heads is None) != (response_heads is None):
        raise ValueError("head matching needs both key_heads and response_heads")
    key = scored_chains(key_chains, singletons)
    response = scored_chains(response_chains, singletons)
    if key_heads is not None and response_heads is not None:
        twins = match_by_head(key, response, key_heads, response_heads)
        response = [[twins.get(span, span) for span in chain] for chain in response]
    overlaps = Overlaps.between(key, response)
    return Counts(1, {name: MEASURES[name](overlaps) for name in tallies_for(metrics)})
