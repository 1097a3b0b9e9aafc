"""Choosing where a pipeline runs: here or on a cluster, and with how many workers."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from coref_transforms.runs.tasks import Task
from pipelines.console import Progress
from pipelines.launching import Build
from pipelines.supervision import run_locally

LOCAL_RUNNERS = ("", "direct", "directrunner", "fnapi", "fnapirunner")


@dataclass(frozen=True)
class Execution:
    """How a run is carried out. None of it changes a result."""

    workers: int | None = None
    beam_options: Any = None  # PipelineOptions, where the user gave any
    label: str = "Resolving"
    words_a_worker: int = 15_000  # fewer do not repay the start of a process

    def option(self, name: str) -> Any:
        return self.beam_options and self.beam_options.get_all_options(drop_default=True).get(name)

    def local_workers(self, tasks: Sequence[Task]) -> int:
        """0 on a cluster."""
        if (self.option("runner") or "").lower() not in LOCAL_RUNNERS:
            return 0
        worthwhile = min(_cores(), sum(task.words for task in tasks) // self.words_a_worker)
        workers = max(1, self.workers or self.option("direct_num_workers") or worthwhile)
        return workers if any(task.is_large for task in tasks) else min(workers, len(tasks))

    def run(
        self,
        build: Build,
        tasks: Sequence[Task],
        isolate: bool = False,
        words_done: Callable[[], int] = lambda: 0,
    ) -> None:
        """With `isolate`, even a lone worker gets its own process, so that its death is seen."""
        workers = self.local_workers(tasks)
        is_sized = all(getattr(file, "size", 0) is not None for t in tasks for file in t.files)
        with Progress(self.label, sum(task.words for task in tasks) * is_sized or None) as progress:
            if workers:
                processes = workers if workers > 1 or isolate else 0
                run_locally(build, self.beam_options, processes, progress)
            else:
                from pipelines.remote_runs import run_remotely

                run_remotely(
                    build, self.beam_options, self.workers, lambda: progress.reach(words_done())
                )


def execution_from(arguments: Namespace) -> Execution:
    if not arguments.beam_options:
        return Execution(arguments.workers)
    from pipelines.remote_runs import parse_beam_options

    own_flags = [f"--{name.replace('_', '-')}" for name in vars(arguments)]
    return Execution(arguments.workers, parse_beam_options(arguments.beam_options, own_flags))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
