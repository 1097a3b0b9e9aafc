"""The counts behind the metrics. They are added over documents and divided once, at the end."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

METRICS = ("mentions", "muc", "b_cubed", "b_cubed_all", "ceaf_m", "ceaf_e", "blanc", "lea", "conll")
CONLL_METRICS = ("muc", "b_cubed", "ceaf_e")
BLANC_HALVES = ("coreference_links", "non_coreference_links")

# Float sums depend on their order, so counts are whole numbers of this fraction of one.
UNIT = 2**48


class Tally(NamedTuple):
    """The numerators and denominators of one recall and one precision, in UNITs."""

    recalled: int = 0
    key_total: int = 0
    precise: int = 0
    response_total: int = 0

    @classmethod
    def of(cls, recalled: float, key_total: int, precise: float, response_total: int) -> Tally:
        """Round one document's figures to UNITs."""
        figures = (recalled, key_total, precise, response_total)
        return cls(*(round(figure * UNIT) for figure in figures))

    def plus(self, other: Tally) -> Tally:
        return Tally(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


@dataclass(frozen=True)
class Counts:
    """Tallies by name, for any number of documents. `Counts()` is zero, and `+` is exact."""

    documents: int = 0
    tallies: dict[str, Tally] = field(default_factory=dict)

    def __add__(self, other: Counts) -> Counts:
        tallies = dict(self.tallies)
        for name, tally in other.tallies.items():
            tallies[name] = tallies.get(name, Tally()).plus(tally)
        return Counts(self.documents + other.documents, tallies)

    def to_json(self) -> dict[str, Any]:
        """Give plain data from which `from_json` makes equal counts."""
        # Strings, because many JSON readers round integers this large.
        tallies = {name: [str(n) for n in tally] for name, tally in sorted(self.tallies.items())}
        return {"documents": self.documents, "tallies": tallies}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Counts:
        tallies = {name: Tally(*map(int, tally)) for name, tally in data["tallies"].items()}
        return cls(int(data["documents"]), tallies)


def tallies_for(metrics: Iterable[str]) -> list[str]:
    """Name the tallies from which these metrics are computed."""
    parts = {"conll": CONLL_METRICS, "blanc": BLANC_HALVES}
    names: list[str] = []
    for metric in metrics:
        if metric not in METRICS:
            raise ValueError(f"unknown metric {metric!r}; choose from {', '.join(METRICS)}")
        names.extend(parts.get(metric, (metric,)))
    return list(dict.fromkeys(names))


def scores(counts: Counts) -> dict[str, dict[str, float]]:
    """Give recall, precision and F1, from 0 to 1, of each metric that was counted.

    "conll" has only an F1. Counts of no documents score 0 in every metric.
    """
    tallies = counts.tallies or dict.fromkeys(tallies_for(METRICS), Tally())
    result = {}
    for metric in METRICS:
        names = tallies_for([metric])
        if not all(name in tallies for name in names):
            continue
        parts = [tallies[name] for name in names]
        if metric == "conll":
            result[metric] = {"f1": _mean(parts)["f1"]}
        elif metric == "blanc":
            # As in the reference scorer, a half in which the key has no links is left out.
            result[metric] = _mean([half for half in parts if half.key_total] or [Tally()])
        else:
            result[metric] = _divide(parts[0])
    return result


def _divide(tally: Tally) -> dict[str, float]:
    recall = tally.recalled / tally.key_total if tally.key_total else 0.0
    precision = tally.precise / tally.response_total if tally.response_total else 0.0
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0.0
    return {"recall": recall, "precision": precision, "f1": f1}


def _mean(tallies: list[Tally]) -> dict[str, float]:
    parts = [_divide(tally) for tally in tallies]
    return {name: sum(part[name] for part in parts) / len(parts) for name in parts[0]}
