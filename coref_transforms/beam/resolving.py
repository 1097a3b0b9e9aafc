"""From documents to annotations. The weights come as a side input, and name their encoder."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import apache_beam as beam

from coref_transforms.api import Resolver, as_document, load
from coref_transforms.beam.elements import count, read_batches, unpacked
from coref_transforms.beam.internals import BatchTransform, upstream
from coref_transforms.beam.reading import ReadArchive
from coref_transforms.models import Model, model_for
from coref_transforms.resolution import annotate
from coref_transforms.runs import work
from coref_transforms.runs.batches import Batch, rejection_of
from coref_transforms.runs.job import stamp_of
from coref_transforms.runs.reading import Share
from coref_transforms.storage import Location
from schemas.annotation import Annotation
from schemas.document import Rejection
from schemas.errors import CorefbeamError, UsageError
from schemas.weights import Weights


class _ModelFn(beam.DoFn):
    def __init__(self, resolver: Resolver, needs_encoder: bool = True) -> None:
        model = resolver.model
        self._settings, self._threads, self._gpu = resolver.settings, model.threads, model.gpu
        self._naming = dataclasses.replace(model.weights, schemes={})  # only where the model lies
        self._needs_encoder = needs_encoder
        self._last: tuple[Weights, Model] | None = None

    def setup(self) -> None:
        """A process loads these once. A damaged model fails the job here, not each document."""
        model = self._model(self._naming)
        _ = model.lexicons, self._needs_encoder and model.analyser

    def _model(self, weights: Weights) -> Model:
        if not self._last or self._last[0] is not weights:  # comparing them takes milliseconds
            self._last = weights, model_for(weights, threads=self._threads, gpu=self._gpu)
        return self._last[1]


@beam.typehints.with_input_types(tuple[Batch, Weights])
@beam.typehints.with_output_types(Batch)
class _ResolveBatchFn(_ModelFn):
    def process(self, element: tuple[Batch, Weights]) -> Iterator[Batch]:
        batch, weights = element
        batch = work.resolve(batch, self._model(weights), self._settings)
        _count_results(batch.records.values, len(batch.rejections))
        yield batch


@beam.typehints.with_output_types(Any)  # as for the unpacked batches
class _ResolveOneFn(_ModelFn):
    def process(self, element: Any, weights: Weights) -> Iterator[Any]:
        is_read = not isinstance(element, Rejection)
        result = self._resolve(element, self._model(weights)) if is_read else element
        is_rejected = isinstance(result, Rejection)
        _count_results([] if is_rejected else [result], is_rejected)
        yield result

    def _resolve(self, element: Any, model: Model) -> Any:
        try:
            document = as_document(_as_record(element))
        except CorefbeamError as error:
            return Rejection("", "", str(error), content=str(element))
        try:
            return annotate(document, model, self._settings)
        except Exception as error:
            return rejection_of(document, work.failure_reason("resolve", error))


class ResolveCoreference(BatchTransform):
    """From documents to an Annotation each, or a Rejection where that fails.

    An element is what `Resolver.resolve` takes, a `(key, text)` or a `beam.Row`. The arguments are
    those of `load`, or a Resolver alone.
    """

    def __init__(self, model: Location | Resolver | None = None, **options: Any) -> None:
        super().__init__()
        if isinstance(model, Resolver) and options:
            raise UsageError(f"a Resolver has its settings: give {', '.join(options)} to `load`")
        self._resolver = resolver = model if isinstance(model, Resolver) else load(model, **options)
        resolver.model.check_features(resolver.settings.scheme)
        self.stamp = stamp_of(resolver.model, resolver.settings)

    def expand(self, documents: beam.PCollection) -> beam.PCollection:
        weights = beam.pvalue.AsSingleton(
            documents.pipeline | "Weights" >> beam.Create([self._resolver.model.weights])
        )
        needs_encoder = not upstream(documents, ReadArchive)
        if needs_encoder:  # `accurate` assembles its encoder at first use: once, not in each worker
            self._resolver.model.whole_encoder()
        if documents.element_type is not Share:
            return documents | "Resolve" >> beam.ParDo(_ResolveOneFn(self._resolver), weights)
        resolve = _ResolveBatchFn(self._resolver, needs_encoder)
        read = beam.FlatMap(_read, weights).with_output_types(tuple[Batch, Weights])
        return unpacked(documents | "Read" >> read | "Resolve" >> beam.ParDo(resolve))


def _read(share: Share, weights: Weights) -> Iterator[tuple[Batch, Weights]]:
    """The weights go on with each batch, since another side input would start another stage."""
    return ((batch, weights) for batch in read_batches(share))


def _as_record(element: Any) -> Any:
    if hasattr(element, "_asdict"):  # a Row, or the named tuple that a runner has made of it
        return element._asdict()
    if isinstance(element, tuple) and len(element) == 2 and isinstance(element[1], str | Mapping):
        key, value = element
        name = key.decode(errors="replace") if isinstance(key, bytes) else str(key)
        return {"id": name, "text": value} if isinstance(value, str) else {**value, "id": name}
    return element


def _count_results(annotations: list[Annotation], rejections: int) -> None:
    count("documents_resolved", len(annotations))
    count("documents_rejected", int(rejections))
    count("words_resolved", sum(len(each.text.split()) for each in annotations))
    count("chains_found", sum(len(each.chains) for each in annotations))
