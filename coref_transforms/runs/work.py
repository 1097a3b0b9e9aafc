"""The steps that a batch goes through. A document that fails in one is rejected alone."""

from __future__ import annotations

import dataclasses
import json
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from coref_transforms import resolution
from coref_transforms.archive import encode_part
from coref_transforms.archive.columns import encode_text
from coref_transforms.archive.writing import json_line
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.resolution.steps import Decoded, begin_analysis, find_chains, name_and_rewrite
from coref_transforms.runs.batches import Batch, Records, rejection_of
from coref_transforms.runs.folder import REPORT, WORK, OutputFolder
from coref_transforms.runs.heartbeat import HEARTBEATS
from coref_transforms.runs.job import Job, can_reuse, new_token, stamp_of
from coref_transforms.runs.keys import KEY_BYTES, digest
from coref_transforms.runs.parts import REJECTED, Part, Row, Stored, pack
from coref_transforms.runs.summary import Summary, summarise
from schemas.analysis import Analysis
from schemas.annotation import Annotation
from schemas.clustering import Mentions
from schemas.document import Document


@dataclass
class _Item:
    entry: bytes
    document: Document
    before: Annotation | None = None
    analysis: Analysis | None = None
    finish_analysis: Callable[[], Analysis] | None = None
    mentions: Mentions | None = None
    decoded: Decoded | None = None
    annotation: Annotation | None = None
    summary: Summary = field(default_factory=Summary)
    record: bytes = b""


class _Steps:
    """The items of a batch that no step has failed on yet."""

    def __init__(self, batch: Batch, items: list[_Item]) -> None:
        self.items, self.rejections, self.seconds = items, [*batch.rejections], {**batch.seconds}

    def each(self, step: str, work: Callable[[_Item], object]) -> None:
        items, self.items = self.items, []
        with self.timed(step):
            for item in items:
                HEARTBEATS.beat(item.entry[:KEY_BYTES])
                try:
                    work(item)
                    self.items.append(item)
                except Exception as error:
                    rejection = rejection_of(item.document, failure_reason(step, error))
                    self.rejections.append((item.entry, rejection))
            HEARTBEATS.beat()

    @contextmanager
    def timed(self, step: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[step] = self.seconds.get(step, 0.0) + time.perf_counter() - start


def failure_reason(step: str, error: Exception) -> str:
    if isinstance(error, MemoryError):
        return f"the step {step!r} ran out of memory: divide the document, or use fewer workers"
    return f"the step {step!r} failed ({type(error).__name__}: {error}): please report this"


def onnxruntime_version() -> str:
    """Of the one that this process has loaded, which may be any of several packages."""
    return getattr(sys.modules.get("onnxruntime"), "__version__", "")


def resolve(batch: Batch, model: Model, settings: Settings) -> Batch:
    """From documents, or an archive's records, to annotations."""
    reuse = batch.archived and can_reuse(batch.archived, stamp_of(model, settings))
    items = [
        _Item(entry, old.document, old, old.analysis if reuse else None)
        if isinstance(old, Annotation)
        else _Item(entry, old)
        for entry, old in zip(batch.entries, batch.records.values, strict=True)
    ]

    def begin(item: _Item) -> None:
        words = len(item.document.text.split())

        def advance(share: float) -> None:
            HEARTBEATS.beat(item.entry[:KEY_BYTES], share * words)

        if item.analysis:
            advance(1)
        else:
            item.finish_analysis = begin_analysis(item.document, model, settings, advance)

    def finish(item: _Item) -> None:
        if item.finish_analysis:
            item.analysis, item.finish_analysis = item.finish_analysis(), None

    def detect(item: _Item) -> None:
        assert item.analysis
        item.mentions = resolution.find_mentions(item.document, item.analysis, model, settings)

    def decode(item: _Item) -> None:
        assert item.analysis and item.mentions
        found = item.document, item.analysis, item.mentions
        item.decoded = find_chains(*found, model, settings)

    def rewrite(item: _Item) -> None:
        assert item.decoded
        item.annotation = name_and_rewrite(item.document, item.decoded, model, settings)
        item.decoded = None

    # A model that cannot load must fail the job, not each document.
    model.check_features(settings.scheme)
    if items and not reuse:
        _ = model.analyser
    steps = _Steps(batch, items)
    steps.each("analyse", begin)
    steps.each("analyse", finish)
    steps.each("detect", detect)
    steps.each("decode", decode)
    steps.each("rewrite", rewrite)
    before = [item.before for item in steps.items if item.before]
    return dataclasses.replace(
        batch,
        records=Records.of_annotations(
            [item.annotation for item in steps.items if item.annotation]
        ),
        entries=[item.entry for item in steps.items],
        rejections=steps.rejections,
        seconds=steps.seconds,
        before=Records.of_annotations(before) if before else None,
        onnxruntime=batch.archived.onnxruntime
        if batch.archived and reuse
        else onnxruntime_version(),
    )


def write(batch: Batch, job: Job) -> tuple[str, list[Part]]:
    """Store the batch's parts, and then its receipt. Return the receipt's name, and the parts."""
    earlier = batch.before.values if batch.before else [None] * len(batch.entries)
    rows = zip(batch.entries, batch.records.values, earlier, strict=True)
    steps = _Steps(batch, [_Item(a, new.document, old, annotation=new) for a, new, old in rows])
    files = [_records_part(steps, batch, job), _rejections_part(steps, batch, job)]
    folder = OutputFolder(job.output)
    folder.require_token(job.token)
    if steps.items:
        folder.remove(REPORT)
    for stored in filter(None, files):
        folder.store(stored)
    examples = [f"{each.where}: {each.reason}" for _, each in steps.rejections[:3]]
    receipt = vars(batch.receipt) | {"examples": batch.receipt.examples or examples}
    receipt["rejected"] = {e.source: e.reason for _, e in steps.rejections} | batch.receipt.rejected
    # The driver reads its progress from these names. A retried batch gets a new one.
    name = f"{WORK}/{job.token}.{batch.position}.{new_token()[:12]}.{batch.receipt.words}.receipt"
    folder.write(name, json.dumps(receipt).encode())
    return name, [stored.part for stored in files if stored]


def _records_part(steps: _Steps, batch: Batch, job: Job) -> Stored | None:
    stamp = dataclasses.replace(job.stamp, onnxruntime=batch.onnxruntime)

    def count(item: _Item) -> None:
        assert item.annotation
        item.summary = summarise(item.annotation, job.scoring, item.before)

    def encode(*items: _Item) -> bytes:
        return encode_part(
            [each.annotation for each in items if each.annotation], job.format, stamp
        )

    def encode_alone(item: _Item) -> None:
        item.record = encode(item)

    steps.each("count", count)
    if job.format != "parquet":
        steps.each("write", encode_alone)
        data = b"".join(item.record for item in steps.items)
    else:
        if batch.is_suspect:  # singly first, so that another death names its document
            steps.each("write", encode)
        try:
            with steps.timed("write"):
                data = encode(*steps.items) if steps.items else b""
        except Exception:
            steps.each("write", encode)
            data = encode(*steps.items)
    if not steps.items:
        return None
    rows = [Row(item.entry, item.summary, len(item.record)) for item in steps.items]
    total = sum((row.summary for row in rows), Summary(seconds=steps.seconds))
    return pack(_new_part(rows, job.format, batch, job), data, rows, total)


def _rejections_part(steps: _Steps, batch: Batch, job: Job) -> Stored | None:
    lines = [encode_text(json_line(vars(rejection))) for _, rejection in steps.rejections]
    one = Summary(Counter({"documents/rejected": 1}))
    rows = [Row(a, one, len(line)) for (a, _), line in zip(steps.rejections, lines, strict=True)]
    return pack(_new_part(rows, REJECTED, batch, job), b"".join(lines), rows) if rows else None


def _new_part(rows: list[Row], format: str, batch: Batch, job: Job) -> Part:
    """A batch that a runner repeats gets the same name, and so replaces its own part."""
    name = digest([batch.position, format, b"".join(row.entry for row in rows).hex()], 16).hex()
    return Part(name, format, job.run.id, job.model, batch.onnxruntime)
