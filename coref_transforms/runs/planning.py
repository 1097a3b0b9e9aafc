"""Dividing the input into shards of like size, each named by a hash of what it holds.

A document's own hash decides whether a shard ends after it. So a change to the input alters only
the shards around it, and a later run finds all the others finished. Waiting shards are staged as
Arrow files in the output folder, where any worker can read them, whatever the input's format.
"""

from __future__ import annotations

import hashlib
from array import array
from collections import Counter
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from coref_transforms.archive import batch_to_documents, documents_to_batch
from coref_transforms.archive.columns import encode_text
from coref_transforms.archive.documents import to_json
from coref_transforms.formats import Skipped
from coref_transforms.runs.folder import WORK, OutputFolder, rejection_lines
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError

SHARD_WORDS = 20_000
_WORDS_A_DOCUMENT = 25  # what a document costs beside its words
_REJECTIONS_A_PART = 2_000
_EXAMPLES = 100
_REMEMBERED_IDS = 100_000
_DEEPEST = 100  # levels of metadata; JSON and pickle recurse, and a worker's stack is already deep


@dataclass(frozen=True)
class Shard:
    name: str
    words: int
    part: str | None = None  # of an archive, in place of a staged file
    is_suspect: bool = False  # a worker died with it in hand
    deadly: frozenset[int] = frozenset()  # documents that killed a worker each time


@dataclass
class Plan:
    shards: list[Shard] = field(default_factory=list)
    unreadable: dict[str, int] = field(default_factory=dict)  # rejections, by their part's name
    first_rejections: list[Rejection] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    repeated_ids: int = 0
    repeated_examples: list[str] = field(default_factory=list)


def plan_documents(
    items: Iterable[Document | Rejection | Skipped],
    folder: OutputFolder,
    finished: Container[str],
    shard_words: int = SHARD_WORDS,
    on_words: Callable[[int], None] = lambda _: None,
) -> Plan:
    """Read all input, and stage each shard that is not finished."""
    planner = _Planner(folder, finished, shard_words)
    for item in items:
        if isinstance(item, Skipped):
            planner.plan.skipped.append(item)
        elif isinstance(item, Rejection):
            planner.reject(item)
        elif _nests_deeper(item.metadata, _DEEPEST):
            reason = f"its fields are nested more than {_DEEPEST} levels deep: flatten them"
            planner.reject(rejection_of(item, reason))
        else:
            on_words(planner.add(item))
    return planner.close()


def rejection_of(document: Document, reason: str) -> Rejection:
    return Rejection(document.source, document.place, reason, document.id, document.text)


def read_staged(folder: OutputFolder, shard: Shard) -> list[Document]:
    data = folder.read(f"{WORK}/{shard.name}.arrow")
    if data is None:
        raise CorefbeamError(
            f"a worker cannot see {folder.url}/{WORK}. Give an output folder that all workers share"
        )
    return [each for batch in pa.ipc.open_stream(data) for each in batch_to_documents(batch)]


class _Planner:
    def __init__(self, folder: OutputFolder, finished: Container[str], shard_words: int) -> None:
        self.plan = Plan()
        self._folder, self._finished, self._target = folder, finished, shard_words
        self._documents: list[Document] = []
        self._rejections: list[Rejection] = []
        self._digest = hashlib.sha256()
        self._words = self._cost = 0
        self._names: Counter[bytes] = Counter()
        self._id_hashes = array("q")
        self._early_ids: set[str] = set()

    def add(self, document: Document) -> int:
        words, content = len(document.text.split()), _content(document)
        # Text without spaces, or huge other fields, must not make a shard too large for memory.
        cost = max(words, len(document.text) // 12, len(content) // 400) + _WORDS_A_DOCUMENT
        if self._cost + cost > 1.5 * self._target:
            self._end_shard()
        digest = hashlib.sha256(content).digest()
        self._documents.append(document)
        self._digest.update(digest)
        self._words, self._cost = self._words + words, self._cost + cost
        self._note_id(document.id)
        draw = int.from_bytes(digest[:4], "big") / 2**32
        if self._cost > self._target / 2 and draw < 2 * cost / self._target:
            self._end_shard()
        return words

    def reject(self, rejection: Rejection) -> None:
        self._rejections.append(rejection)
        if len(self.plan.first_rejections) < _EXAMPLES:
            self.plan.first_rejections.append(rejection)
        if len(self._rejections) >= _REJECTIONS_A_PART:
            self._store_rejections()

    def close(self) -> Plan:
        self._end_shard()
        self._store_rejections()
        hashes = np.sort(np.frombuffer(self._id_hashes, np.int64))
        self.plan.repeated_ids = int((hashes[1:] == hashes[:-1]).sum())
        return self.plan

    def _note_id(self, name: str) -> None:
        """All repeats are counted. Only those of early ids are named, to keep memory flat."""
        self._id_hashes.append(hash(name))
        examples = self.plan.repeated_examples
        if name in self._early_ids:
            if len(examples) < _EXAMPLES and name not in examples:
                examples.append(name)
        elif len(self._early_ids) < _REMEMBERED_IDS:
            self._early_ids.add(name)

    def _name(self, digest: bytes) -> str:
        self._names[digest] += 1  # an input may repeat itself
        return hashlib.sha256(digest + b"%d" % self._names[digest]).hexdigest()[:32]

    def _end_shard(self) -> None:
        if not self._documents:
            return
        shard = Shard(self._name(self._digest.digest()), self._words)
        self.plan.shards.append(shard)
        if shard.name not in self._finished:
            batch, sink = documents_to_batch(self._documents), pa.BufferOutputStream()
            options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
            with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
                writer.write_batch(batch)
            self._folder.write(f"{WORK}/{shard.name}.arrow", sink.getvalue().to_pybytes())
        self._documents, self._digest = [], hashlib.sha256()
        self._words = self._cost = 0

    def _store_rejections(self) -> None:
        if self._rejections:
            data = rejection_lines(self._rejections)
            name = self._name(hashlib.sha256(data).digest())
            self._folder.write(f"rejected/part-{name}.jsonl", data)
            self.plan.unreadable[name] = len(self._rejections)
            self._rejections = []


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    members = value.values() if isinstance(value, dict) else value
    return levels < 0 or any(_nests_deeper(each, levels - 1) for each in members)


def _content(document: Document) -> bytes:
    """All that a record depends on. Its line is left out, so that inserting one costs little."""
    given = document.original.lines if document.original else repr((document.tokens, document.gold))
    parts = (document.id, document.source, document.metadata, document.text, given)
    return encode_text(to_json(parts))
