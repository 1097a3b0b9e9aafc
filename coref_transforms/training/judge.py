"""Whether a JOIN is positive: whether it raises the metric at once (Stoyanov and Eisner, 3.4)."""

from __future__ import annotations

from collections import Counter

from coref_transforms.training.examples import Example


class Judge:
    """Follows one document's joins. B-cubed is the paper's "all" variant."""

    def __init__(self, example: Example, metric: str) -> None:
        self._metric = metric
        entities = example.entities.tolist()
        self._sizes = [len(chain) for chain in example.gold]
        self._held = [Counter([entity] if entity >= 0 else []) for entity in entities]
        self._lengths = [1] * len(entities)
        self._spurious = [int(entity < 0) for entity in entities]
        # The numerators and denominators of recall and precision, with every mention alone.
        self._totals: tuple[float, ...] = (0, sum(self._sizes) - len(self._sizes), 0, 0)
        if metric == "b_cubed":
            self._totals = (len(self._sizes), sum(self._sizes), len(entities), len(entities))

    def share_entity(self, one: int, other: int) -> bool:
        """No other join can be positive."""
        return not self._held[one].keys().isdisjoint(self._held[other])

    def is_positive(self, one: int, other: int) -> bool:
        return self.share_entity(one, other) and _f1(*self._after(one, other)) > _f1(*self._totals)

    def join(self, one: int, other: int) -> None:
        """The joined cluster then answers to either number."""
        self._totals = self._after(one, other)
        self._held[one] = self._held[other] = self._held[one] + self._held[other]
        for column in (self._lengths, self._spurious):
            column[one] = column[other] = column[one] + column[other]

    def _after(self, one: int, other: int) -> tuple[float, ...]:
        recalled, key_total, precise, response_total = self._totals
        mine, theirs = self._held[one], self._held[other]
        shared = {entity: n * theirs[entity] for entity, n in mine.items() if entity in theirs}
        if self._metric == "muc":
            return recalled + len(shared), key_total, precise + len(shared), response_total + 1
        recalled += sum(2 * product / self._sizes[entity] for entity, product in shared.items())
        squares = [
            sum(n * n for n in self._held[c].values()) + self._spurious[c] for c in (one, other)
        ]
        lengths = self._lengths[one], self._lengths[other]
        precise += (sum(squares) + 2 * sum(shared.values())) / sum(lengths)
        precise -= squares[0] / lengths[0] + squares[1] / lengths[1]
        return recalled, key_total, precise, response_total


def _f1(recalled: float, key_total: float, precise: float, response_total: float) -> float:
    recall, precision = recalled / max(key_total, 1), precise / max(response_total, 1)
    return 2 * recall * precision / (recall + precision) if recall + precision else 0.0
