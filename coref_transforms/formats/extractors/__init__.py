"""Formats whose text a library must extract. Each module's `extract` gives one document."""

from __future__ import annotations

from typing import NamedTuple

from coref_transforms.formats import records
from coref_transforms.formats.extractors.isolation import run_isolated
from schemas.document import Document


class Extractor(NamedTuple):
    module: str
    limit: int  # bytes


EXTRACTORS = {
    "markdown": Extractor(f"{__name__}.markdown", records.MAX_PAGE_BYTES),
    "html": Extractor(f"{__name__}.html", records.MAX_PAGE_BYTES),
    "eml": Extractor(f"{__name__}.mail", records.MAX_PAGE_BYTES),
    "pdf": Extractor(f"{__name__}.pdf", records.MAX_BOOK_BYTES),
    "docx": Extractor(f"{__name__}.word", records.MAX_BOOK_BYTES),
    "epub": Extractor(f"{__name__}.epub", records.MAX_BOOK_BYTES),
}


def extract(kind: str, data: bytes, encoding: str | None) -> Document:
    """The document, still without an id. Raises BadInput, even if the library crashes or hangs."""
    return run_isolated(EXTRACTORS[kind].module, data, encoding)
