"""Dividing a large file among workers without parsing it: by byte range, or by row group."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from coref_transforms.formats.inputs import InputFile
from coref_transforms.formats.records import MAX_LINE_CHARACTERS, ReadOptions
from coref_transforms.storage import Unreadable, is_web, open_input

_JSON_LINES = (".jsonl", ".ndjson", ".jsonlines")
_WRAPPER = re.compile(rb'"data"\s*:\s*\[')


@dataclass(frozen=True)
class Piece:
    """Whole lines of a JSON Lines file in UTF-8, or row groups of a Parquet file."""

    start: int = 0
    end: int = 0
    first_line: int = 1
    first_record: int = 1
    row_groups: tuple[int, ...] | None = None


@contextmanager
def open_piece(file: InputFile, piece: Piece) -> Iterator[IO[bytes]]:
    """The bytes of a range."""
    with open_input(file.url) as stream:
        before = min(piece.start, 1)
        stream.seek(piece.start - before)
        is_in_place = stream.read(before) in (b"", b"\n")
        data = stream.read(piece.end - piece.start)
        is_in_place &= len(data) == piece.end - piece.start
        if not is_in_place or not (data.endswith(b"\n") or stream.read(1) in b"\r\n"):
            raise Unreadable(f"cannot read {file.source}: it changed during the run")
    yield io.BytesIO(data)


def byte_ranges(file: InputFile, options: ReadOptions, size: int) -> list[Piece] | None:
    """Ranges of about `size` bytes, or None unless each line is plainly one record.

    Ids and messages number the records of the whole file, so its lines must be counted first.
    """
    if options.encoding or not _may_split(file, options, "jsonl", _JSON_LINES):
        return None
    pieces, start, end, first, lines, records = [], 0, 0, (1, 1), 0, 0
    with open_input(file.url) as stream:
        while line := stream.readline(MAX_LINE_CHARACTERS):
            content = line.strip()
            if content and not _is_one_record(content):
                return None
            if content and end > start and end + len(line) / 2 - start > size:
                pieces.append(Piece(start, end, *first))
                start, first = end, (lines + 1, records + 1)
            end, lines, records = end + len(line), lines + 1, records + bool(content)
    return [*pieces, Piece(start, end, *first)] if pieces else None


def row_groups(file: InputFile, options: ReadOptions, size: int) -> list[tuple[Piece, int]] | None:
    """Runs of row groups, each with its uncompressed bytes: about `size`, or one larger group."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not _may_split(file, options, "parquet", (".parquet", ".pq")):
        return None
    try:
        with open_input(file.url) as stream:
            metadata = pq.read_metadata(stream)
    except (pa.ArrowException, OSError, Unreadable):
        return None  # Reading it will say what is wrong.
    pieces, groups, held, first, rows = [], list[int](), 0, 1, 0
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        groups.append(number)
        held, rows = held + group.total_byte_size, rows + group.num_rows
        if held >= size or number == metadata.num_row_groups - 1:
            pieces.append(
                (Piece(first_line=first, first_record=first, row_groups=(*groups,)), held)
            )
            groups, held, first = [], 0, rows + 1
    return pieces or None


def _may_split(file: InputFile, options: ReadOptions, kind: str, endings: tuple[str, ...]) -> bool:
    is_kind = options.input_format == kind or (
        options.input_format is None and file.name.lower().endswith(endings)
    )
    return is_kind and not is_web(file.url) and "::" not in file.url


def _is_one_record(line: bytes) -> bool:
    """A line such as {"data": [{...}, {...}]} is many."""
    if line[:1] != b"{" or line[-1:] != b"}" or b"\r" in line or _WRAPPER.search(line):
        return False
    try:
        line.decode()
    except UnicodeDecodeError:
        return False
    return True
