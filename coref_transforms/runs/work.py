"""The steps that a shard goes through. A document that fails in one is rejected alone."""

from __future__ import annotations

import dataclasses
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from coref_transforms import resolution
from coref_transforms.archive import Stamp, encode_part, read_part, read_stamp
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.runs.folder import OutputFolder, rejection_lines
from coref_transforms.runs.heartbeat import HEART
from coref_transforms.runs.planning import Shard, read_staged, rejection_of
from coref_transforms.runs.summary import Scoring, Summary, summarise
from schemas.analysis import Analysis
from schemas.annotation import Annotation
from schemas.clustering import Mentions
from schemas.document import Document, Rejection

_SHAPE_THE_ANALYSIS = ("scheme", "given_syntax", "gold_mentions", "from_text")


@dataclass(frozen=True)
class Job:
    """What every worker is told. The weights travel apart from it."""

    output: str
    format: str | None  # None writes no records
    settings: Settings
    scoring: Scoring
    stamp: Stamp
    gpu: bool = False
    run: str = field(default_factory=lambda: uuid.uuid4().hex)

    def can_reuse(self, stamp: Stamp) -> bool:
        """Whether an archive's analysis is the one that this job would make."""
        same = all(stamp.settings.get(n) == self.stamp.settings[n] for n in _SHAPE_THE_ANALYSIS)
        return same and stamp.encoder_checksum == self.stamp.encoder_checksum


@dataclass
class Item:
    number: int
    document: Document
    before: Annotation | None = None
    analysis: Analysis | None = None
    mentions: Mentions | None = None
    annotation: Annotation | None = None
    summary: Summary = field(default_factory=Summary)


@dataclass
class Batch:
    """A shard on its way."""

    shard: Shard
    items: list[Item] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)

    def reject(self, item: Item, reason: str) -> None:
        self.rejections.append(rejection_of(item.document, reason))

    def each(self, step: str, work: Callable[[Item], object]) -> Batch:
        """A new batch, since a runner may hand the old one out again."""
        done = Batch(self.shard, [], list(self.rejections), self.summary + Summary())
        with done.timed(step):
            for item in map(dataclasses.replace, self.items):
                HEART.beat(self.shard.name, item.number)
                try:
                    work(item)
                    done.items.append(item)
                except Exception as error:
                    done.reject(item, failure_reason(step, error))
            HEART.beat(self.shard.name, -1)
        return done

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.summary.add_time(step, time.perf_counter() - start)


def failure_reason(step: str, error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"the step {step!r} ran out of memory: divide the document, or use fewer workers"
    return f"the step {step!r} failed ({type(error).__name__}: {error}): please report this"


def read(shard: Shard, job: Job) -> Batch:
    HEART.beat(shard.name, -1)
    batch = Batch(shard)
    with batch.timed("read"):
        if shard.part is None:
            documents = read_staged(OutputFolder(job.output), shard)
            items = [Item(number, document) for number, document in enumerate(documents)]
        else:
            reuse = job.can_reuse(read_stamp(shard.part))
            items = [
                Item(number, old.document, old, old.analysis if reuse else None)
                for number, old in enumerate(read_part(shard.part))
            ]
        for item in items:
            if item.number in shard.deadly:
                reason = (
                    "its worker died each time, perhaps for want of memory: divide the document"
                )
                batch.reject(item, reason)
            else:
                batch.items.append(item)
    return batch


def analyse(batch: Batch, job: Job, model: Model) -> Batch:
    def work(item: Item) -> None:
        words = len(item.document.text.split())

        def advance(share: float) -> None:
            HEART.beat(batch.shard.name, item.number, share * words)

        if item.analysis:
            advance(1)
        else:
            item.analysis = resolution.analyse(item.document, model, job.settings, advance)

    if any(item.analysis is None for item in batch.items):
        model.analyser  # noqa: B018 - a model that cannot load must fail the run, not each document
    return batch.each("analyse", work)


def detect(batch: Batch, job: Job, model: Model) -> Batch:
    def work(item: Item) -> None:
        assert item.analysis
        item.mentions = resolution.find_mentions(item.document, item.analysis, model, job.settings)

    return batch.each("detect", work)


def decode(batch: Batch, job: Job, model: Model) -> Batch:
    def work(item: Item) -> None:
        assert item.analysis and item.mentions
        found = item.document, item.analysis, item.mentions
        item.annotation = resolution.build_annotation(*found, model, job.settings)

    model.check_features(job.settings.scheme)
    return batch.each("decode", work)


def write(batch: Batch, job: Job) -> Summary:
    def count(item: Item) -> None:
        assert item.annotation
        item.summary = summarise(item.annotation, job.scoring, item.before)

    def encode(*items: Item) -> bytes:
        annotations = [item.annotation for item in items if item.annotation]
        return encode_part(annotations, job.format, job.stamp) if job.format and items else b""

    batch = batch.each("count", count)
    if batch.shard.is_suspect:  # singly first, so that another death names its document
        batch = batch.each("write", encode)
    try:
        with batch.timed("write"):
            records = encode(*batch.items)
    except Exception:
        batch = batch.each("write", encode)
        records = encode(*batch.items)
    name = batch.shard.name
    files = {
        f"documents/part-{name}.{job.format}": records,
        f"rejected/part-{name}.jsonl": rejection_lines(batch.rejections),
    }
    total = sum((item.summary for item in batch.items), batch.summary)
    total.counts["documents/rejected"] = len(batch.rejections)
    files = {path: data for path, data in files.items() if data}
    OutputFolder(job.output).finish(job.run, name, files, total)
    return total
