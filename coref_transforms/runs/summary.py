"""What is counted in a shard. Summaries add up exactly, however the corpus is split."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from coref_transforms.metrics import Counts, count_annotation, count_document, group_of
from schemas.annotation import Annotation

GOLD, GOLD_BEFORE, AGREEMENT = "gold", "gold before", "agreement"
_GROUP_PREFIX = "group:"
CHAIN_SIZES = ("1", "2", "3-4", "5-8", "9-16", "17-32", "33-64", "65+")
_MOST_CHANGED = 20


@dataclass(frozen=True)
class Scoring:
    singletons: str = "drop"
    match: str = "exact"
    group_by: str | None = None


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)  # "kind/name" groups them in the report
    seconds: dict[str, float] = field(default_factory=dict)
    metrics: dict[str, Counts] = field(default_factory=dict)
    most_changed: list[dict[str, Any]] = field(default_factory=list)

    def __add__(self, other: Summary) -> Summary:
        total = Summary(self.counts + other.counts, dict(self.seconds), dict(self.metrics))
        for step, seconds in other.seconds.items():
            total.add_time(step, seconds)
        for name, counts in other.metrics.items():
            total.add_metrics(name, counts)
        total.most_changed = _most_changed(self.most_changed + other.most_changed)
        return total

    def add_time(self, step: str, seconds: float) -> None:
        self.seconds[step] = self.seconds.get(step, 0.0) + seconds

    def add_metrics(self, name: str, counts: Counts) -> None:
        self.metrics[name] = self.metrics.get(name, Counts()) + counts

    def counted(self, kind: str, *names: str) -> dict[str, int]:
        """The counts of one kind. Those of `names` are given even where they are 0."""
        split = (name.partition("/") for name in sorted(self.counts))
        found = {name: self.counts[f"{kind}/{name}"] for own, _, name in split if own == kind}
        return dict.fromkeys(names, 0) | found

    def groups(self) -> dict[str, Counts]:
        """The gold metrics for each value of the field that `Scoring.group_by` names."""
        return {
            name.removeprefix(_GROUP_PREFIX): counts
            for name, counts in sorted(self.metrics.items())
            if name.startswith(_GROUP_PREFIX)
        }

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"metrics": {name: c.to_json() for name, c in self.metrics.items()}}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Summary:
        metrics = {name: Counts.from_json(counts) for name, counts in data["metrics"].items()}
        return cls(Counter(data["counts"]), data["seconds"], metrics, data["most_changed"])


def summarise(
    annotation: Annotation, scoring: Scoring, before: Annotation | None = None
) -> Summary:
    """`before` is the document's record in the archive that is being scored again."""
    document, analysis = annotation.document, annotation.analysis
    summary = Summary()
    counts = summary.counts
    counts["documents/written"] = 1
    counts["text/words"] = len(document.text.split())
    counts["text/tokens"] = len(analysis.words)
    counts["text/sentences"] = int(analysis.sentences[-1]) + 1 if analysis.words else 0
    counts.update(f"warnings/{name}" for name in annotation.warnings)
    for chain in annotation.chains:
        counts["chains/mentions"] += len(chain.mentions)
        counts["chains/chains"] += 1
        counts[f"chain_sizes/{CHAIN_SIZES[min((len(chain.mentions) - 1).bit_length(), 7)]}"] += 1
        counts[f"chain_types/{chain.type}"] += 1
    if document.gold is not None:
        options: dict[str, Any] = {"singletons": scoring.singletons, "match": scoring.match}
        summary.metrics[GOLD] = count_annotation(annotation, **options)
        if scoring.group_by:
            group = group_of(document.metadata, scoring.group_by)
            summary.metrics[_GROUP_PREFIX + group] = summary.metrics[GOLD]
        if before:
            summary.metrics[GOLD_BEFORE] = count_annotation(before, **options)
    if before:
        _add_drift(summary, before, annotation)
    return summary


def _add_drift(summary: Summary, before: Annotation, after: Annotation) -> None:
    old, new = (
        [frozenset((each.start, each.end) for each in chain.mentions) for chain in side.chains]
        for side in (before, after)
    )
    summary.metrics[AGREEMENT] = count_document(old, new, singletons="keep", metrics=["conll"])
    if set(old) != set(new):
        summary.counts["drift/documents_changed"] = 1
        differing = set(old) ^ set(new)
        summary.most_changed = [
            {
                "id": after.id,
                "source": after.document.source,
                "mentions_in_changed_chains": len(frozenset().union(*differing)),
            }
        ]


def _most_changed(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    ranked = sorted(
        entries, key=lambda each: (-each["mentions_in_changed_chains"], json.dumps(each))
    )
    return ranked[:_MOST_CHANGED]
