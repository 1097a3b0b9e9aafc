"""What travels between the steps: a shard's documents as one Arrow record batch."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pyarrow as pa

from coref_transforms.archive import Stamp, batch_to_documents, documents_to_batch
from coref_transforms.archive.stored import annotations_to_batch, batch_to_annotations
from coref_transforms.runs.keys import source_hash
from schemas.annotation import Annotation
from schemas.arrow import DOCUMENT_SCHEMA
from schemas.document import Document, Rejection

_IPC = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


class Records:
    """Rows of DOCUMENT_SCHEMA or of ARCHIVE_SCHEMA.

    Annotations are kept beside their batch, which is built when it is first asked for. So a step
    that is fused to the one before it need not decode what that one has just made.
    """

    @classmethod
    def of_batch(cls, batch: pa.RecordBatch) -> Records:
        records = cls()
        records.batch = batch
        return records

    @classmethod
    def of_documents(cls, documents: list[Document]) -> Records:
        return cls.of_batch(documents_to_batch(documents))

    @classmethod
    def of_annotations(cls, annotations: list[Annotation]) -> Records:
        records = cls()
        records.values = annotations
        return records

    @cached_property
    def batch(self) -> pa.RecordBatch:
        return annotations_to_batch(self.values)

    @cached_property
    def values(self) -> list[Any]:
        is_input = self.batch.schema.equals(DOCUMENT_SCHEMA)
        return (batch_to_documents if is_input else batch_to_annotations)(self.batch)


@dataclass
class Receipt:
    """All that a stretch of the input held, finished earlier or not. The last step reads these."""

    entries: list[str] = field(default_factory=list)  # in hexadecimal, in the input's order
    ids: list[str] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)  # by their hashes
    words: int = 0
    skipped: list[dict[str, str]] = field(default_factory=list)
    rejected: dict[str, str] = field(default_factory=dict)  # each source's first reason
    unread: list[str] = field(default_factory=list)  # a message for each file
    broken: list[str] = field(default_factory=list)  # sources that were not read to their end
    examples: list[str] = field(default_factory=list)  # of rejections

    def note(self, key: bytes, source: str) -> bytes:
        """Add a document or a rejection, and return its entry."""
        hashed = source_hash(source)
        self.sources[hashed.hex()] = source
        self.entries.append((key + hashed).hex())
        return key + hashed


@dataclass
class Batch:
    """A shard on its way. No step changes one, since a runner may hand it out again."""

    position: str  # these sort in the input's order
    receipt: Receipt
    records: Records
    entries: list[bytes]  # one a record
    rejections: list[tuple[bytes, Rejection]]
    seconds: dict[str, float] = field(default_factory=dict)
    before: Records | None = None  # the archive's records, once `records` are rescored ones
    archived: Stamp | None = None
    onnxruntime: str = ""  # the version that analysed it
    is_suspect: bool = False  # a worker of this run has died

    def results(self) -> Iterator[Any]:
        yield from self.records.values
        yield from (rejection for _, rejection in self.rejections)

    def to_bytes(self) -> bytes:
        """Arrow streams, after a line of JSON with the rest."""
        streams = [_stream(each.batch) for each in (self.records, self.before) if each]
        head = vars(self) | {
            "receipt": vars(self.receipt),
            "records": len(streams[0]),
            "entries": [entry.hex() for entry in self.entries],
            "rejections": [(entry.hex(), vars(each)) for entry, each in self.rejections],
            "before": None,
            "archived": self.archived and vars(self.archived),
        }
        return b"".join([json.dumps(head).encode(), b"\n", *streams])

    @classmethod
    def from_bytes(cls, data: bytes) -> Batch:
        line, _, streams = data.partition(b"\n")
        head = json.loads(line)
        records, before = streams[: head["records"]], streams[head["records"] :]
        head |= {
            "receipt": Receipt(**head["receipt"]),
            "records": _records(records),
            "entries": list(map(bytes.fromhex, head["entries"])),
            "rejections": [(bytes.fromhex(a), Rejection(**b)) for a, b in head["rejections"]],
            "before": _records(before) if before else None,
            "archived": head["archived"] and Stamp(**head["archived"]),
        }
        return cls(**head)

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return Batch.from_bytes, (self.to_bytes(),)  # for runners that ignore Beam's coders


def rejection_of(document: Document, reason: str) -> Rejection:
    return Rejection(document.source, document.place, reason, document.id, document.text)


def _stream(batch: pa.RecordBatch) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema, options=_IPC) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()


def _records(stream: bytes) -> Records:
    return Records.of_batch(pa.ipc.open_stream(stream).read_next_batch())
