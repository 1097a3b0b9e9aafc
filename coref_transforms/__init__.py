"""corefbeam's Python API. Names load on first use, so that only the transforms import Beam."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coref_transforms.api import Resolver, load
    from coref_transforms.archive import annotation_record
    from coref_transforms.beam import (
        LinkEntities,
        ReadDocuments,
        ResolveCoreference,
        ScoreCoreference,
        WriteAnnotations,
    )
    from schemas.annotation import Annotation, Chain, Chunk, Edit, Mention, Quotation, Wording
    from schemas.document import Document, Rejection
    from schemas.errors import CorefbeamError

__version__ = "0.2.0"
__all__ = [
    "Annotation",
    "Chain",
    "Chunk",
    "CorefbeamError",
    "Document",
    "Edit",
    "LinkEntities",
    "Mention",
    "Quotation",
    "ReadDocuments",
    "Rejection",
    "ResolveCoreference",
    "Resolver",
    "ScoreCoreference",
    "Wording",
    "WriteAnnotations",
    "annotation_record",
    "load",
]

_HOMES = {
    "coref_transforms.api": ("Resolver", "load"),
    "coref_transforms.archive": ("annotation_record",),
    "coref_transforms.beam": (
        "LinkEntities",
        "ReadDocuments",
        "ResolveCoreference",
        "ScoreCoreference",
        "WriteAnnotations",
    ),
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


def _refuse_other_schemas() -> None:
    """Python looks beside a script first, and would only say that `schemas` is not a package."""
    ours, found = Path(__file__).resolve().parent.parent / "schemas", find_spec("schemas")
    if not found or not found.origin or not ours.is_dir():
        return
    other = Path(found.origin).resolve()
    if other.parent != ours:
        raise ImportError(
            f"{other} hides corefbeam's own package `schemas`, in {ours.parent}. Rename it, or "
            "move it into a package of yours"
        )


_refuse_other_schemas()
