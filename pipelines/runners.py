"""Running the pipeline over a list of shards, here or on a cluster, and watching it."""

from __future__ import annotations

import argparse
import dataclasses
import json
import os
import re
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coref_transforms.runs.folder import WORK, OutputFolder
from coref_transforms.runs.heartbeat import FOLDER_VARIABLE, read_beats
from coref_transforms.runs.planning import Shard
from coref_transforms.runs.summary import Summary
from coref_transforms.runs.work import Job
from pipelines.console import Progress, say
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError, UsageError
from schemas.weights import Weights

_TOTAL = f"{WORK}/total.json"
_LOCAL_RUNNERS = ("", "direct", "directrunner", "fnapi", "fnapirunner")
_WORDS_A_WORKER = 15_000  # fewer do not repay the start of a process
_STRIKES = 3
_POLL_SECONDS = 0.1
_REMOTE_POLL_SECONDS = 2.0


@dataclass(frozen=True)
class Execution:
    """How a run is carried out. None of it changes a result."""

    workers: int | None = None
    beam_options: Sequence[str] = ()
    isolate: bool = False  # even one worker gets its own process, so that its death is seen


class _WorkerDied(Exception):
    def __init__(self, culprits: list[tuple[str, int]], log: str) -> None:
        self.culprits, self.log = culprits, log


def parse_beam_options(flags: Sequence[str]) -> Any:
    """Beam would ignore a mistyped flag."""
    import_beam()
    from apache_beam.options.pipeline_options import PipelineOptions

    if any("dask" in flag.lower() for flag in flags):
        try:
            import apache_beam.runners.dask.dask_runner  # noqa: F401 - it defines Dask's options
        except ImportError as error:
            raise UsageError("Dask is missing: install corefbeam with its `dask` extra") from error
    parser: Any = argparse.ArgumentParser(
        allow_abbrev=False, add_help=False, conflict_handler="resolve"
    )
    parser.add_value_provider_argument = parser.add_argument
    for group in PipelineOptions.__subclasses__():
        group._add_argparse_args(parser)
    _, unknown = parser.parse_known_args(flags)
    if unknown:
        raise UsageError(f"unknown argument {unknown[0]!r}. See `corefbeam COMMAND --help`")
    return PipelineOptions(list(flags))


def run_shards(
    shards: list[Shard], job: Job, weights: Weights, execution: Execution
) -> tuple[Summary, int]:
    """The shards' total, and how many local workers there were."""
    folder, workers = OutputFolder(job.output), execution.workers
    words = sum(shard.words for shard in shards)
    with Progress("Resolving", words) as progress:
        if execution.beam_options:
            options = parse_beam_options(execution.beam_options)
            given = options.get_all_options(drop_default=True)
            if (given.get("runner") or "").lower() not in _LOCAL_RUNNERS:
                return _run_remotely(shards, job, weights, options, progress), 0
            workers = workers or given.get("direct_num_workers")
        workers = min(len(shards), workers or max(1, min(_cores(), words // _WORDS_A_WORKER)))
        processes = workers if workers > 1 or execution.isolate else 0
        strikes: Counter[tuple[str, int]] = Counter()
        total, left = Summary(), shards
        while left:
            try:
                progress.reach(words - sum(shard.words for shard in left))
                total += _run_locally(left, job, weights, processes, progress)
                break
            except _WorkerDied as death:
                waiting = {shard.name for shard in left}
                finished = {name: each for name, each in folder.finished() if name in waiting}
                total = sum(finished.values(), total)
                left = _after_death(death, strikes, left, set(finished))
        return total, workers


def _after_death(
    death: _WorkerDied, strikes: Counter[tuple[str, int]], shards: list[Shard], finished: set[str]
) -> list[Shard]:
    """What is left to do. A document that was in hand at three deaths is given up."""
    strikes.update(death.culprits)
    if any(number < 0 and count >= _STRIKES for (_, number), count in strikes.items()):
        raise CorefbeamError(
            f"workers keep dying outside any document ({death.log or 'killed'}). If memory is "
            "short, lower --workers or --shard-words; then repeat the command"
        )
    say("A worker died. Its unfinished work is started again.")
    deadly = [culprit for culprit, count in strikes.items() if count >= _STRIKES]
    return [
        dataclasses.replace(shard, deadly=frozenset(n for name, n in deadly if name == shard.name))
        for shard in shards
        if shard.name not in finished
    ]


def _run_locally(
    shards: list[Shard], job: Job, weights: Weights, processes: int, progress: Progress
) -> Summary:
    import_beam()
    from pipelines.local_runner import LocalWorkers

    # When a worker dies, Beam's own threads fail one by one. `watch` reports it once.
    threading.excepthook = lambda _: None
    before = progress.done
    groups = _balance(shards, max(1, processes))
    with tempfile.TemporaryDirectory(prefix="corefbeam-", ignore_cleanup_errors=True) as scratch:
        beats, log = Path(scratch, "beats"), Path(scratch, "log")
        beats.mkdir()
        os.environ[FOLDER_VARIABLE] = str(beats)
        workers = LocalWorkers(processes and len(groups), log)

        def watch() -> None:
            found = read_beats(beats)
            if dead := workers.dead():
                culprits = [found[pid][:2] if pid in found else ("", -1) for pid in dead]
                last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise _WorkerDied(culprits, last_line)
            progress.reach(before + sum(beat.words for beat in found.values()))

        try:
            with workers.runner() as (runner, options):
                return _run(groups, job, weights, runner, options, watch, _POLL_SECONDS)
        finally:
            workers.stop()
            del os.environ[FOLDER_VARIABLE]


def _run_remotely(
    shards: list[Shard], job: Job, weights: Weights, options: Any, progress: Progress
) -> Summary:
    from apache_beam.options.pipeline_options import PortableOptions, StandardOptions

    runner: Any = options.view_as(StandardOptions).runner
    if "dask" in runner.lower():
        from apache_beam.runners.dask.dask_runner import DaskOptions, DaskRunner

        runner, dask = DaskRunner(), options.view_as(DaskOptions)
        if not dask.npartitions and not dask.partition_size:
            dask.partition_size = 1  # or up to 128 shards would share one worker
    elif "job_server_timeout" not in options.get_all_options(drop_default=True):
        options.view_as(PortableOptions).job_server_timeout = 30 * 86_400  # it also ends the job
    folder = OutputFolder(job.output)

    def watch() -> None:
        finished = folder.finished_names()
        progress.reach(sum(shard.words for shard in shards if shard.name in finished))

    groups = [[shard] for shard in shards]
    return _run(groups, job, weights, runner, options, watch, _REMOTE_POLL_SECONDS)


def _run(
    groups: list[list[Shard]],
    job: Job,
    weights: Weights,
    runner: Any,
    options: Any,
    watch: Callable[[], None],
    interval: float,
) -> Summary:
    """Beam blocks, so it gets a thread, and this one stays free for progress and Ctrl-C."""
    beam = import_beam()
    from coref_transforms.beam import ProcessShards

    try:
        pipeline = beam.Pipeline(runner, options)
    except ValueError as error:
        raise UsageError(f"Beam refuses its options: {error}") from error
    # One leaf only: Dask's runner drops the others without a word.
    _ = pipeline | beam.Create(groups) | ProcessShards(job, weights) | beam.Map(_store_total, job)
    failures: list[BaseException] = []

    def run() -> None:
        try:
            pipeline.run().wait_until_finish()
        except BaseException as error:
            failures.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while thread.is_alive():
        thread.join(interval)
        watch()
    if failures:
        raise _readable(failures[0])
    stored = OutputFolder(job.output).read(_TOTAL)
    if stored is None:
        raise CorefbeamError("the runner ended without finishing the job. Repeat the command")
    return Summary.from_json(json.loads(stored))


def _store_total(total: Summary, job: Job) -> None:
    OutputFolder(job.output).write(_TOTAL, json.dumps(total.to_json()).encode())


def _readable(error: BaseException) -> CorefbeamError:
    """A worker's error arrives as the text of a traceback."""
    text = re.sub(r" \[while running '.*", "", str(error)).strip()
    ours = re.findall(r"CorefbeamError: (.*)", text)
    if ours or isinstance(error, CorefbeamError):
        return CorefbeamError(ours[-1] if ours else text)
    cause = text.rpartition("\n")[2] or type(error).__name__
    return CorefbeamError(
        f"the pipeline failed: {cause}. Repeat the command: finished work is kept"
    )


def _balance(shards: list[Shard], count: int) -> list[list[Shard]]:
    """The local runner deals work once and never moves it, so each worker gets an equal share."""
    groups: list[list[Shard]] = [[] for _ in range(min(count, len(shards)))]
    loads = [0] * len(groups)
    for shard in sorted(shards, key=lambda shard: -shard.words):
        lightest = loads.index(min(loads))
        groups[lightest].append(shard)
        loads[lightest] += shard.words + 1
    return groups


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
