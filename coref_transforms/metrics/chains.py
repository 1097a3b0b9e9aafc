"""Counting one document, given as two lists of chains."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from coref_transforms.metrics.counts import METRICS, Counts, tallies_for
from coref_transforms.metrics.matching import match_by_head, match_partly, scored_chains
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
    partial: bool = False,
) -> Counts:
    """Count what `metrics` need in one document; `metrics=["conll"]` does the least for that mean.

    A mention is any hashable value, and matches an equal one. Given both sides' heads, mentions
    must be half-open spans, and match by head. With `partial` and the key's heads, a response
    mention matches a key mention that holds it, and whose head it holds.
    """
    if (key_heads is None) != (response_heads is None and not partial):
        raise ValueError("head matching needs key_heads, with response_heads or partial")
    key = scored_chains(key_chains, singletons)
    response = scored_chains(response_chains, singletons)
    if key_heads is not None:
        if partial or response_heads is None:
            twins = match_partly(key, response, key_heads)
        else:
            twins = match_by_head(key, response, key_heads, response_heads)
        # A mention without a twin must equal none of the key's, even if it has the same span.
        response = [[twins.get(span) or (None, span) for span in chain] for chain in response]
    overlaps = Overlaps.between(key, response)
    return Counts(1, {name: MEASURES[name](overlaps) for name in tallies_for(metrics)})
