"""Documents and results as Arrow records, and the parts of an output folder."""

from coref_transforms.archive.documents import batch_to_documents, documents_to_batch
from coref_transforms.archive.reading import (
    find_parts,
    read_output,
    read_part,
    read_stamp,
    recognise_output,
)
from coref_transforms.archive.records import annotation_record
from coref_transforms.archive.stamp import Stamp
from coref_transforms.archive.writing import encode_part

__all__ = [
    "Stamp",
    "annotation_record",
    "batch_to_documents",
    "documents_to_batch",
    "encode_part",
    "find_parts",
    "read_output",
    "read_part",
    "read_stamp",
    "recognise_output",
]
