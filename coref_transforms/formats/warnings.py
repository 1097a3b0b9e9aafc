"""Telling the user what reading changed or assumed."""

from __future__ import annotations

from collections.abc import Mapping

from coref_transforms.formats.offsets import TEXT_DIFFERS, UNFITTED

_MEANINGS = {
    UNFITTED: "The model cannot find such a mention: scores count it, and training leaves it out.",
    TEXT_DIFFERS: "Its offsets were used: check that they count code points of the text.",
}


def describe_warnings(counts: Mapping[str, int]) -> list[str]:
    """A line for each name in the documents' `warnings`, given how often it stands there."""
    return [
        f"While reading: {name.replace('_', ' ')}, {count:,} time{'s' * (count != 1)}. "
        f"{_MEANINGS.get(name, '')}".rstrip()
        for name, count in sorted(counts.items())
        if count
    ]
