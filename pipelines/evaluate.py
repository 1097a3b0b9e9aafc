"""Scoring the model on gold chains: ReadDocuments | ResolveCoreference | ScoreCoreference."""

from __future__ import annotations

import json
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from coref_transforms.api import Resolver
from coref_transforms.formats import ReadOptions
from coref_transforms.runs.reading import Supervision
from coref_transforms.runs.summary import Scoring, Summary
from coref_transforms.runs.tasks import SHARD_WORDS, plan_tasks
from coref_transforms.storage import Folder
from pipelines.annotate import list_inputs, pipes_saved
from pipelines.launching import temporary_folder
from pipelines.runners import Execution
from schemas.errors import CorefbeamError

_TOTAL = "total.json"


def evaluate(
    inputs: Sequence[str],
    resolver: Resolver,
    scoring: Scoring,
    options: ReadOptions,
    execution: Execution,
    shard_words: int = SHARD_WORDS,
) -> Summary:
    listed = list_inputs(inputs)
    with _scratch_folder(execution) as folder, pipes_saved(listed, folder) as files:

        def build(pipeline: Any, supervision: Supervision) -> None:
            import apache_beam as beam

            from coref_transforms.beam import ReadDocuments, ResolveCoreference, ScoreCoreference

            own: dict[str, Any] = {"shard_words": shard_words, "supervision": supervision}
            _ = (
                pipeline
                | ReadDocuments(files, **own, **vars(options))
                | ResolveCoreference(resolver)
                | ScoreCoreference(**vars(scoring), strict=True, as_summary=True)
                | "Store" >> beam.Map(_store, folder.url)
            )

        execution.run(build, plan_tasks(files, options, shard_words))
        stored = folder.read(_TOTAL)
    if stored is None:
        raise CorefbeamError(
            "the runner ended without a score. Give a --temp_location that all workers share"
        )
    return Summary.from_json(json.loads(stored))


def _store(total: Summary, folder: str) -> None:
    Folder(folder).write(_TOTAL, json.dumps(total.to_json()).encode())


@contextmanager
def _scratch_folder(execution: Execution) -> Iterator[Folder]:
    """Remote workers need one that they can reach, which Beam's --temp_location names."""
    if not (place := execution.option("temp_location")):
        with temporary_folder() as scratch:
            yield Folder(scratch)
        return
    folder = Folder(f"{place.rstrip('/')}/corefbeam-{uuid.uuid4().hex}")
    try:
        yield folder
    finally:
        with suppress(FileNotFoundError):
            folder.filesystem.rm(folder.root, recursive=True)
