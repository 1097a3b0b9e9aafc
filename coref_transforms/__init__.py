"""corefbeam's Python API. Names load on first use, so that only the transforms import Beam."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coref_transforms.api import Resolver, load
    from coref_transforms.archive import annotation_record
    from coref_transforms.beam import ResolveCoreference, ScoreCoreference
    from schemas.annotation import Annotation, Chain, Chunk, Edit, Mention, Quotation, Wording
    from schemas.document import Document, Rejection
    from schemas.errors import CorefbeamError

__version__ = "0.1.0"
__all__ = [
    "Annotation",
    "Chain",
    "Chunk",
    "CorefbeamError",
    "Document",
    "Edit",
    "Mention",
    "Quotation",
    "Rejection",
    "ResolveCoreference",
    "Resolver",
    "ScoreCoreference",
    "Wording",
    "annotation_record",
    "load",
]

_HOMES = {
    "coref_transforms.api": ("Resolver", "load"),
    "coref_transforms.archive": ("annotation_record",),
    "coref_transforms.beam": ("ResolveCoreference", "ScoreCoreference"),
    "schemas.annotation": (
        "Annotation",
        "Chain",
        "Chunk",
        "Edit",
        "Mention",
        "Quotation",
        "Wording",
    ),
    "schemas.document": ("Document", "Rejection"),
    "schemas.errors": ("CorefbeamError",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
