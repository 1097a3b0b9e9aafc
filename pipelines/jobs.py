"""What annotate, evaluate and rescore share: doing whatever a folder still lacks, and reporting."""

from __future__ import annotations

import dataclasses
import json
import time
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import Any

from coref_transforms.archive import Stamp
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.runs.folder import REPORT, OutputFolder
from coref_transforms.runs.planning import Plan
from coref_transforms.runs.report import build_report
from coref_transforms.runs.summary import Scoring, Summary
from coref_transforms.runs.work import Job
from coref_transforms.storage import locked
from pipelines.runners import Execution, run_shards
from schemas.errors import CorefbeamError

Planner = Callable[[OutputFolder, Container[str]], Plan]
"""Plans a run, given its folder and the names of the shards that are finished there."""


@dataclass
class Outcome:
    folder: str
    plan: Plan
    total: Summary
    report: dict[str, Any]


def make_job(
    output: str, format: str | None, model: Model, settings: Settings, scoring: Scoring
) -> Job:
    settings = dataclasses.replace(settings, scheme=model.choose_scheme(settings.scheme))
    described = {
        "name": model.weights.model_place or "bundled",
        "checksum": model.checksum,
        "feature_set": model.weights.feature_set,
    }
    stamp = Stamp(model.weights.encoder_checksum, described, dataclasses.asdict(settings))
    return Job(OutputFolder(output).url, format, settings, scoring, stamp, model.gpu)


def run_job(
    job: Job, model: Model, planner: Planner, execution: Execution, overwrite: bool
) -> Outcome:
    started = time.monotonic()
    folder = OutputFolder(job.output)
    identity = {
        "model": model.checksum[:16],
        "format": job.format,
        "settings": job.stamp.settings,
        "scoring": vars(job.scoring),
    }
    folder.refuse_if_foreign()  # before the lock, whose file would mark the folder as our output
    with locked(folder, ".corefbeam/lock"):
        was_cut_short = folder.claim(job.run, identity, overwrite)
        finished, total = folder.finished()
        plan = planner(folder, finished)
        planning = time.monotonic() - started
        planned = {shard.name for shard in plan.shards}
        if finished and not (planned or overwrite):
            raise CorefbeamError(
                "the input holds no readable document, so this run would only delete the records "
                f"in {folder.url}. Check the input, or give --overwrite"
            )
        if not finished <= planned:
            finished, total = folder.finished(planned)
        missing, workers = [shard for shard in plan.shards if shard.name not in finished], 0
        if missing:
            model.check_features(job.settings.scheme)
        folder.remove(REPORT)
        folder.keep_only({*plan.unreadable, *finished})
        new = Summary()
        if missing:
            new, workers = run_shards(missing, job, model.weights, execution, was_cut_short)
        total += new
        if lost := planned - folder.finished_names():
            raise CorefbeamError(f"the runner left {len(lost)} shards undone. Repeat the command")
        folder.clear_work()
        if folder.is_local and job.format:
            folder.filesystem.makedirs(folder.path("documents"), exist_ok=True)
        report = build_report(job, plan, total)
        report["run"] = {
            "seconds": round(time.monotonic() - started, 3),
            "planning_seconds": round(planning, 3),
            "local_workers": workers,
            "shards": len(plan.shards),
            "shards_processed": len(missing),
            "words_processed": new.counts["text/words"],
        }
        folder.write(REPORT, (json.dumps(report, indent=1) + "\n").encode())
    return Outcome(folder.url, plan, total, report)
