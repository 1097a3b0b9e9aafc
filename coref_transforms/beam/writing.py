"""The sink: an output folder, in which each batch's part is final as soon as it is stored.

Rejections and counts travel as data, with one output a step: some runners merge tagged outputs.
"""

from __future__ import annotations

import dataclasses
import logging
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows

from coref_transforms.archive import Stamp
from coref_transforms.beam.elements import count
from coref_transforms.beam.internals import BatchTransform, upstream
from coref_transforms.beam.reading import ReadArchive, ReadTasks
from coref_transforms.beam.resolving import ResolveCoreference
from coref_transforms.runs import work
from coref_transforms.runs.batches import Batch
from coref_transforms.runs.claiming import claim
from coref_transforms.runs.finishing import finish
from coref_transforms.runs.folder import OutputFolder, keep_apart, real_name
from coref_transforms.runs.job import Job, Run, new_token
from coref_transforms.runs.parts import REJECTED
from coref_transforms.runs.reading import Cutter, Reading, Share
from coref_transforms.runs.report import folder_warnings
from coref_transforms.runs.summary import Scoring
from coref_transforms.runs.tasks import SHARD_WORDS
from coref_transforms.storage import Location
from schemas.annotation import Annotation
from schemas.choices import OUTPUT_FORMATS
from schemas.document import Rejection
from schemas.errors import CorefbeamError, UsageError

_LOG = logging.getLogger(__name__)


class WriteAnnotations(BatchTransform):
    """From Annotations and Rejections to an output folder. It gives one element: the report.

    The options mean what the command line's flags do. The folder is claimed when the transform is
    applied. `run` is for the command line, which holds the folder's lock itself.
    """

    def __init__(
        self,
        folder: Location,
        format: str = "parquet",
        *,
        append: bool = False,
        overwrite: bool = False,
        verify: bool = False,
        run: Run | None = None,
        **scoring: Any,
    ) -> None:
        super().__init__()
        if format not in OUTPUT_FORMATS:
            raise UsageError(
                f"unknown output format {format!r}: choose {', '.join(OUTPUT_FORMATS)}"
            )
        output = OutputFolder(folder).url
        self._job = Job(output, format, Stamp(), Scoring(**scoring), append, overwrite, verify)
        self._run = run

    def expand(self, results: beam.PCollection) -> beam.PCollection:
        job, is_batched = self._job_for(results), results.element_type is Batch
        with nullcontext() if self._run else OutputFolder(job.output).locked():
            claim(job)
        if not is_batched:
            results = (
                results
                | "OneWindow" >> beam.WindowInto(GlobalWindows())
                | "Gather" >> beam.ParDo(_GatherFn())
            )
        collecting = beam.CombineGlobally(beam.combiners.ToListCombineFn())
        return (
            results
            | "Write" >> beam.Map(_write, job).with_output_types(str)
            # Batches are never lacking, and a default would make Dask do all the work twice.
            | "Collect" >> (collecting.without_defaults() if is_batched else collecting)
            | "Finish" >> beam.Map(_finish, job, not self._run).with_output_types(dict)
        )

    def _job_for(self, results: beam.PCollection) -> Job:
        if not results.is_bounded:
            raise UsageError("WriteAnnotations finishes a folder, so it cannot take a stream")
        stamps = [each.stamp for each in upstream(results, ResolveCoreference)]
        if any(stamp != stamps[0] for stamp in stamps):
            raise UsageError(
                "a folder holds the results of one model and one set of options: give each "
                "ResolveCoreference a WriteAnnotations of its own"
            )
        if results.element_type is Share:
            raise UsageError("WriteAnnotations takes annotations: put ResolveCoreference before it")
        token, archive = new_token(), None
        for source in upstream(results, ReadTasks):
            files = [file.source for task in source.tasks for file in task.files]
            keep_apart(files, self._job.output)
            archive = source.archive if isinstance(source, ReadArchive) else None
            if source.reading.resume:
                self._check_resume(source.reading.resume, results)
                token = source.reading.token
        stamp, run = stamps[0] if stamps else Stamp(), self._run or Run()
        return dataclasses.replace(self._job, stamp=stamp, archive=archive, run=run, token=token)

    def _check_resume(self, resume: str, results: beam.PCollection) -> None:
        """Otherwise the documents that were passed over would seem to have left the input."""
        if results.element_type is not Batch or real_name(resume) != real_name(self._job.output):
            raise UsageError(
                "`resume` needs ReadDocuments, ResolveCoreference and a WriteAnnotations to that "
                "same folder, with no step between them: leave it out"
            )


@beam.typehints.with_output_types(Batch)
class _GatherFn(beam.DoFn):
    """Batches of the single results that a step of the user's gives."""

    def start_bundle(self) -> None:
        self._cutter = Cutter(new_token(), SHARD_WORDS, Reading())

    def process(self, element: Any) -> Iterator[Batch]:
        if not isinstance(element, Annotation | Rejection):
            raise CorefbeamError(
                f"WriteAnnotations was given a {type(element).__name__}: give it the Annotations "
                "and Rejections of ResolveCoreference"
            )
        yield from map(_with_version, self._cutter.add(element))

    def finish_bundle(self) -> Iterator[Any]:
        if (batch := self._cutter.cut()).receipt.entries:
            yield GlobalWindows.windowed_value(_with_version(batch))


def _with_version(batch: Batch) -> Batch:
    return dataclasses.replace(batch, onnxruntime=work.onnxruntime_version())


def _write(batch: Batch, job: Job) -> str:
    receipt, parts = work.write(batch, job)
    for part in parts:
        count("rejections_written" if part.format == REJECTED else "records_written", part.length)
        count("parts_written")
    return receipt


def _finish(receipts: list[str], job: Job, warns: bool) -> dict[str, Any]:
    report = finish(receipts, job)
    for line in folder_warnings(report) if warns else ():
        _LOG.warning("%s: %s", OutputFolder(job.output).name, line)
    return report
