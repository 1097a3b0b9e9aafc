"""Documents and results as Arrow records, and the parts of an output folder."""

from coref_transforms.archive.documents import batch_to_documents, documents_to_batch
from coref_transforms.archive.reading import (
    find_parts,
    read_output,
    read_part,
    read_stamp,
)
from coref_transforms.archive.records import annotation_from_record, annotation_record
from coref_transforms.archive.stamp import Stamp
from coref_transforms.archive.stored import annotations_to_batch, batch_to_annotations
from coref_transforms.archive.writing import encode_part, json_line

__all__ = [
    "Stamp",
    "annotation_from_record",
    "annotation_record",
    "annotations_to_batch",
    "batch_to_annotations",
    "batch_to_documents",
    "documents_to_batch",
    "encode_part",
    "find_parts",
    "json_line",
    "read_output",
    "read_part",
    "read_stamp",
]
