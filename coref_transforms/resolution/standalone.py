"""The last step: resolved text, chunks, and what an annotation's excerpts are made from."""

from __future__ import annotations

from collections.abc import Sequence

from coref_transforms.features import MentionTable
from coref_transforms.resolution.chunking import chunk_ranges
from coref_transforms.resolution.edit_confidence import name_confidences, propose
from coref_transforms.resolution.naming import Name
from coref_transforms.resolution.rewriting import Rewriter
from coref_transforms.resolution.settings import Settings
from coref_transforms.resolution.speakers import speaker_names
from schemas.annotation import Annotation
from schemas.weights import LinearModel


def add_rewrites(
    annotation: Annotation,
    table: MentionTable,
    chains: Sequence[Sequence[int]],
    names: Sequence[Name | None],
    link_confidence: Sequence[float],
    calibration: LinearModel,
    settings: Settings,
) -> None:
    """`chains` and `names` are in the order of the annotation's chains."""
    is_resolved = settings.resolved_text or settings.resolve_descriptions
    proposals = list(propose(table, chains, names, with_nearer=is_resolved))
    rated = list(zip(proposals, name_confidences(table, proposals, calibration), strict=True))
    rewriter = Rewriter(
        table,
        annotation.text,
        settings.resolve_descriptions,
        confidences={each.row: confidence for each, confidence in rated if not each.is_nearer},
        nearer={each.row: (each.name, confidence) for each, confidence in rated if each.is_nearer},
        speakers=speaker_names(table, chains, names, link_confidence),
        least=settings.resolve_confidence,
        glosses=settings.resolve_style == "gloss",
        quotations=settings.resolve_quotations,
        verbatim=annotation.document.verbatim,
    )
    annotation.namings = rewriter.namings(chains, names)
    if is_resolved:
        annotation.resolved_text, annotation.edits = rewriter.rewrite(chains, names)
    if settings.chunk_words:
        ranges = chunk_ranges(
            annotation.text, annotation.analysis, settings.chunk_words, settings.chunk_overlap
        )
        annotation.chunks = [annotation.excerpt(start, end) for start, end in ranges]
