"""Choosing where a run's shards are processed: here or on a cluster, and by how many workers."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from coref_transforms.runs.planning import Shard
from coref_transforms.runs.summary import Summary
from coref_transforms.runs.work import Job
from pipelines.console import Progress
from pipelines.supervision import run_locally
from schemas.weights import Weights

_LOCAL_RUNNERS = ("", "direct", "directrunner", "fnapi", "fnapirunner")
_WORDS_A_WORKER = 15_000  # fewer do not repay the start of a process


@dataclass(frozen=True)
class Execution:
    """How a run is carried out. None of it changes a result."""

    workers: int | None = None
    beam_options: Any = None  # PipelineOptions, where the user gave any


def run_shards(
    shards: list[Shard], job: Job, weights: Weights, execution: Execution, isolate: bool
) -> tuple[Summary, int]:
    """The shards' total, and how many local workers there were.

    With `isolate`, even a lone worker gets its own process, so that its death is seen.
    """
    workers, words = execution.workers, sum(shard.words for shard in shards)
    with Progress("Resolving", words) as progress:
        if options := execution.beam_options:
            given = options.get_all_options(drop_default=True)
            if (given.get("runner") or "").lower() not in _LOCAL_RUNNERS:
                from pipelines.clusters import run_remotely

                return run_remotely(shards, job, weights, options, progress), 0
            workers = workers or given.get("direct_num_workers")
        workers = min(len(shards), max(1, workers or min(_cores(), words // _WORDS_A_WORKER)))
        processes = workers if workers > 1 or isolate else 0
        return run_locally(shards, job, weights, processes, progress), workers


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
