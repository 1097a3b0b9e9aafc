"""The workers' share of reading: from tasks to batches of the documents that are not finished."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from coref_transforms.archive import Stamp, read_part, read_stamp
from coref_transforms.archive.documents import to_json
from coref_transforms.formats import ReadOptions, Skipped
from coref_transforms.formats.inputs import InputFile
from coref_transforms.formats.pieces import byte_ranges
from coref_transforms.formats.reading import read_file
from coref_transforms.runs.batches import Batch, Receipt, Records, rejection_of
from coref_transforms.runs.claiming import Finished, finished_in
from coref_transforms.runs.folder import WORK, OutputFolder
from coref_transforms.runs.heartbeat import HEARTBEATS
from coref_transforms.runs.job import new_token
from coref_transforms.runs.keys import KEY_BYTES, digest, document_key, rejection_key, shown_key
from coref_transforms.runs.tasks import BYTES_A_WORD, SHARD_WORDS, Task
from coref_transforms.storage import Unreadable, name_of
from schemas.annotation import Annotation
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError

Item = Document | Annotation | Rejection | Skipped | Unreadable

_WORDS_A_DOCUMENT = 25  # what a document costs beside its words
_ENTRIES_A_BATCH = 10_000
_EXAMPLES = 3
_DEEPEST = 100  # levels of metadata; JSON and pickle recurse, and a worker's stack is already deep
_CRASHES = "its worker died each time, perhaps for want of memory: divide the document"


@dataclass(frozen=True)
class Supervision:
    """What the command line knows of its local workers, where Beam does nothing of the kind."""

    workers: int | None = None
    has_deaths: bool = False
    crashing: frozenset[bytes] = frozenset()  # keys that were in hand at each of several deaths


@dataclass(frozen=True)
class Reading:
    options: ReadOptions = field(default_factory=ReadOptions)
    shard_words: int = SHARD_WORDS
    resume: str | None = None  # the output folder, whose finished documents are passed over
    supervision: Supervision = Supervision()
    token: str = field(default_factory=new_token)


@dataclass(frozen=True)
class Share:
    """Tasks for one worker, which reads them only when it comes to them."""

    tasks: list[Task]
    reading: Reading

    def batches(self) -> Iterator[Batch]:
        for task in self.tasks:
            if task.dealt is None:
                # The task's size is a guess, and a small overrun should not make a tiny part.
                yield from _read(task, self.reading, 1.5 * self.reading.shard_words)
            elif isinstance(task.dealt, bytes):
                yield Batch.from_bytes(task.dealt)
            else:
                folder = OutputFolder(self.reading.resume or "")
                folder.require_token(self.reading.token)
                yield Batch.from_bytes(folder.read(task.dealt) or b"")


def divide(task: Task, reading: Reading) -> Iterator[Task]:
    """A large file's byte ranges or, where it has none, its parsed batches."""
    if not task.is_large:
        yield task
        return
    file, size = task.files[0], reading.shard_words * BYTES_A_WORD
    assert isinstance(file, InputFile)
    try:
        pieces = byte_ranges(file, reading.options, size)
    except Unreadable:
        pieces = None  # Reading it will say so.
    for number, piece in enumerate(pieces or ()):
        words = (piece.end - piece.start) // BYTES_A_WORD
        yield Task(f"{task.position}-{number:09}", words, task.files, piece)
    if pieces:
        return
    for batch in _read(task, reading, reading.shard_words):
        dealt: str | bytes = (data := batch.to_bytes())
        if reading.resume:  # A runner would hold the whole file in its shuffle.
            dealt = f"{WORK}/{reading.token}.{batch.position}.arrows"
            OutputFolder(reading.resume).write(dealt, data)
        yield Task(batch.position, batch.receipt.words * bool(batch.entries), dealt=dealt)


def require_read(receipt: Receipt) -> None:
    if receipt.unread:
        raise CorefbeamError(f"{receipt.unread[0]}. Check it, and run again")


def _read(task: Task, reading: Reading, limit: float) -> Iterator[Batch]:
    archived = read_stamp(task.part) if task.part else None
    cutter = Cutter(task.position, math.inf if archived else limit, reading, archived)
    for item in read_part(task.part) if task.part else _items(task, reading):
        yield from cutter.add(item)
    yield cutter.cut()


def _items(task: Task, reading: Reading) -> Iterator[Item]:
    for file in task.files:
        if isinstance(file, Skipped):
            yield file
        elif (key := digest(file.source, KEY_BYTES)) in reading.supervision.crashing:
            yield Rejection(file.source, "", "each worker that read it died: check the file")
        else:
            try:
                HEARTBEATS.beat(key)
                for item in read_file(file, reading.options, task.piece):
                    yield item
                    HEARTBEATS.beat(key)
            except Unreadable as error:
                yield error
    HEARTBEATS.beat()


class Cutter:
    """Gathers items into batches that cost at most `limit` words, or hold one document."""

    def __init__(
        self, position: str, limit: float, reading: Reading, archived: Stamp | None = None
    ) -> None:
        self._position, self._limit, self._archived = position, limit, archived
        self._supervision = reading.supervision
        self._finished = (
            finished_in(reading.resume, reading.token) if reading.resume else Finished()
        )
        self._count = 0
        self._start()

    def add(self, item: Item) -> Iterable[Batch]:
        """The batch that this item has closed, if any."""
        closed = [self.cut()] if len(self._receipt.entries) >= _ENTRIES_A_BATCH else []
        if isinstance(item, Skipped):
            self._receipt.skipped.append(vars(item))
        elif isinstance(item, Unreadable):
            self._receipt.unread.append(str(item))
        elif isinstance(item, Rejection):
            closed += self._add_rejection(item)
        elif isinstance(item, Document) and _nests_deeper(item.metadata, _DEEPEST):
            reason = f"its fields are nested more than {_DEEPEST} levels deep: flatten them"
            closed += self._add_rejection(rejection_of(item, reason))
        else:
            closed += self._add_document(item)
        yield from closed
        if closed:
            self._started = time.perf_counter()  # the later steps have run meanwhile

    def cut(self) -> Batch:
        is_input = self._values and isinstance(self._values[0], Document)
        records = (Records.of_documents if is_input else Records.of_annotations)(self._values)
        batch = Batch(
            f"{self._position}-{self._count:09}",
            self._receipt,
            records,
            self._entries,
            self._rejections,
            {"read": time.perf_counter() - self._started},
            archived=self._archived,
            is_suspect=self._supervision.has_deaths,
        )
        self._count += 1
        self._start()
        return batch

    def _start(self) -> None:
        self._receipt, self._cost, self._started = Receipt(), 0, time.perf_counter()
        self._values: list[Any] = []
        self._entries: list[bytes] = []
        self._rejections: list[tuple[bytes, Rejection]] = []

    def _make_room(self, cost: int) -> list[Batch]:
        closed = [self.cut()] if self._cost and self._cost + cost > self._limit else []
        self._cost += cost
        return closed

    def _add_rejection(self, rejection: Rejection) -> list[Batch]:
        key = rejection_key(rejection)
        closed = self._make_room(len(rejection.content or "") // 400)
        entry = self._receipt.note(key, rejection.source)
        if key not in self._finished.keys:
            self._rejections.append((entry, rejection))
        self._receipt.rejected.setdefault(rejection.source, rejection.reason)
        if len(self._receipt.examples) < _EXAMPLES:
            self._receipt.examples.append(f"{rejection.where}: {rejection.reason}")
        if rejection.id is None and rejection.content is None:
            self._receipt.broken.append(rejection.source)
        return closed

    def _add_document(self, item: Document | Annotation) -> list[Batch]:
        document = item if isinstance(item, Document) else item.document
        before = item if isinstance(item, Annotation) and self._archived else None
        if before:  # An earlier release kept the secrets of URLs.
            document.source = name_of(document.source)
        key, words = document_key(document, before), len(document.text.split())
        keys, shown_format = self._finished
        if (
            shown_format
            and key not in keys
            and (shown := shown_key(document, shown_format)) in keys
        ):
            key = shown
        is_finished = bool(keys) and key in keys
        closed = [] if is_finished else self._make_room(_cost(document, words))
        entry = self._receipt.note(key, document.source)
        self._receipt.ids.append(document.id)
        self._receipt.words += words
        if is_finished:
            HEARTBEATS.beat(words_done=words)
        elif key in self._supervision.crashing:
            self._rejections.append((entry, rejection_of(document, _CRASHES)))
        else:
            self._values.append(item)
            self._entries.append(entry)
        return closed


def _cost(document: Document, words: int) -> int:
    """Text without spaces, or huge other fields, must not make a shard too large for memory."""
    fields = len(to_json(document.metadata)) if document.metadata else 0
    return max(words, len(document.text) // 12, fields // 400) + _WORDS_A_DOCUMENT


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list | tuple):
        return False
    members = value.values() if isinstance(value, dict) else value
    return levels < 0 or any(_nests_deeper(each, levels - 1) for each in members)
