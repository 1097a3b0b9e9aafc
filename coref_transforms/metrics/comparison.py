"""Counting one document, given as a key and a response that need not share their tokens."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coref_transforms.analysis.heads import span_heads
from coref_transforms.metrics.chains import count_document
from coref_transforms.metrics.counts import Counts
from coref_transforms.metrics.labelling import Labelling
from coref_transforms.metrics.positions import shared_positions
from schemas.analysis import Parse
from schemas.annotation import Annotation
from schemas.choices import MATCHES
from schemas.document import Ints, Span
from schemas.errors import CorefbeamError


@dataclass
class _Side:
    labelling: Labelling
    ranges: Ints  # of its tokens, on the scale that both sides share

    def place(self, spans: list[Span]) -> list[Span]:
        """Move token spans to the shared scale."""
        tokens = np.array(spans, np.int32).reshape(-1, 2)
        starts, ends = self.ranges[tokens[:, 0], 0], self.ranges[tokens[:, 1] - 1, 1]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def chains(self) -> list[list[Span]]:
        placed = iter(self.place(self.labelling.spans()))
        return [[next(placed) for _ in chain] for chain in self.labelling.chains]

    def named_heads(self) -> dict[Span, int]:
        """Where the heads that the source names start, on the shared scale."""
        heads = self.labelling.heads
        starts = self.ranges[list(heads.values()), 0].tolist()
        return dict(zip(self.place(list(heads)), starts, strict=True))

    def token_at(self, positions: Ints) -> Ints:
        following = np.searchsorted(self.ranges[:, 0], positions, side="right")
        return np.maximum(following - 1, 0).astype(np.int32)

    def tree_heads(self, tree: Parse, placed: list[Span]) -> list[int]:
        """Find where the heads of spans on the shared scale start."""
        bounds = np.array(placed, np.int32)
        first = self.token_at(bounds[:, 0])
        last = np.maximum(first, self.token_at(bounds[:, 1] - 1))
        heads = span_heads(np.stack([first, last + 1], axis=1), tree.heads, tree.relations)
        return self.ranges[heads, 0].tolist()


def count_annotation(
    annotation: Annotation, *, singletons: str = "drop", match: str = "exact"
) -> Counts:
    """Count an annotation against its document's gold chains.

    Where the annotation was made from the raw text, mentions are compared by characters.
    """
    key, response = Labelling.of_gold(annotation.document), Labelling.of_annotation(annotation)
    return count_labellings(key, response, singletons=singletons, match=match)


def count_labellings(
    key: Labelling, response: Labelling, *, singletons: str = "drop", match: str = "exact"
) -> Counts:
    """Count a response against its key. Raises CorefbeamError if their texts differ."""
    if match not in MATCHES:
        raise ValueError(f"match must be one of {', '.join(MATCHES)}, not {match!r}")
    key_ranges, response_ranges = shared_positions(key, response)
    key_side, response_side = _Side(key, key_ranges), _Side(response, response_ranges)
    key_heads = response_heads = None
    if match != "exact":
        key_heads = _heads(key_side, response_side, key_side)
    if match == "head":
        response_heads = _heads(response_side, key_side, key_side)
    return count_document(
        key_side.chains(),
        response_side.chains(),
        singletons=singletons,
        key_heads=key_heads,
        response_heads=response_heads,
        partial=match == "partial",
    )


def _heads(side: _Side, other: _Side, key: _Side) -> dict[Span, int]:
    """Give each mention's head as the start of one of the key's tokens.

    A head that the source names comes first, then the side's own tree. A side with neither takes
    the head that the other side names for the same span, or finds one in that side's tree.
    """
    spans = side.labelling.spans()
    named = ({} if side.labelling.tree else other.named_heads()) | side.named_heads()
    positions: dict[Span, int] = {}
    unnamed = []
    for span, placed in zip(spans, side.place(spans), strict=True):
        if placed in named:
            positions[placed] = named[placed]
        elif span[1] - span[0] == 1:
            positions[placed] = placed[0]
        else:
            unnamed.append(placed)
    if unnamed:
        parsed = side if side.labelling.tree else other
        if parsed.labelling.tree is None:
            raise CorefbeamError(
                f"{side.labelling.where}: document {side.labelling.id!r} names no mention heads, "
                "and neither side has dependency trees to find them in; give one side as "
                "CoNLL-U or a Parquet output folder, or use --match exact"
            )
        found = parsed.tree_heads(parsed.labelling.tree, unnamed)
        positions.update(zip(unnamed, found, strict=True))
    tokens = key.token_at(np.array(list(positions.values()), np.int32))
    return dict(zip(positions, key.ranges[tokens, 0].tolist(), strict=True))
