"""What the transforms share: the coders of their elements, and their counters."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from typing import Any

import apache_beam as beam

from coref_transforms.beam.internals import Unpack
from coref_transforms.runs.batches import Batch
from coref_transforms.runs.reading import Share, require_read
from schemas.weights import Weights

NAMESPACE = "corefbeam"
_BYTES_A_WORD = 20
_WEIGHTS_BYTES = 1_000_000


# Runners sample the size of elements, and by default would encode them only to learn it.
class BatchCoder(beam.coders.Coder):
    def encode(self, value: Batch) -> bytes:
        return value.to_bytes()

    def decode(self, encoded: bytes) -> Batch:
        return Batch.from_bytes(encoded)

    def estimate_size(self, value: Batch) -> int:
        return value.receipt.words * _BYTES_A_WORD


class WeightsCoder(beam.coders.Coder):
    def encode(self, value: Weights) -> bytes:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)

    def decode(self, encoded: bytes) -> Weights:
        return pickle.loads(encoded)  # only ever from the job's own driver

    def estimate_size(self, value: Weights) -> int:
        return _WEIGHTS_BYTES


beam.coders.registry.register_coder(Batch, BatchCoder)
beam.coders.registry.register_coder(Weights, WeightsCoder)


def count(name: str, amount: int = 1) -> None:
    beam.metrics.Metrics.counter(NAMESPACE, name).inc(amount)


def read_batches(share: Share) -> Iterator[Batch]:
    for batch in share.batches():
        receipt = batch.receipt
        count("documents_read", len(receipt.ids))
        count("documents_to_do", len(batch.entries))
        count("files_skipped", len(receipt.skipped))
        count("files_unread", len(receipt.unread))
        yield batch


def unpack(element: Share | Batch) -> Iterator[Any]:
    """Its documents, annotations and rejections."""
    for batch in read_batches(element) if isinstance(element, Share) else [element]:
        require_read(batch.receipt)
        yield from batch.results()


# With a union for a hint, Beam would refuse a step that takes only what a filter lets through.
@beam.typehints.with_output_types(Any)
class _UnpackFn(beam.DoFn):
    def process(self, element: Any) -> Iterator[Any]:
        return unpack(element)


def unpacked(batches: beam.PCollection) -> beam.PCollection:
    return batches | "Unpack" >> Unpack(_UnpackFn())
