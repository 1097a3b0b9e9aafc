"""Annotating documents, and evaluating on those that have gold chains."""

from __future__ import annotations

import tempfile
import uuid
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from coref_transforms.formats import ReadOptions, Skipped, read_inputs
from coref_transforms.models import Model
from coref_transforms.resolution import Settings
from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.planning import SHARD_WORDS, Plan, plan_documents
from coref_transforms.runs.summary import Scoring
from coref_transforms.runs.work import Job
from coref_transforms.training.corpora import require_gold
from pipelines.console import Progress
from pipelines.jobs import Outcome, Planner, make_job, run_job
from pipelines.runners import Execution, parse_beam_options
from schemas.document import Document, Rejection
from schemas.errors import CorefbeamError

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
            first = (folder.read(name) or b"").decode().partition(', "content"')[0]
            raise CorefbeamError(f"a document failed, so there is no score: {first}")
    return outcome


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
    flags = execution.beam_options
    place = flags and parse_beam_options(flags).get_all_options().get("temp_location")
    if not place:
        with tempfile.TemporaryDirectory(prefix="corefbeam-") as scratch:
            yield scratch
        return
    folder = OutputFolder(f"{place.rstrip('/')}/corefbeam-{uuid.uuid4().hex}")
    try:
        yield folder.url
    finally:
        folder.filesystem.rm(folder.root, recursive=True)
