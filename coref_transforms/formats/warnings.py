"""Telling the user what reading changed or assumed."""

from __future__ import annotations

from collections.abc import Mapping

from coref_transforms.formats.decoding import CODE_PAGES
from coref_transforms.formats.offsets import OTHER_RELATION, TEXT_DIFFERS, UNFITTED
from schemas.choices import INPUT_FORMATS

_MEANINGS = {
    UNFITTED: "The model cannot find such a mention: scores count it, and training leaves it out.",
    TEXT_DIFFERS: "Its offsets were used: check that they count code points of the text.",
    OTHER_RELATION: 'Only relations with names such as "Coreference" make chains.',
    "empty_node_as_head": "The mention's head is found among its words instead.",
    "page_without_text": "It may be a scan: run OCR on the PDF to have it read.",
    "attachment_not_read": "Save attachments as files to have them read.",
    **{
        f"assumed_encoding_{name}": "If letters come out wrong, name the encoding with --encoding."
        for name in CODE_PAGES
    },
    **{
        f"text_looks_like_{kind}": f"It was read as prose: rename it, or use --input-format {kind}."
        for kind in INPUT_FORMATS
    },
}


def describe_warnings(counts: Mapping[str, int]) -> list[str]:
    """A line for each name in the documents' `warnings`, given how often it stands there."""
    return [
        f"While reading: {name.replace('_', ' ')}, {count:,} time{'s' * (count != 1)}. "
        f"{_MEANINGS.get(name, '')}".rstrip()
        for name, count in sorted(counts.items())
        if count
    ]
