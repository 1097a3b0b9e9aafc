"""The steps of a run as DoFns. An element is a whole shard, and no step shuffles documents.

Rejections and counts travel as data, with one output a step: some runners merge tagged outputs.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from typing import Any

import apache_beam as beam

from coref_transforms.beam.combining import SumFn
from coref_transforms.models import Model, model_for
from coref_transforms.runs import work
from coref_transforms.runs.planning import Shard
from coref_transforms.runs.summary import Summary
from coref_transforms.runs.work import Batch, Job
from schemas.weights import Weights

_BYTES_A_WORD = 100


class _BatchCoder(beam.coders.Coder):
    """Runners sample the size of elements, and would pickle whole shards only to learn it."""

    def encode(self, value: Batch) -> bytes:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def decode(self, encoded: bytes) -> Batch:
        return pickle.loads(encoded)  # only ever from the run's own workers

    def estimate_size(self, value: Batch) -> int:
        return value.shard.words * _BYTES_A_WORD


beam.coders.registry.register_coder(Batch, _BatchCoder)


class _ReadFn(beam.DoFn):
    def __init__(self, job: Job) -> None:
        self._job = job

    def process(self, shards: list[Shard]) -> Iterator[Batch]:
        for shard in shards:
            yield work.read(shard, self._job)


class _ModelStepFn(beam.DoFn):
    """The weights come as a side input. They name the encoder, which a process loads once."""

    def __init__(self, job: Job, step: Callable[[Batch, Job, Model], Batch]) -> None:
        self._job, self._step = job, step

    def process(self, batch: Batch, weights: Weights) -> Iterator[Batch]:
        yield self._step(batch, self._job, model_for(weights, gpu=self._job.gpu))


class ProcessShards(beam.PTransform):
    """From lists of shards to the one Summary of them all, writing their parts on the way."""

    def __init__(self, job: Job, weights: Weights) -> None:
        super().__init__()
        self._job, self._weights = job, weights

    def expand(self, shards: Any) -> Any:
        job = self._job
        weights = beam.pvalue.AsSingleton(
            shards.pipeline | "Weights" >> beam.Create([self._weights])
        )
        return (
            shards
            | "Read" >> beam.ParDo(_ReadFn(job))
            | "Analyse" >> beam.ParDo(_ModelStepFn(job, work.analyse), weights)
            | "DetectMentions" >> beam.ParDo(_ModelStepFn(job, work.detect), weights)
            | "Decode" >> beam.ParDo(_ModelStepFn(job, work.decode), weights)
            | "Write" >> beam.Map(work.write, job)
            | "Combine" >> beam.CombineGlobally(SumFn(Summary)).without_defaults()
        )
