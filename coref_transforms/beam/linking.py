"""Linking across documents: the steps of coref_transforms.linking, with shuffles between them."""

from __future__ import annotations

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

import apache_beam as beam

from coref_transforms.beam.elements import count
from coref_transforms.linking import results, steps
from coref_transforms.linking.job import LinkFolder, LinkJob, Task
from coref_transforms.linking.planning import plan
from coref_transforms.linking.tally import Tally
from coref_transforms.names import AliasesSource
from coref_transforms.runs.heartbeat import HEARTBEATS
from coref_transforms.storage import Location

Messages = tuple[int, Iterable[bytes]]

_MOST_LABELLERS = 512
_BYTES_A_KEY = 200


class LinkTasks(beam.PTransform):
    """A planned job. `is_locked` is for the command line, which holds the folder's lock itself."""

    def __init__(self, job: LinkJob, tasks: list[Task], is_locked: bool = False) -> None:
        super().__init__()
        self._job, self._tasks, self._is_locked = job, tasks, is_locked

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        job, folder = self._job, LinkFolder(self._job.output)
        with nullcontext() if self._is_locked else folder.locked():
            folder.claim(job)
        tallies, messages = tuple[int, Tally], tuple[int, bytes]
        return (
            begin
            | "List" >> beam.Create(self._tasks).with_output_types(Any)
            | "Survey" >> beam.FlatMap(_survey, job).with_output_types(tallies)
            | "ByBlock" >> beam.CombinePerKey(_MergeTallies())
            | "JoinBlocks" >> beam.FlatMap(_join_blocks, job).with_output_types(messages)
            | "ByWord" >> beam.GroupByKey()
            | "AnswerOffers" >> beam.FlatMap(_answer_offers, job).with_output_types(messages)
            | "ByEntity" >> beam.GroupByKey()
            | "GiveIds" >> beam.FlatMap(_give_ids, job).with_output_types(tuple[int, int])
            # No group is whole before every bucket has its ids. On Dask, a side input would have
            # all the steps above run again for each partition.
            | "WaitForIds" >> beam.GroupByKey()
            | "Label" >> beam.FlatMap(_label, job).with_output_types(tallies)
            | "ById" >> beam.CombinePerKey(_MergeTallies())
            | "ListEntities" >> beam.Map(_list_entities, job).with_output_types(dict)
            | "Collect" >> beam.CombineGlobally(beam.combiners.ToListCombineFn()).without_defaults()
            | "Finish" >> beam.Map(_finish, job).with_output_types(dict)
        )


class LinkEntities(LinkTasks):
    """From archives to a folder of their entities and mentions. It gives one element: the report.

    The options mean what the flags of `corefbeam link` do. The archives are checked at once, so
    they must be finished before the pipeline is built.
    """

    def __init__(
        self,
        archives: Location | Iterable[Location],
        output: Location,
        *,
        aliases: AliasesSource | None = None,
        earlier: Location | None = None,
        overwrite: bool = False,
    ) -> None:
        several = [archives] if isinstance(archives, str | os.PathLike) else list(archives)
        super().__init__(*plan(several, output, aliases, earlier, overwrite))


# Runners sample the size of elements, and by default would encode them only to learn it.
class TallyCoder(beam.coders.Coder):
    def encode(self, value: Tally) -> bytes:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def decode(self, encoded: bytes) -> Tally:
        return pickle.loads(encoded)  # only ever from the job's own workers

    def estimate_size(self, value: Tally) -> int:
        return len(value.counts) * _BYTES_A_KEY


beam.coders.registry.register_coder(Tally, TallyCoder)


@beam.typehints.with_input_types(Tally)
@beam.typehints.with_output_types(Tally)
class _MergeTallies(beam.CombineFn):
    def create_accumulator(self) -> Tally:
        return Tally()

    def add_input(self, total: Tally, tally: Tally) -> Tally:
        return total.merge(tally)

    def merge_accumulators(self, tallies: Iterable[Tally]) -> Tally:
        total = next(rest := iter(tallies))
        for tally in rest:
            total.merge(tally)
        return total

    def extract_output(self, total: Tally) -> Tally:
        return total

    def get_accumulator_coder(self) -> TallyCoder:
        return TallyCoder()


def _survey(task: Task, job: LinkJob) -> Iterable[tuple[int, Tally]]:
    tallies = steps.survey(task, job)
    count("parts_linked", len(task.parts))
    HEARTBEATS.beat(words_done=task.words)
    return tallies.items()


def _join_blocks(bucket: tuple[int, Tally], job: LinkJob) -> Iterator[tuple[int, bytes]]:
    count("profiles_joined", len(bucket[1].counts))
    return _packed(steps.join_blocks(*bucket, job))


def _answer_offers(bucket: Messages, job: LinkJob) -> Iterator[tuple[int, bytes]]:
    return _packed(steps.answer_offers(bucket[0], map(pickle.loads, bucket[1]), job))


def _give_ids(bucket: Messages, job: LinkJob) -> list[tuple[int, int]]:
    steps.give_ids(bucket[0], map(pickle.loads, bucket[1]), job)
    return [(labeller, bucket[0]) for labeller in range(min(job.tasks, _MOST_LABELLERS))]


def _label(labeller: tuple[int, Iterable[int]], job: LinkJob) -> Iterator[tuple[int, Tally]]:
    for task in range(labeller[0], job.tasks, _MOST_LABELLERS):
        yield from results.label(task, job).items()


def _list_entities(bucket: tuple[int, Tally], job: LinkJob) -> dict[str, Any]:
    return results.list_entities(*bucket, job)


def _finish(summaries: list[dict[str, Any]], job: LinkJob) -> dict[str, Any]:
    report = results.finish(summaries, job)
    count("entities_written", report["counts"]["entities"])
    count("mentions_written", report["counts"]["mentions"])
    return report


def _packed(messages: dict[int, Any]) -> Iterator[tuple[int, bytes]]:
    """A runner holds a shuffle's values, and as bytes they take the least room."""
    return (
        (bucket, pickle.dumps(each, pickle.HIGHEST_PROTOCOL)) for bucket, each in messages.items()
    )
