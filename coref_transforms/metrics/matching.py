"""Which mentions are scored, and which response mention stands for which key mention."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from coref_transforms.metrics.alignment import best_alignment
from schemas.choices import SINGLETONS
from schemas.document import Span

AnyMention = TypeVar("AnyMention", bound=Hashable)

_MOST_CELLS = 10_000_000


def scored_chains(
    chains: Iterable[Iterable[AnyMention]], singletons: str
) -> list[list[AnyMention]]:
    """Leave a repeated mention in the first chain that has it, and drop singletons if asked."""
    if singletons not in SINGLETONS:
        raise ValueError(f"singletons must be 'drop' or 'keep', not {singletons!r}")
    least = 2 if singletons == "drop" else 1
    seen: set[AnyMention] = set()
    kept = []
    for chain in chains:
        fresh = [mention for mention in dict.fromkeys(chain) if mention not in seen]
        if len(fresh) >= least:
            seen.update(fresh)
            kept.append(fresh)
    return kept


def match_by_head(
    key: Sequence[Sequence[Span]],
    response: Sequence[Sequence[Span]],
    key_heads: Mapping[Span, int],
    response_heads: Mapping[Span, int],
) -> dict[Span, Span]:
    """Map response mentions one-to-one to key mentions with the same head.

    As in the CorefUD scorer, a span that both sides have is no match if they give it two heads.
    """
    keys, responses = _spans(key), _spans(response)
    same = {span for span in keys & responses if key_heads[span] == response_heads[span]}
    others, by_head = sorted(responses - same), defaultdict(list)
    for span in others:
        by_head[response_heads[span]].append(span)
    return _assign(same, {span: by_head[key_heads[span]] for span in sorted(keys - same)}, others)


def match_partly(
    key: Sequence[Sequence[Span]], response: Sequence[Sequence[Span]], key_heads: Mapping[Span, int]
) -> dict[Span, Span]:
    """Map response mentions one-to-one to key mentions that hold them, and whose head they hold."""
    keys, responses = _spans(key), _spans(response)
    others = sorted(responses - keys)

    def within(start: int, end: int) -> list[Span]:
        head = key_heads[start, end]
        early = others[bisect_left(others, (start,)) : bisect_left(others, (head + 1,))]
        return [span for span in early if head < span[1] <= end]

    candidates = {span: within(*span) for span in sorted(keys - responses)}
    return _assign(keys & responses, candidates, others)


def _spans(chains: Sequence[Sequence[Span]]) -> set[Span]:
    return {span for chain in chains for span in chain}


def _assign(
    same: set[Span], candidates: dict[Span, list[Span]], responses: list[Span]
) -> dict[Span, Span]:
    """Identical mentions pair first. The rest are assigned so as to cover the greatest share of
    the key mentions. Both sides are in order."""
    keys, columns = list(candidates), {span: column for column, span in enumerate(responses)}
    weights = {
        (row, columns[span]): covered / (end - start)
        for row, (start, end) in enumerate(keys)
        for span in candidates[start, end]
        if (covered := min(end, span[1]) - max(start, span[0])) > 0
    }
    if weights and len(keys) * len(responses) <= _MOST_CELLS:
        from scipy.optimize import linear_sum_assignment

        # Ties fall as in the CorefUD scorer only if the solver is given the same whole table.
        costs = np.zeros((len(keys), len(responses)))
        costs[tuple(np.array(list(weights)).T)] = [-weight for weight in weights.values()]
        pairs = [
            edge for edge in zip(*linear_sum_assignment(costs), strict=True) if edge in weights
        ]
    else:
        pairs = best_alignment(weights)
    return {responses[column]: keys[row] for row, column in pairs} | {span: span for span in same}
