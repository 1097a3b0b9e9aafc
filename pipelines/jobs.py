"""What annotate and rescore share: doing whatever a folder still lacks."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Sequence
from typing import Any

from coref_transforms.api import Resolver
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.runs.claiming import unchanged_report
from coref_transforms.runs.finishing import report_of
from coref_transforms.runs.folder import WORK, OutputFolder
from coref_transforms.runs.job import Job, stamp_of
from coref_transforms.runs.reading import Supervision
from coref_transforms.runs.report import run_section, write_report
from coref_transforms.runs.summary import Scoring
from coref_transforms.runs.tasks import Task
from pipelines.runners import Execution
from schemas.errors import CorefbeamError

Source = Callable[[Supervision], Any]
"""Makes the transform that reads. It is called only once Beam is needed, which is slow to load."""


def make_job(
    output: str, format: str, model: Model, settings: Settings, scoring: Scoring, **flags: Any
) -> Job:
    return Job(OutputFolder(output).url, format, stamp_of(model, settings), scoring, **flags)


def run_job(
    job: Job,
    resolver: Resolver,
    source: Source,
    tasks: Sequence[Task],
    inputs_version: str | None,
    execution: Execution,
) -> dict[str, Any]:
    """Return the report. The caller holds the folder's lock."""
    folder = OutputFolder(job.output)
    planning = time.time() - job.run.started
    run = dataclasses.replace(job.run, planning_seconds=planning, inputs=inputs_version)
    if report := unchanged_report(dataclasses.replace(job, run=run)):
        report["run"] = run_section(run, report["run"]["shards"])
        write_report(folder, report)
        return report
    run = dataclasses.replace(run, local_workers=execution.local_workers(tasks))

    def build(pipeline: Any, supervision: Supervision) -> None:
        from coref_transforms.beam import ResolveCoreference, WriteAnnotations

        flags = {"append": job.append, "overwrite": job.overwrite, "verify": job.verify}
        write = WriteAnnotations(job.output, job.format, run=run, **flags, **vars(job.scoring))
        _ = pipeline | source(supervision) | ResolveCoreference(resolver) | write

    def words_done() -> int:
        receipts = (name for name in folder.sizes(WORK) if name.endswith(".receipt"))
        return sum(int(name.split(".")[-2]) for name in receipts)

    was_cut_short = any(name.endswith(".token") for name in folder.sizes(WORK))
    execution.run(build, tasks, was_cut_short, words_done)
    if not (report := report_of(job)):
        raise CorefbeamError("the runner ended without finishing the job. Repeat the command")
    return report
