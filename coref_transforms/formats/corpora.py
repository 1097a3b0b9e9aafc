"""The readers of files that hold many records: JSON, tables and CoNLL. A bad one goes alone."""

from __future__ import annotations

import dataclasses
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO, Any

from coref_transforms.formats.conll import parse_conll
from coref_transforms.formats.conllu import parse_conllu
from coref_transforms.formats.decoding import Text
from coref_transforms.formats.fields import ID_FIELDS, find_field, parse_fields, unwrap
from coref_transforms.formats.frames import oriented_rows, text_column
from coref_transforms.formats.json_values import Numbered, json_lines, json_values
from coref_transforms.formats.pieces import Piece
from coref_transforms.formats.records import BadInput, ReadOptions
from coref_transforms.formats.sources import Item, Source
from coref_transforms.formats.splitting import split_conll, split_conllu
from coref_transforms.formats.streams import Stream
from coref_transforms.formats.tables import table_rows
from schemas.document import Document, Rejection

_KEPT_CONTENT = 100_000  # characters of a rejected record; the input still holds the rest
_BATCH_ROWS = 64
_SAMPLE_ROWS = 100


def read_text_corpus(source: Source, stream: Stream, kind: str) -> Iterator[Item]:
    options = source.options
    text = Text(stream, options.encoding, keep_line_ends=kind in ("csv", "tsv"))
    if kind in ("conll", "conllu"):
        items = _from_columns(text.lines(), kind, source)
    elif kind in ("csv", "tsv"):
        rows = table_rows(text.lines(skip_long=True), kind == "tsv", options)
        items = _from_fields(rows, "line", source)
    elif kind == "json":
        items = _from_json(json_values(text), source)
    else:
        values = json_lines(text.lines(skip_long=True))
        items = _from_fields(_unwrapped(values, options), "line", source)
    for item in items:
        if isinstance(item, Document):
            item.warnings += text.warnings
        yield item


def read_piece(source: Source, file: IO[bytes], piece: Piece) -> Iterator[Item]:
    if piece.row_groups is not None:
        rows = enumerate(_parquet_rows(file, piece.row_groups), piece.first_line)
        return _from_fields(rows, "row", source, piece.first_record)
    values = json_lines(Text(Stream(file), "utf-8", False).lines(skip_long=True), piece.first_line)
    return _from_fields(values, "line", source, piece.first_record)


def read_parquet(source: Source, stream: Stream, kind: str) -> Iterator[Item]:
    with stream.as_seekable() as file:
        yield from _from_fields(enumerate(_parquet_rows(file), 1), "row", source)


def read_arrow(source: Source, stream: Stream, kind: str) -> Iterator[Item]:
    """Arrow's file format, which is Feather, or its stream format, which Hugging Face saves."""
    import pyarrow as pa

    def rows(batches: Iterable[Any]) -> Iterator[Any]:
        for batch in batches:
            batch.validate(full=True)  # Arrow trusts the offsets that a file gives
            for start in range(0, len(batch), _BATCH_ROWS):
                yield from _python_rows(batch.slice(start, _BATCH_ROWS))

    if not stream.head.startswith(b"ARROW1"):
        batches = pa.ipc.open_stream(io.BufferedReader(stream))
        yield from _from_fields(enumerate(rows(batches), 1), "row", source)
        return
    with stream.as_seekable() as file:
        reader = pa.ipc.open_file(file)
        batches = map(reader.get_batch, range(reader.num_record_batches))
        yield from _from_fields(enumerate(rows(batches), 1), "row", source)


def _look_ahead(values: Iterator[Any], count: int) -> tuple[list[Any], Iterator[Any]]:
    """The first values, and all of them. A fault among the first is raised only in its turn."""

    def fail(error: Exception) -> Iterator[Any]:
        yield from first
        raise error

    first: list[Any] = []
    try:
        first.extend(islice(values, count))
    except Exception as error:
        return first, fail(error)
    return first, chain(first, values)


def _from_json(values: Iterator[Any], source: Source) -> Iterator[Item]:
    first, values = _look_ahead(values, 1)
    if first and isinstance(first[0], list) and not _are_records(first[0]):
        first, values = _look_ahead(values, _SAMPLE_ROWS)
        column = text_column([row for row in first if isinstance(row, list)], source.options)
        options = dataclasses.replace(source.options, text_field=str(column))
        source = dataclasses.replace(source, options=options)
        values = (
            {str(n): cell for n, cell in enumerate(row)} if isinstance(row, list) else row
            for row in values
        )
    else:
        values = chain.from_iterable(each if isinstance(each, list) else [each] for each in values)
    return _from_fields(_unwrapped(enumerate(values, 1), source.options), "record", source)


def _are_records(values: list[Any]) -> bool:
    return all(isinstance(each, dict) for each in values)


def _unwrapped(values: Iterator[Numbered], options: ReadOptions) -> Iterator[Numbered]:
    first, values = _look_ahead(values, 2)
    is_whole_file = len(first) == 1
    for number, value in values:
        rows = oriented_rows(value, options) if is_whole_file else None
        for each in unwrap(value, options, is_whole_file) if rows is None else rows:
            yield number, each


def _from_columns(lines: Iterable[str], kind: str, source: Source) -> Iterator[Item]:
    split, parse = (split_conllu, parse_conllu) if kind == "conllu" else (split_conll, parse_conll)
    for raw in split(lines, source.stem):
        try:
            document = parse(raw)
        except BadInput as error:
            place = f"line {error.line or raw.number}"
            yield Rejection(source.label, place, error.reason, content=raw.content[:_KEPT_CONTENT])
        else:
            document.place = f"line {raw.number}"
            yield document


def _from_fields(
    values: Iterable[Numbered], unit: str, source: Source, first_record: int = 1
) -> Iterator[Item]:
    options, stem = source.options, source.stem
    for count, (number, record) in enumerate(values, first_record):
        try:
            if isinstance(record, BadInput):
                raise record
            document = parse_fields(record, f"{stem}:{count}", options)
        except BadInput as error:
            content = (error.content or "") if record is error else str(record)
            named = isinstance(record, dict) and find_field(record, options.id_field, ID_FIELDS)
            record_id = str(record[named]) if named else None
            place = f"{unit} {number}"
            yield Rejection(source.label, place, error.reason, record_id, content[:_KEPT_CONTENT])
        else:
            document.place = f"{unit} {number}"
            yield document


def _parquet_rows(file: IO[bytes], row_groups: Sequence[int] | None = None) -> Iterator[Any]:
    import pyarrow.parquet as pq

    parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
    for batch in parquet.iter_batches(_BATCH_ROWS, row_groups, use_threads=False):
        yield from _python_rows(batch)


def _python_rows(batch: Any) -> list[Any]:
    """A row with a value that Python cannot hold, such as a date past 9999, is rejected alone."""
    try:
        return batch.to_pylist()
    except (OverflowError, ValueError) as error:
        if len(batch) == 1:
            return [BadInput(f"a value cannot be read ({error}): correct it, or drop its column")]
    return [row for index in range(len(batch)) for row in _python_rows(batch.slice(index, 1))]
