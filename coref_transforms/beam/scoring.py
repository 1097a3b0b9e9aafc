"""Corpus metrics, as counts that are added up and divided once."""

from __future__ import annotations

from collections import Counter
from typing import Any

import apache_beam as beam

from coref_transforms.beam.combining import SumFn
from coref_transforms.beam.elements import count, unpack
from coref_transforms.beam.internals import BatchTransform
from coref_transforms.metrics import Counts, scores
from coref_transforms.runs.batches import Batch
from coref_transforms.runs.reading import Share
from coref_transforms.runs.summary import GOLD, Scoring, Summary, summarise
from coref_transforms.training.corpora import require_gold
from schemas.annotation import Annotation


class ScoreCoreference(BatchTransform):
    """From Annotations to one dict of corpus metrics. Only documents with gold chains count.

    `group_by` names a metadata field, whose values' own metrics then stand under "groups". With
    `strict`, a rejection or a document without gold chains fails the job, as a score of part of a
    corpus may mislead. With `as_summary`, it gives the counts that the metrics come from.
    """

    def __init__(
        self,
        singletons: str = "drop",
        match: str = "exact",
        *,
        strict: bool = False,
        as_summary: bool = False,
        **options: Any,
    ) -> None:
        super().__init__()
        self._scoring = Scoring(singletons, match, **options)
        self._strict, self._as_summary = strict, as_summary

    def expand(self, annotations: beam.PCollection) -> beam.PCollection:
        counting = beam.Map(_summary, self._scoring, self._strict).with_output_types(Summary)
        adding = beam.CombineGlobally(SumFn(Summary))
        if annotations.element_type is Batch:  # never empty, and a default makes Dask work twice
            adding = adding.without_defaults()
        total = annotations | "Count" >> counting | "Add" >> adding
        if self._as_summary:
            return total
        return total | "Divide" >> beam.Map(_divide, self._scoring).with_output_types(dict)


def _summary(element: Any, scoring: Scoring, strict: bool) -> Summary:
    results = list(unpack(element)) if isinstance(element, Share | Batch) else [element]
    if strict:
        list(require_gold(getattr(each, "document", each) for each in results))
    annotations = [each for each in results if isinstance(each, Annotation)]
    scored = [summarise(each, scoring) for each in annotations if each.document.gold is not None]
    count("documents_scored", len(scored))
    skipped = element.receipt.skipped if isinstance(element, Batch) else []
    return sum(scored, Summary(Counter(f"skipped/{file['source']}" for file in skipped)))


def _divide(total: Summary, scoring: Scoring) -> dict[str, Any]:
    result: dict[str, Any] = scores(total.metrics.get(GOLD, Counts()))
    if scoring.group_by:
        result["groups"] = {name: scores(counts) for name, counts in total.groups().items()}
    return result
