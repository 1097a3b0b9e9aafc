"""The sources. The driver lists and splits, and workers parse.

What our next step takes are shares of tasks, which it reads. A runner starts a new stage at a
step with a side input, and holds whatever enters it: so the weights must meet tasks, not texts.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from coref_transforms.beam.elements import unpacked
from coref_transforms.formats import ReadOptions
from coref_transforms.formats.inputs import Input, InputFile, find_inputs
from coref_transforms.runs.folder import OutputFolder
from coref_transforms.runs.reading import Reading, Share, Supervision, divide
from coref_transforms.runs.tasks import SHARD_WORDS, Task, is_pipe, plan_tasks, share_out
from coref_transforms.storage import Location
from schemas.errors import UsageError

_MOST_DASK_PARTITIONS = 512


class ReadTasks(beam.PTransform):
    def __init__(self, tasks: Sequence[Task], reading: Reading) -> None:
        super().__init__()
        self.tasks, self.reading = tasks, reading

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        if any(task.is_large for task in self.tasks):
            return unpacked(self._divided(begin))
        shares = beam.Create(_shares(self.tasks, self.reading)).with_output_types(Share)
        return unpacked(begin | "List" >> shares)

    def _divided(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        lists = [[task] for task in self.tasks if task.is_large]
        lists.append([task for task in self.tasks if not task.is_large])
        dividing = beam.FlatMap(_divide, self.reading).with_output_types(Task)
        sharing = beam.FlatMap(_shares, self.reading).with_output_types(Share)
        spreading = beam.Reshuffle().with_output_types(Share)
        if "dask" in type(begin.pipeline.runner).__name__.lower():
            # Dask ignores Reshuffle, and groups into as many partitions as there were before.
            shards = sum(task.words for task in self.tasks) // self.reading.shard_words
            lists += [[]] * min(shards, _MOST_DASK_PARTITIONS)
            tasks = begin | "List" >> beam.Create(lists) | "Divide" >> dividing
            return tasks | "Gather" >> _Grouped(lambda task: task.position) | "Share" >> sharing
        if self.reading.supervision.workers:  # equal shares need all tasks in one place
            tasks = begin | "List" >> beam.Create(lists) | "Divide" >> dividing
            groups = tasks | "Gather" >> _Grouped(lambda task: 0)
        else:
            # Flink drops a Reshuffle that follows another, such as the one within Create, and a
            # large file would stay on one worker. So the files are spread by grouping them.
            groups = (
                begin
                | "List" >> beam.Create([task for own in lists for task in own], reshuffle=False)
                | "Deal" >> _Grouped(lambda task: task.position)
                | "Divide" >> dividing
                | "Wrap" >> beam.Map(lambda task: [task])
            )
        return groups | "Share" >> sharing | "Spread" >> spreading


class _Grouped(beam.PTransform):
    def __init__(self, key: Callable[[Task], object]) -> None:
        super().__init__()
        self._key = key

    def expand(self, tasks: beam.PCollection) -> beam.PCollection:
        return tasks | "Key" >> beam.WithKeys(self._key) | beam.GroupByKey() | beam.Values()


class ReadDocuments(ReadTasks):
    """From files, folders, globs and URLs to a Document each, or a Rejection where that fails.

    The options are those of reading on the command line, such as `text_field`. `resume` names the
    folder of this pipeline's WriteAnnotations, whose finished documents are then passed over.
    """

    def __init__(
        self,
        inputs: Location | Iterable[Input],
        *,
        resume: Location | None = None,
        shard_words: int = SHARD_WORDS,
        supervision: Supervision | None = None,
        **options: Any,
    ) -> None:
        if shard_words < 1:
            raise UsageError(f"shard_words is {shard_words}: give a number of at least 1")
        files = find_inputs([inputs] if isinstance(inputs, str | os.PathLike) else inputs)
        for file in files:
            if isinstance(file, InputFile) and is_pipe(file):
                raise UsageError(
                    f"{file.source} is a pipe, which no worker can read: save it first"
                )
        read_options = ReadOptions(**options)
        folder = None if resume is None else OutputFolder(resume).url
        reading = Reading(read_options, shard_words, folder, supervision or Supervision())
        super().__init__(plan_tasks(files, read_options, shard_words), reading)


class ReadArchive(ReadTasks):
    """An archive's records with their analysis, for ResolveCoreference to decode again."""

    def __init__(self, archive: str, tasks: Sequence[Task], reading: Reading) -> None:
        super().__init__(tasks, reading)
        self.archive = archive


def _divide(tasks: Iterable[Task], reading: Reading) -> Iterator[Task]:
    for task in tasks:
        yield from divide(task, reading)


def _shares(tasks: Iterable[Task], reading: Reading) -> list[Share]:
    return [Share(own, reading) for own in share_out(tasks, reading.supervision.workers)]
