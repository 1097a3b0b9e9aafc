"""From files to documents. What cannot be read becomes a Rejection, and reading goes on."""

from __future__ import annotations

import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from coref_transforms.formats import records
from coref_transforms.formats.conll import parse_conll
from coref_transforms.formats.conllu import parse_conllu
from coref_transforms.formats.detection import detect_format, is_binary
from coref_transforms.formats.fields import ID_FIELDS, find_field, parse_fields, unwrap
from coref_transforms.formats.inputs import STANDARD_INPUT, InputFile, Skipped, find_inputs
from coref_transforms.formats.json_values import Numbered, json_lines, json_values
from coref_transforms.formats.records import DEFAULT_OPTIONS, BadInput, ReadOptions
from coref_transforms.formats.splitting import split_conll, split_conllu
from coref_transforms.formats.streams import (
    Stream,
    as_text,
    encoding_of,
    lines_of,
    open_bytes,
    open_raw,
)
from coref_transforms.formats.tables import table_rows
from schemas.document import Document, Rejection

Read = Document | Rejection

_KEPT_CONTENT = 100_000  # characters of a rejected record; the input still holds the rest
_PARQUET_ROWS = 64


def read_inputs(
    places: Iterable[str], options: ReadOptions = DEFAULT_OPTIONS
) -> Iterator[Read | Skipped]:
    """Everything in these files, folders, globs and URLs. A missing one is an error at once."""
    files = find_inputs(places)
    return (
        item
        for file in files
        for item in ([file] if isinstance(file, Skipped) else _read_file(file, options))
    )


def read_documents(place: str, options: ReadOptions = DEFAULT_OPTIONS) -> Iterator[Read]:
    return (item for item in read_inputs([place], options) if not isinstance(item, Skipped))


def _read_file(file: InputFile, options: ReadOptions) -> Iterator[Read | Skipped]:
    last_place = ""
    try:
        with open_bytes(file.url) as stream:
            kind = _choose_format(file, stream, options)
            if isinstance(kind, Skipped):
                yield kind
                return
            for item in _read_stream(file, stream, kind, options):
                item.source, last_place = file.url, item.place
                yield item if isinstance(item, Rejection) else within_limit(item)
    except BadInput as error:
        yield Rejection(file.url, f"line {error.line}" if error.line else "", error.reason)
    except UnicodeError as error:
        reason = f"the file is not in the expected encoding ({error}): name its own with --encoding"
        yield Rejection(file.url, last_place and f"after {last_place}", reason)
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        cause = getattr(error, "strerror", None) or error
        reason = f"the file cannot be read to its end ({cause}): check it, or copy it again"
        yield Rejection(file.url, last_place and f"after {last_place}", reason)


def within_limit(document: Document) -> Read:
    if len(document.text) <= records.MAX_DOCUMENT_CHARACTERS:
        return document
    reason = (
        f"the document is longer than the limit of {records.MAX_DOCUMENT_CHARACTERS:,} characters: "
        "divide it"
    )
    return Rejection(document.source, document.place, reason, document.id)


def _choose_format(file: InputFile, stream: Stream, options: ReadOptions) -> str | Skipped:
    if stream.head.startswith(b"PAR1") or options.input_format == "parquet":
        return "parquet"
    head = stream.head.decode(encoding_of(stream.head, options.encoding)[0], "replace")
    if is_binary(stream.head, head):
        if not file.is_named and detect_format(file.extension, "") in (None, "text"):
            return Skipped(file.url, "not text")
        raise BadInput("this is not a text file: save it as plain text, CSV or JSON Lines")
    kind = options.input_format or detect_format(file.extension, head, options.text_field)
    if kind is None and file.extension == "parquet":
        return "parquet"
    if kind is None and not file.is_named:
        return Skipped(file.url, "of no known format; --input-format reads it")
    return kind or "text"


def _read_stream(
    file: InputFile, stream: Stream, kind: str, options: ReadOptions
) -> Iterator[Read]:
    if kind == "parquet":
        yield from _from_fields(_parquet_rows(file, stream), "row", file, options)
        return
    text = as_text(stream, options.encoding, keep_line_ends=kind in ("text", "csv", "tsv"))
    if kind == "text":
        yield Document(file.stem, text.read(records.MAX_DOCUMENT_CHARACTERS + 1))
    elif kind in ("conll", "conllu"):
        yield from _from_columns(lines_of(text), kind, file)
    elif kind in ("csv", "tsv"):
        rows = table_rows(lines_of(text), kind == "tsv", options)
        yield from _from_fields(rows, "line", file, options)
    else:
        values = json_values(text) if kind == "json" else json_lines(lines_of(text, skip_long=True))
        yield from _from_fields(_unwrapped(values, options), "line", file, options)


def _unwrapped(values: Iterator[Numbered], options: ReadOptions) -> Iterator[Numbered]:
    first = list(islice(values, 1))
    try:
        first += islice(values, 1)
    finally:  # a fault after the first value must not lose it
        for number, value in first:
            yield from ((number, each) for each in unwrap(value, options, len(first) == 1))
    for number, value in values:
        yield from ((number, each) for each in unwrap(value, options, False))


def _from_columns(lines: Iterable[str], kind: str, file: InputFile) -> Iterator[Read]:
    split, parse = (split_conllu, parse_conllu) if kind == "conllu" else (split_conll, parse_conll)
    for raw in split(lines, file.stem):
        try:
            document = parse(raw)
        except BadInput as error:
            place = f"line {error.line or raw.number}"
            yield Rejection(file.url, place, error.reason, content=raw.content[:_KEPT_CONTENT])
        else:
            document.place = f"line {raw.number}"
            yield document


def _from_fields(
    values: Iterable[Numbered], unit: str, file: InputFile, options: ReadOptions
) -> Iterator[Read]:
    for count, (number, record) in enumerate(values, 1):
        try:
            if isinstance(record, BadInput):
                raise record
            document = parse_fields(record, f"{file.stem}:{count}", options)
        except BadInput as error:
            content = error.content if record is error else str(record)
            named = isinstance(record, dict) and find_field(record, options.id_field, ID_FIELDS)
            record_id = str(record[named]) if named else None
            kept = content and content[:_KEPT_CONTENT]
            yield Rejection(file.url, f"{unit} {number}", error.reason, record_id, kept)
        else:
            document.place = f"{unit} {number}"
            yield document


def _parquet_rows(file: InputFile, stream: Stream) -> Iterator[Numbered]:
    import pyarrow.parquet as pq

    def rows(source: Any) -> Iterator[Any]:
        parquet = pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
        for batch in parquet.iter_batches(_PARQUET_ROWS, use_threads=False):
            yield from _python_rows(batch)

    if file.url != STANDARD_INPUT:
        with open_raw(file.url) as raw:
            if raw.seekable() and raw.read(4) == b"PAR1":
                yield from enumerate(rows(raw), 1)
                return
    # Parquet's index is at its end, so a pipe or a compressed file must be held whole.
    yield from enumerate(rows(io.BytesIO(stream.readall())), 1)


def _python_rows(batch: Any) -> list[Any]:
    """A row with a value that Python cannot hold, such as a date past 9999, is rejected alone."""
    try:
        return batch.to_pylist()
    except (OverflowError, ValueError) as error:
        if len(batch) == 1:
            return [BadInput(f"a value cannot be read ({error}): correct it, or drop its column")]
    return [row for index in range(len(batch)) for row in _python_rows(batch.slice(index, 1))]
