"""A part of an output folder, and its manifest: which documents it holds, and their counts."""

from __future__ import annotations

import base64
import dataclasses
import hashlib
import json
import uuid
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

from coref_transforms.archive import encode_part
from coref_transforms.archive.columns import encode_text
from coref_transforms.archive.reading import decode_parquet
from coref_transforms.archive.writing import json_line
from coref_transforms.runs.keys import ENTRY_BYTES, KEY_BYTES, source_hash
from coref_transforms.runs.summary import Summary

REJECTED = "rejected"
"""In place of a format, for a part of rejections."""


@dataclass
class Part:
    """What is kept in memory of a manifest."""

    name: str
    format: str
    run: str = ""
    model: str = ""  # its checksum
    onnxruntime: str = ""
    has_shown_keys: bool = False  # in place of full ones, as after an upgrade
    size: int = 0
    checksum: str = ""
    entries: bytes = b""
    counts: str = ""  # its Summary in JSON, which is far smaller than the object
    removal: int | None = None  # the number of the removal that put it out of sight

    @property
    def file(self) -> str:
        """Where it lies while it is in sight."""
        if self.format == REJECTED:
            return f"rejected/part-{self.name}.jsonl"
        return f"documents/part-{self.name}.{self.format}"

    @property
    def length(self) -> int:
        return len(self.entries) // ENTRY_BYTES

    @property
    def total(self) -> Summary:
        return Summary.from_json(json.loads(self.counts))


class Row(NamedTuple):
    """One record or rejection of a part."""

    entry: bytes
    summary: Summary
    size: int = 0  # its bytes, in a text format


class Stored(NamedTuple):
    part: Part
    manifest: bytes
    data: bytes


def pack(part: Part, data: bytes, rows: Sequence[Row], total: Summary | None = None) -> Stored:
    """`total` is the rows' sum, unless it holds more, such as the seconds of each step."""
    total = total or sum((row.summary for row in rows), Summary())
    part = dataclasses.replace(
        part,
        size=len(data),
        checksum=hashlib.sha256(data).hexdigest(),
        entries=b"".join(row.entry for row in rows),
        counts=json.dumps(total.to_json()),
    )
    details = json.dumps([(row.size, row.summary.to_json()) for row in rows]).encode()
    content = vars(part) | {
        "entries": base64.b64encode(part.entries).decode(),
        "rows": base64.b64encode(zlib.compress(details)).decode(),
    }
    del content["removal"]
    return Stored(part, json.dumps(content).encode(), data)


def parse_manifest(name: str, manifest: bytes) -> Part | None:
    """None for a damaged one. The name is that of its file, so that no content names a path."""
    try:
        content = json.loads(manifest)
        content |= {"name": name, "entries": base64.b64decode(content["entries"])}
        zlib.decompress(base64.b64decode(content.pop("rows")))
        part = Part(**content)
        is_whole = part.total and len(part.entries) % ENTRY_BYTES == 0 and part.format.isalpha()
    except (ValueError, KeyError, TypeError, AttributeError, zlib.error):
        return None
    return part if is_whole else None


def rows_of(stored: Stored) -> list[Row]:
    details = json.loads(zlib.decompress(base64.b64decode(json.loads(stored.manifest)["rows"])))
    entries = stored.part.entries
    return [
        Row(entries[n * ENTRY_BYTES : (n + 1) * ENTRY_BYTES], Summary.from_json(summary), size)
        for n, (size, summary) in enumerate(details)
    ]


def record_bytes(data: bytes, rows: Sequence[Row]) -> list[bytes]:
    """Each record of a part in a text format."""
    return [data[a:b] for a, b in pairwise([0, *accumulate(row.size for row in rows)])]


def select(stored: Stored, numbers: Sequence[int], sources: Sequence[str] = ()) -> Stored:
    """A new part of some records, as they are. With `sources`, they are copies from those."""
    all_rows = rows_of(stored)
    rows = [all_rows[number] for number in numbers]
    for index, source in enumerate(sources):
        rows[index] = rows[index]._replace(
            entry=rows[index].entry[:KEY_BYTES] + source_hash(source)
        )
    part = dataclasses.replace(stored.part, name=uuid.uuid4().hex)
    if part.format == "parquet":
        found, stamp = decode_parquet(stored.data, stored.part.file)
        annotations = [found[number] for number in numbers]
        for index, source in enumerate(sources):
            document = dataclasses.replace(annotations[index].document, source=source)
            annotations[index] = dataclasses.replace(annotations[index], document=document)
        return pack(part, encode_part(annotations, "parquet", stamp), rows)
    all_records = record_bytes(stored.data, all_rows)
    records = [all_records[number] for number in numbers]
    if part.format in ("jsonl", REJECTED):
        for index, source in enumerate(sources):
            records[index] = with_source(records[index], source)
    rows = [row._replace(size=len(record)) for row, record in zip(rows, records, strict=True)]
    return pack(part, b"".join(records), rows)


def with_source(line: bytes, source: str) -> bytes:
    return encode_text(json_line(json.loads(line) | {"source": source}))
