"""Transforms for other people's pipelines."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import apache_beam as beam

from coref_transforms.api import as_document, load
from coref_transforms.beam.combining import SumFn
from coref_transforms.metrics import Counts, count_annotation, scores
from coref_transforms.models import model_for
from coref_transforms.resolution import Settings, annotate
from coref_transforms.runs.planning import rejection_of
from coref_transforms.runs.work import failure_reason
from schemas.annotation import Annotation
from schemas.document import Rejection
from schemas.errors import CorefbeamError
from schemas.weights import Weights


class _ResolveFn(beam.DoFn):
    def __init__(self, settings: Settings, threads: int, gpu: bool) -> None:
        self._settings, self._threads, self._gpu = settings, threads, gpu

    def process(self, element: Any, weights: Weights) -> Iterator[Any]:
        model = model_for(weights, threads=self._threads, gpu=self._gpu)
        _ = model.analyser, model.lexicons  # a damaged model must fail the job, not each document
        try:
            document = as_document(element)
        except CorefbeamError as error:
            yield Rejection("", "", str(error), content=str(element))
            return
        try:
            result: Annotation | Rejection = annotate(document, model, self._settings)
        except Exception as error:
            result = rejection_of(document, failure_reason("resolve", error))
        yield result


class ResolveCoreference(beam.PTransform):
    """From texts, records or Documents to an Annotation each, or a Rejection where that fails.

    It takes the arguments of `load`.
    """

    def __init__(self, model: str | os.PathLike[str] | None = None, **options: Any) -> None:
        super().__init__()
        resolver = load(model, **options)
        resolver.model.check_features(resolver.settings.scheme)
        self._weights = resolver.model.weights
        self._resolve = _ResolveFn(resolver.settings, resolver.model.threads, resolver.model.gpu)

    def expand(self, documents: Any) -> Any:
        weights = documents.pipeline | "Weights" >> beam.Create([self._weights])
        return documents | "Resolve" >> beam.ParDo(self._resolve, beam.pvalue.AsSingleton(weights))


class ScoreCoreference(beam.PTransform):
    """From Annotations to one dict of corpus metrics. Only documents with gold chains count."""

    def __init__(self, singletons: str = "drop", match: str = "exact") -> None:
        super().__init__()
        self._options = {"singletons": singletons, "match": match}

    def expand(self, annotations: Any) -> Any:
        return (
            annotations
            | "Count" >> beam.Map(_count, **self._options)
            | "Add" >> beam.CombineGlobally(SumFn(Counts))
            | "Divide" >> beam.Map(scores)
        )


def _count(result: Any, singletons: str, match: str) -> Counts:
    if isinstance(result, Annotation) and result.document.gold is not None:
        return count_annotation(result, singletons=singletons, match=match)
    return Counts()
