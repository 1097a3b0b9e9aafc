"""Columns to the bytes of a Parquet file, and back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from coref_transforms.archive.columns import columns_to_batch
from coref_transforms.linking.job import LinkFolder
from schemas.errors import CorefbeamError


def table_of_rows(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.RecordBatch:
    return columns_to_batch(list(zip(*rows, strict=True)) or [[]] * len(schema), schema)


def write_table(folder: LinkFolder, name: str, batch: pa.RecordBatch) -> None:
    sink = pa.BufferOutputStream()
    table = pa.Table.from_batches([batch])
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    folder.write(name, sink.getvalue().to_pybytes())


def read_table(
    folder: LinkFolder, name: str, schema: pa.Schema, fix: str = "Repeat the command"
) -> pa.RecordBatch:
    """`fix` is what to tell the user if the file is missing or damaged."""
    if (data := folder.read(name)) is None:
        raise CorefbeamError(f"{folder.name}/{name} is missing. {fix}")
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        if not file.schema_arrow.equals(schema):
            raise ValueError("its columns are not ours")
        batches = file.read(use_threads=False).combine_chunks().to_batches()
    except (pa.ArrowException, OSError, ValueError) as error:
        raise CorefbeamError(f"{folder.name}/{name} is damaged ({error}). {fix}") from error
    return batches[0] if batches else table_of_rows([], schema)
