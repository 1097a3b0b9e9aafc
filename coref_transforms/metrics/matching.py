"""Which mentions are scored, and which response mention stands for which key mention."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from coref_transforms.metrics.alignment import best_alignment
from schemas.choices import SINGLETONS
from schemas.document import Span

AnyMention = TypeVar("AnyMention", bound=Hashable)


# Far below any difference in coverage, yet far above the rounding of a float.
_TIE_BREAK = 1e-9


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

    Identical spans pair first, whatever their heads. The rest are assigned so as to cover the
    greatest share of the key mentions; ties go to the earlier start, then the earlier end.
    """
    key_spans = {span for chain in key for span in chain}
    response_spans = {span for chain in response for span in chain}
    twins = {span: span for span in key_spans & response_spans}

    by_head: dict[int, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for span in sorted(key_spans - response_spans):
        by_head[key_heads[span]][0].append(span)
    for span in sorted(response_spans - key_spans):
        by_head[response_heads[span]][1].append(span)

    for keys, responses in by_head.values():
        weights = {}
        for row, (key_start, key_end) in enumerate(keys):
            for column, (start, end) in enumerate(responses):
                covered = min(key_end, end) - max(key_start, start)
                if covered > 0:
                    earliness = (len(keys) - row) * (len(responses) - column)
                    tie_break = _TIE_BREAK * earliness / (len(keys) * len(responses))
                    weights[row, column] = covered / (key_end - key_start) + tie_break
        for row, column in best_alignment(weights):
            twins[responses[column]] = keys[row]
    return twins
