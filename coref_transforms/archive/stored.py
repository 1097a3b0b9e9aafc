"""Annotations as Arrow records that keep the whole analysis, and the input, without loss."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from coref_transforms.archive.columns import Row, batch_to_rows, rows_to_batch
from coref_transforms.archive.documents import document_from_rows, given_row, to_json
from coref_transforms.archive.records import (
    annotation_from_row,
    edits_from_row,
    flat_rows,
    record_row,
    token_offsets,
)
from schemas.analysis import ENTITY_TYPES, Analysis, Candidates
from schemas.annotation import Annotation, Naming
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
        annotation = annotation_from_row(row, document, _analysis_from_row(row))
        annotation.namings = _namings_from_rows(row["analysis"].get("namings"))
        annotations.append(annotation)
    return annotations


def _archive_row(annotation: Annotation) -> Row:
    analysis = annotation.analysis
    row = record_row(annotation)
    row["metadata"], row["origin"] = to_json(row["metadata"]), to_json(row["origin"])
    row["analysis"] = {
        **{name: getattr(analysis, name) for name in _TOKEN_ARRAYS},
        "scheme": analysis.scheme,
        "speaker_names": analysis.speaker_names,
        "type_names": analysis.type_names,
        "head_distances": analysis.heads - np.arange(len(analysis.heads), dtype=np.int32),
        "candidates": _candidates_row(analysis.candidates),
        "given": given_row(annotation.document),
        "namings": _naming_rows(annotation.namings),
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
        type_names=tuple(stored.get("type_names", ENTITY_TYPES)),
        candidates=_candidates_from_row(stored["candidates"]),
        **{name: stored[name] for name in _TOKEN_ARRAYS},
    )


def _naming_rows(namings: list[Naming] | None) -> list[Row] | None:
    if namings is None:
        return None
    return [vars(naming) | {"edits": flat_rows(naming.edits)} for naming in namings]


def _namings_from_rows(rows: list[Row] | None) -> list[Naming] | None:
    if rows is None:
        return None
    return [Naming(row["start"], row["end"], row["chain"], edits_from_row(row)) for row in rows]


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
