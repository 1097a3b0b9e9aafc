"""Annotations as Arrow records that keep the whole analysis, and the input, without loss."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from coref_transforms.archive.columns import Row, batch_to_rows, rows_to_batch
from coref_transforms.archive.documents import document_from_rows, given_row, to_json
from coref_transforms.archive.records import annotation_from_row, record_row, token_offsets
from schemas.analysis import Analysis, Candidates
from schemas.annotation import Annotation
from schemas.arrow import ARCHIVE_SCHEMA

_TOKEN_ARRAYS = (
    "sentences",
    "paragraphs",
    "speakers",
    "quotes",
    "tags",
    "relations",
    "entity_types",
)


def annotations_to_batch(annotations: Iterable[Annotation]) -> pa.RecordBatch:
    return rows_to_batch([_archive_row(annotation) for annotation in annotations], ARCHIVE_SCHEMA)


def batch_to_annotations(batch: pa.RecordBatch) -> list[Annotation]:
    annotations = []
    for row in batch_to_rows(batch):
        document = document_from_rows(row, row["analysis"]["given"])
        annotations.append(annotation_from_row(row, document, _analysis_from_row(row)))
    return annotations


def _archive_row(annotation: Annotation) -> Row:
    analysis = annotation.analysis
    row = record_row(annotation)
    row["metadata"] = to_json(row["metadata"])
    row["analysis"] = {
        **{name: getattr(analysis, name) for name in _TOKEN_ARRAYS},
        "scheme": analysis.scheme,
        "speaker_names": analysis.speaker_names,
        "head_distances": analysis.heads - np.arange(len(analysis.heads), dtype=np.int32),
        "candidates": _candidates_row(analysis.candidates),
        "given": given_row(annotation.document),
    }
    return row


def _analysis_from_row(row: Row) -> Analysis:
    stored = row["analysis"]
    length = len(row["tokens"])
    for name in (*_TOKEN_ARRAYS, "head_distances"):
        if len(stored[name]) != length:
            raise ValueError(f"{len(stored[name])} {name} for {length} tokens")
    return Analysis(
        words=row["tokens"],
        offsets=token_offsets(row),
        speaker_names=stored["speaker_names"],
        heads=stored["head_distances"] + np.arange(length, dtype=np.int32),
        scheme=stored["scheme"],
        candidates=_candidates_from_row(stored["candidates"]),
        **{name: stored[name] for name in _TOKEN_ARRAYS},
    )


def _candidates_row(candidates: Candidates) -> Row:
    return {
        "token_starts": candidates.spans[:, 0],
        "token_ends": candidates.spans[:, 1],
        "heads": candidates.heads,
        "scores": candidates.scores,
        "width": candidates.antecedents.shape[1],
        "antecedents": candidates.antecedents.ravel(),
        "link_scores": candidates.link_scores.ravel(),
    }


def _candidates_from_row(row: Row) -> Candidates:
    shape = len(row["heads"]), row["width"]
    return Candidates(
        spans=np.column_stack([row["token_starts"], row["token_ends"]]),
        heads=row["heads"],
        scores=row["scores"],
        antecedents=row["antecedents"].reshape(shape),
        link_scores=row["link_scores"].reshape(shape),
    )
