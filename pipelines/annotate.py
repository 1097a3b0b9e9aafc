"""Annotating documents, and evaluating on those that have gold chains."""

from __future__ import annotations

import json
import uuid
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain

from coref_transforms.formats import ReadOptions, Skipped, read_inputs
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.runs.folder import OutputFolder, real_name
from coref_transforms.runs.planning import SHARD_WORDS, Plan, plan_documents
from coref_transforms.runs.summary import Scoring
from coref_transforms.runs.work import Job
from coref_transforms.training.corpora import require_gold
from pipelines.console import Progress
from pipelines.jobs import Outcome, Planner, make_job, run_job
from pipelines.launching import temporary_folder
from pipelines.runners import Execution
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError, UsageError

Items = Iterable[Document | Rejection | Skipped]


def annotate(
    inputs: Sequence[str],
    job: Job,
    model: Model,
    options: ReadOptions,
    execution: Execution,
    shard_words: int = SHARD_WORDS,
    overwrite: bool = False,
) -> Outcome:
    _keep_apart(inputs, job.output)
    items = _some(read_inputs(inputs, options), inputs)
    return run_job(job, model, _planner(items, shard_words), execution, overwrite)


def evaluate(
    inputs: Sequence[str],
    model: Model,
    settings: Settings,
    scoring: Scoring,
    options: ReadOptions,
    execution: Execution,
    shard_words: int = SHARD_WORDS,
) -> Outcome:
    """The same pipeline, writing no records. A score of part of a corpus would mislead, so a
    document that cannot be read is an error."""
    items = require_gold(_some(read_inputs(inputs, options), inputs))
    with _scratch_folder(execution) as scratch:
        job = make_job(scratch, None, model, settings, scoring)
        outcome = run_job(job, model, _planner(items, shard_words), execution, False)
        folder = OutputFolder(scratch)
        for name in folder.sizes("rejected"):
            first = Rejection(**json.loads((folder.read(name) or b"").splitlines()[0]))
            raise CorefbeamError(f"{first.where}: {first.reason}. So there is no score")
    return outcome


def _keep_apart(inputs: Sequence[str], output: str) -> None:
    """A repeated run would take its own parts for input, and replace the true records."""
    root = real_name(output)
    for place in inputs:
        name = real_name(place)
        if name in (root, f"{root}*/") or name.startswith(
            (f"{root}documents/", f"{root}rejected/")
        ):
            raise UsageError(
                f"{place} is an input, but the output would be written into it. Give -o a folder "
                "of its own"
            )


def _planner(items: Items, shard_words: int) -> Planner:
    def plan(folder: OutputFolder, finished: Container[str]) -> Plan:
        with Progress("Reading") as progress:
            return plan_documents(items, folder, finished, shard_words, progress.add)

    return plan


def _some(items: Iterator[Document | Rejection | Skipped], inputs: Sequence[str]) -> Items:
    """A folder with nothing to read is more likely a mistake than a wish to empty the output."""
    skipped: list[Skipped] = []
    for item in items:
        if not isinstance(item, Skipped):
            return chain(skipped, [item], items)
        skipped.append(item)
    if skipped:
        raise CorefbeamError(
            f"{', '.join(inputs)} holds no documents, only files such as {skipped[0].source} "
            f"({skipped[0].reason}). Name the files themselves, or give --input-format"
        )
    return []


@contextmanager
def _scratch_folder(execution: Execution) -> Iterator[str]:
    """Remote workers need one that they can reach, which Beam's --temp_location names."""
    options = execution.beam_options
    place = options and options.get_all_options().get("temp_location")
    if not place:
        with temporary_folder() as scratch:
            yield scratch
        return
    folder = OutputFolder(f"{place.rstrip('/')}/corefbeam-{uuid.uuid4().hex}")
    try:
        yield folder.url
    finally:
        with suppress(FileNotFoundError):
            folder.filesystem.rm(folder.root, recursive=True)
