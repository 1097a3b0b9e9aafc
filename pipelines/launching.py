"""Putting the pipeline together and running it once, on any runner."""

from __future__ import annotations

import json
import re
import tempfile
import threading
from collections.abc import Callable
from typing import Any

from coref_transforms.runs.folder import WORK, OutputFolder
from coref_transforms.runs.planning import Shard
from coref_transforms.runs.summary import Summary
from coref_transforms.runs.work import Job
from pipelines.startup import import_beam
from schemas.errors import CorefbeamError, UsageError
from schemas.weights import Weights


def temporary_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="corefbeam-", ignore_cleanup_errors=True)
    except OSError as error:
        raise CorefbeamError(
            f"cannot make a temporary folder: {error}. Free some space, or set TMPDIR"
        ) from error


def launch(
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
    stored = OutputFolder(job.output).read(_total_name(job))
    if stored is None:
        raise CorefbeamError("the runner ended without finishing the job. Repeat the command")
    return Summary.from_json(json.loads(stored))


def _total_name(job: Job) -> str:
    return f"{WORK}/{job.run}.json"


def _store_total(total: Summary, job: Job) -> None:
    OutputFolder(job.output).write(_total_name(job), json.dumps(total.to_json()).encode())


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
