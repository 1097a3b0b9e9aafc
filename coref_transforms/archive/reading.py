"""Reading output back: one part, or a whole output folder."""

from __future__ import annotations

import io
import json
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa

from coref_transforms.archive.records import annotation_from_record
from coref_transforms.archive.stamp import Stamp, parse_stamp
from coref_transforms.archive.stored import batch_to_annotations
from coref_transforms.storage import Folder, Location, Place, is_web, name_of, open_input
from schemas.annotation import Annotation
from schemas.arrow import ARCHIVE_SCHEMAS
from schemas.document import Document
from schemas.errors import CorefbeamError

T = TypeVar("T")

_PART = re.compile(r"part-[0-9a-f]+\.(parquet|jsonl|conllu|conll)")  # Spark's have hyphens
_BATCH_ROWS = 256


def find_parts(folder: Location) -> list[str]:
    """The parts of an output folder, or of its `documents`, by name; none if it is neither."""
    if is_web(os.fspath(folder)) or not _is_folder(place := Place(folder)):
        return []
    root = Folder(place.url)
    names = root.sizes("documents") or root.sizes("")
    return [root.url_of(name.lstrip("/")) for name in sorted(names) if _is_part(name)]


def read_output(folder: Location) -> Iterator[Annotation]:
    """Every record of a Parquet or JSON Lines output folder."""
    parts = find_parts(folder)
    if not parts:
        raise CorefbeamError(
            f"{name_of(os.fspath(folder))}: found no documents/part-* files. "
            "Give the output folder of `corefbeam annotate`."
        )
    for part in parts:
        yield from read_part(part)


def read_part(url: Location) -> Iterator[Annotation]:
    """A part's records. Those of JSON Lines lack the analysis beyond tokens and sentences."""
    url = os.fspath(url)
    if _extension(url) == ".jsonl":
        return _read_json_lines(url)
    if _extension(url) in (".conll", ".conllu"):
        raise CorefbeamError(
            f"{name_of(url)}: a CoNLL part holds no records. Annotate with --format parquet "
            "or jsonl."
        )
    return _read_parquet(url)


def recognise_output(document: Document) -> Annotation | None:
    """One of our own records, outside its folder: the readers take it for a text with metadata."""
    fields = document.metadata.keys()  # "text" is among them where --text-field chose another
    if not {"chains", "token_starts"} <= fields or "text" in fields:
        return None
    record = document.metadata | {"id": document.id, "text": document.text}
    try:
        for name in ("metadata", "origin"):
            if isinstance(record.get(name), str):
                record[name] = json.loads(record[name])
        return annotation_from_record(record)
    except (ValueError, KeyError, TypeError) as error:
        raise CorefbeamError(
            f"{document.where}: the record is damaged ({error!r}). Annotate it again"
        ) from error


class Footer(NamedTuple):
    stamp: Stamp
    documents: int
    tokens: int
    size: int  # of the compressed columns


def read_footer(url: Location) -> Footer:
    """What a Parquet part says of itself, without reading its records."""
    with _open_parquet(os.fspath(url)) as (parquet, stamp):
        metadata = parquet.metadata
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        columns = [group.column(index) for group in groups for index in range(group.num_columns)]
        tokens = sum(
            each.num_values for each in columns if each.path_in_schema.startswith("tokens.")
        )
        size = sum(each.total_compressed_size for each in columns)
        return Footer(stamp, metadata.num_rows, tokens, size)


def read_columns(
    url: Location, columns: Sequence[str], use: Callable[[pa.RecordBatch], T]
) -> list[T]:
    """What `use` makes of each batch of some columns of a Parquet part."""
    with _open_parquet(os.fspath(url)) as (parquet, _):
        batches = parquet.iter_batches(_BATCH_ROWS, columns=list(columns), use_threads=False)
        return list(map(use, batches))


def read_stamp(url: Location) -> Stamp:
    return read_footer(url).stamp


def decode_parquet(data: bytes, name: str) -> tuple[list[Annotation], Stamp]:
    """The inverse of `encode_part`. The name is for messages."""
    with _open_parquet(name, data) as (parquet, stamp):
        return list(_annotations(parquet)), stamp


def _is_part(path: str) -> bool:
    return bool(_PART.fullmatch(posixpath.basename(path)))


def _is_folder(place: Place) -> bool:
    place.filesystem.invalidate_cache()
    return not place.path.strip("/") or place.filesystem.isdir(place.path)


def _extension(url: str) -> str:
    return posixpath.splitext(Place(url).path)[1]


def _damaged(place: str, error: Exception) -> CorefbeamError:
    cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).strip()
    return CorefbeamError(
        f"{place}: the part is damaged, or corefbeam did not write it ({ascii(cause)[1:-1]}). "
        "Restore it from a copy, or delete it and repeat the command that wrote it."
    )


@contextmanager
def _open_parquet(url: str, data: bytes | None = None) -> Iterator[tuple[Any, Stamp]]:
    import pyarrow.parquet as pq

    with open_input(url) if data is None else io.BytesIO(data) as stream:
        try:
            parquet = pq.ParquetFile(stream, page_checksum_verification=True)
            stamp = parse_stamp(parquet.metadata.metadata, name_of(url))
            if not any(map(parquet.schema_arrow.equals, ARCHIVE_SCHEMAS.values())):
                raise ValueError("its columns are not those of its format version")
            yield parquet, stamp
        except CorefbeamError:
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
            raise _damaged(name_of(url), error) from error


def _read_parquet(url: str) -> Iterator[Annotation]:
    with _open_parquet(url) as (parquet, _):
        yield from _annotations(parquet)


def _annotations(parquet: Any) -> Iterator[Annotation]:
    count = 0
    for batch in parquet.iter_batches(batch_size=_BATCH_ROWS, use_threads=False):
        count += batch.num_rows
        yield from batch_to_annotations(batch)
    if count != parquet.metadata.num_rows:
        raise ValueError(f"it holds {count} of {parquet.metadata.num_rows} records")


def _read_json_lines(url: str) -> Iterator[Annotation]:
    with open_input(url) as stream:
        for number, line in enumerate(stream, start=1):
            if not line.strip():
                continue
            try:
                annotation = annotation_from_record(json.loads(line))
            except (ValueError, KeyError, TypeError, RecursionError) as error:
                raise _damaged(f"{name_of(url)}, line {number}", error) from error
            yield annotation
