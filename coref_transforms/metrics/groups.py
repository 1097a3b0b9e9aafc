"""Totals for each value of a metadata field, such as the genre."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from coref_transforms.metrics.counts import Counts

NO_GROUP = "(none)"


def group_of(metadata: Mapping[str, Any], field: str) -> str:
    """Name a document's group. "a.b" also reaches into a nested object."""
    value: Any = metadata.get(field)
    if value is None:
        value = metadata
        for step in field.split("."):
            value = value.get(step) if isinstance(value, Mapping) else None
    if value is None and isinstance(inner := metadata.get("metadata"), Mapping):
        return group_of(inner, field)  # as in one of our own records, read as an input
    if value is None or value == "":
        return NO_GROUP
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)


def total_by_group(grouped: Iterable[tuple[str, Counts]]) -> dict[str, Counts]:
    """Add up the counts of each group, and order the groups by name."""
    totals: dict[str, Counts] = {}
    for group, counts in grouped:
        totals[group] = totals.get(group, Counts()) + counts
    return dict(sorted(totals.items()))
