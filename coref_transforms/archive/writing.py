"""The bytes of one output part. It is encoded whole, so that it can be stored in one call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from coref_transforms.archive.columns import encode_text
from coref_transforms.archive.documents import to_json
from coref_transforms.archive.records import annotation_record
from coref_transforms.archive.stamp import Stamp, stamp_metadata
from coref_transforms.archive.stored import annotations_to_batch
from coref_transforms.formats import format_conll, format_conllu
from schemas.annotation import Annotation
from schemas.arrow import ARCHIVE_SCHEMA
from schemas.choices import OUTPUT_FORMATS
from schemas.errors import UsageError

# Annotations are let go once they are in a batch, and a batch is a row group.
_BATCH_CHARACTERS = 1_000_000
_RECORD_OVERHEAD = 200
# JSON allows these in a string, but many readers take them for line ends.
_LINE_SEPARATORS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def encode_part(annotations: Iterable[Annotation], format: str, stamp: Stamp) -> bytes:
    """`format` is one of OUTPUT_FORMATS, and is also the part's extension."""
    if format == "parquet":
        return _encode_parquet(annotations, stamp)
    if format == "jsonl":
        texts = map(json_line, map(annotation_record, annotations))
    elif format in ("conllu", "conll"):
        texts = map(format_conllu if format == "conllu" else format_conll, annotations)
    else:
        raise UsageError(f"unknown output format {format!r}: choose {', '.join(OUTPUT_FORMATS)}")
    return b"".join(map(encode_text, texts))


def json_line(record: dict[str, Any]) -> str:
    line = to_json(record)
    for separator, escape in _LINE_SEPARATORS.items():
        line = line.replace(separator, escape)
    return line + "\n"


def _encode_parquet(annotations: Iterable[Annotation], stamp: Stamp) -> bytes:
    import pyarrow.parquet as pq

    leaves = dict(leaf for field in ARCHIVE_SCHEMA for leaf in _leaves(field.name, field.type))
    encodings = {path: _encoding(path, kind) for path, kind in leaves.items()}
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        ARCHIVE_SCHEMA.with_metadata(stamp_metadata(stamp)),
        compression="zstd",
        use_dictionary=[path for path, encoding in encodings.items() if encoding is None],
        column_encoding={path: encoding for path, encoding in encodings.items() if encoding},
        write_statistics=["id"],
        write_page_checksum=True,
    ) as writer:
        for group in _row_groups(annotations):
            writer.write_batch(annotations_to_batch(group))
    return sink.getvalue().to_pybytes()


def _row_groups(annotations: Iterable[Annotation]) -> Iterator[list[Annotation]]:
    group: list[Annotation] = []
    size = 0
    for annotation in annotations:
        group.append(annotation)
        size += len(annotation.document.text) + _RECORD_OVERHEAD
        if size >= _BATCH_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _leaves(path: str, kind: pa.DataType) -> Iterator[tuple[str, pa.DataType]]:
    """Parquet's name and the type of each column under a field."""
    if pa.types.is_struct(kind):
        for child in kind:
            yield from _leaves(f"{path}.{child.name}", child.type)
    elif pa.types.is_list(kind):
        yield from _leaves(f"{path}.list.element", kind.value_type)
    else:
        yield path, kind


def _encoding(path: str, kind: pa.DataType) -> str | None:
    """Differences for positions, which mostly rise by small steps; None asks for a dictionary."""
    name = path.removesuffix(".list.element").rpartition(".")[2]
    if name in ("tags", "relations", "entity_types", "head_distances"):
        return None
    if pa.types.is_integer(kind):
        return "DELTA_BINARY_PACKED"
    if name in ("text", "resolved_text", "lines"):
        return "PLAIN"
    return None
