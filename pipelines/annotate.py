"""Annotating documents: ReadDocuments | ResolveCoreference | WriteAnnotations."""

from __future__ import annotations

import dataclasses
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from coref_transforms.api import Resolver
from coref_transforms.formats import ReadOptions, Skipped
from coref_transforms.formats.inputs import STATE_FOLDER, InputFile, find_inputs
from coref_transforms.runs.finishing import only_skipped
from coref_transforms.runs.folder import OutputFolder, keep_apart
from coref_transforms.runs.job import Job
from coref_transforms.runs.reading import Supervision
from coref_transforms.runs.tasks import SHARD_WORDS, inputs_version, is_pipe, plan_tasks
from coref_transforms.storage import Folder, cause_of, open_input
from pipelines.jobs import run_job
from pipelines.launching import temporary_folder
from pipelines.runners import Execution
from schemas.errors import CorefbeamError

Files = list[InputFile | Skipped]

_PIPES = f"{STATE_FOLDER}/pipes"


def annotate(
    inputs: Sequence[str],
    job: Job,
    resolver: Resolver,
    options: ReadOptions,
    execution: Execution,
    shard_words: int = SHARD_WORDS,
) -> dict[str, Any]:
    folder = OutputFolder(job.output)
    keep_apart(inputs, job.output)
    listed = list_inputs(inputs)
    with folder.locked(), pipes_saved(listed, folder) as files:

        def source(supervision: Supervision) -> Any:
            from coref_transforms.beam import ReadDocuments

            own: dict[str, Any] = {"shard_words": shard_words, "supervision": supervision}
            return ReadDocuments(files, resume=job.output, **own, **vars(options))

        tasks = plan_tasks(files, options, shard_words)
        return run_job(job, resolver, source, tasks, inputs_version(files, options), execution)


def list_inputs(inputs: Sequence[str]) -> Files:
    """A folder with nothing to read is more likely a mistake than a wish to empty the output."""
    files = find_inputs(inputs)
    if files and all(isinstance(file, Skipped) for file in files):
        raise only_skipped(vars(files[0]))
    return files


@contextmanager
def pipes_saved(files: Files, folder: Folder) -> Iterator[Files]:
    """The files, with a copy that workers can reach in place of each pipe."""
    folder.remove_all(folder.sizes(_PIPES))  # those of a run that was killed
    try:
        yield [
            _saved(file, folder, f"{_PIPES}/{number}")
            if isinstance(file, InputFile) and is_pipe(file)
            else file
            for number, file in enumerate(files)
        ]
    finally:
        folder.remove_all(folder.sizes(_PIPES))


def _saved(file: InputFile, folder: Folder, name: str) -> InputFile:
    with nullcontext() if folder.is_local else temporary_folder() as scratch:
        path = Path(scratch, "pipe") if scratch else Path(folder.path(name))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with open_input(file.url) as pipe, path.open("wb") as copy:
                shutil.copyfileobj(pipe, copy)
        except OSError as error:
            raise CorefbeamError(
                f"cannot write {path}, a copy of {file.source}: {cause_of(error)}. Check the free "
                "space"
            ) from error
        size = path.stat().st_size
        if scratch:
            folder.upload(name, str(path))
    url = folder.url_of(name)
    return dataclasses.replace(file, url=url, size=size, version=None, copy_of=file.source)
