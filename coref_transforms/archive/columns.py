"""Python values to Arrow columns and back, by way of their buffers.

`pyarrow.array` and `to_numpy` import pandas, which takes as long as annotating a short text, and
they convert lists of numbers one at a time. Here a struct is a dict, and a list of numbers is
read as a NumPy array.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

Row = dict[str, Any]

_NUMPY_TYPES = {
    pa.int32(): np.int32,
    pa.int64(): np.int64,
    pa.float32(): np.float32,
    pa.float64(): np.float64,
}
_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGEST_OFFSET = 2**31 - 1


def rows_to_batch(rows: Sequence[Row], schema: pa.Schema) -> pa.RecordBatch:
    return columns_to_batch([[row[name] for row in rows] for name in schema.names], schema)


def columns_to_batch(columns: Sequence[Any], schema: pa.Schema) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(list(map(_build, columns, schema)), schema=schema)


def batch_to_rows(batch: pa.RecordBatch) -> list[Row]:
    return _zip_rows(batch.schema.names, batch.columns)


def encode_text(text: str) -> bytes:
    """UTF-8, with U+FFFD for a lone surrogate: one code point for one, so offsets hold."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()


def _build(values: Sequence[Any], field: pa.Field) -> pa.Array:
    kind = field.type
    validity = None
    if field.nullable:
        present = np.array([value is not None for value in values], dtype=bool)
        validity = pa.py_buffer(np.packbits(present, bitorder="little"))
        filler = _filler(kind)
        values = [filler if value is None else value for value in values]

    children = None
    if pa.types.is_struct(kind):
        buffers = []
        children = [_build(list(map(itemgetter(child.name), values)), child) for child in kind]
    elif pa.types.is_list(kind):
        buffers = [_offsets(values)]
        children = [_build(_concatenate(values, kind.value_type), kind.value_field)]
    elif pa.types.is_string(kind):
        encoded = _encode_all(values)
        buffers = [_offsets(encoded), pa.py_buffer(b"".join(encoded))]
    else:
        buffers = [pa.py_buffer(np.ascontiguousarray(values, dtype=_NUMPY_TYPES[kind]))]
    return pa.Array.from_buffers(kind, len(values), [validity, *buffers], children=children)


def _filler(kind: pa.DataType) -> Any:
    """What lies under a null."""
    if pa.types.is_struct(kind):
        return {child.name: None if child.nullable else _filler(child.type) for child in kind}
    if pa.types.is_list(kind):
        return []
    return "" if pa.types.is_string(kind) else 0


def _encode_all(texts: Sequence[str]) -> list[bytes]:
    try:
        return list(map(str.encode, texts))
    except UnicodeEncodeError:
        return list(map(encode_text, texts))


def _offsets(values: Sequence[Any]) -> pa.Buffer:
    offsets = np.zeros(len(values) + 1, dtype=np.int64)
    np.cumsum(np.fromiter(map(len, values), np.int64, len(values)), out=offsets[1:])
    if offsets[-1] > _LARGEST_OFFSET:
        raise OverflowError("one batch of records holds over 2 GiB of text: use smaller shards")
    return pa.py_buffer(offsets.astype(np.int32))


def _concatenate(lists: Sequence[Any], kind: pa.DataType) -> Any:
    if lists and kind in _NUMPY_TYPES:
        dtype = _NUMPY_TYPES[kind]
        return np.concatenate([np.asarray(values, dtype=dtype) for values in lists])
    return list(chain.from_iterable(lists))


def _zip_rows(names: Sequence[str], columns: Sequence[pa.Array]) -> list[Row]:
    values = [_read(column) for column in columns]
    return [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)]


def _read(column: pa.Array) -> list[Any]:
    kind = column.type
    values: list[Any]
    if len(column) == column.null_count:
        return [None] * len(column)
    if pa.types.is_struct(kind):
        names = [child.name for child in kind]
        values = list[Any](_zip_rows(names, [column.field(name) for name in names]))
    elif pa.types.is_list(kind):
        values = _read_lists(column)
    elif pa.types.is_string(kind):
        data = memoryview(column.buffers()[2] or b"")
        values = [str(data[start:end], "utf-8") for start, end in pairwise(_bounds(column))]
    else:
        values = numbers(column).tolist()

    if column.null_count:
        bits = np.unpackbits(np.frombuffer(column.buffers()[0], np.uint8), bitorder="little")
        for index in np.flatnonzero(
            bits[column.offset : column.offset + len(column)] == 0
        ).tolist():
            values[index] = None
    return values


def _read_lists(column: pa.ListArray) -> list[Any]:
    bounds = _bounds(column)
    first = bounds[0]
    items = column.values.slice(first, bounds[-1] - first)
    flat = numbers(items).copy() if items.type in _NUMPY_TYPES else _read(items)
    return [flat[start - first : end - first] for start, end in pairwise(bounds)]


def _bounds(column: pa.Array) -> list[int]:
    offsets = np.frombuffer(column.buffers()[1], np.int32, column.offset + len(column) + 1)
    return offsets[column.offset :].tolist()


def numbers(column: pa.Array) -> np.ndarray:
    dtype = _NUMPY_TYPES[column.type]
    if len(column) == 0:
        return np.empty(0, dtype)
    return np.frombuffer(column.buffers()[1], dtype, column.offset + len(column))[column.offset :]
