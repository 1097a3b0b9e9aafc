"""Whether a JOIN is positive: whether it raises the metric at once (Stoyanov and Eisner, 3.4)."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from coref_transforms.features.facts import Facts
from coref_transforms.training.examples import Example

# The scores are ratios. They are taken as linear around these figures of a usual corpus.
_USUAL_F1 = 0.67
_LINKS_A_MENTION = 0.75
_CHAINS_A_MENTION = 0.25


class _Worth(NamedTuple):
    muc: float
    b_cubed: float
    match: float  # CEAF's similarity to the likest entity
    entity: int


class Judge:
    """Follows one document's joins. B-cubed is the paper's "all" variant."""

    def __init__(self, example: Example, metric: str, facts: Facts | None = None) -> None:
        """It starts where the decoder does, with the facts' ties joined."""
        self._metric, self._is_partial = metric, example.is_partial
        entities = example.entities.tolist()
        self._sizes = [len(chain) for chain in example.gold]
        self._held = [Counter([entity] if entity >= 0 else []) for entity in entities]
        self._lengths = [1] * len(entities)
        self._spurious = [int(entity < 0) for entity in entities]
        # The numerators and denominators of recall and precision, with every mention alone.
        self._totals: tuple[float, ...] = (0, sum(self._sizes) - len(self._sizes), 0, 0)
        if metric == "b_cubed":
            self._totals = (len(self._sizes), sum(self._sizes), len(entities), len(entities))
        for mention, group in enumerate(facts.groups().tolist() if facts else ()):
            if mention != group:
                self.join(group, mention)

    def share_entity(self, one: int, other: int) -> bool:
        """No other join can be positive."""
        return not self._held[one].keys().isdisjoint(self._held[other])

    def is_positive(self, one: int, other: int) -> bool:
        return self.share_entity(one, other) and _f1(*self._after(one, other)) > _f1(*self._totals)

    def gain(self, one: int, other: int) -> float:
        """About how much the join adds to the CoNLL score, in units of one mention's share.

        It is 0 where partial labels say nothing of a cluster.
        """
        mine, theirs = self._held[one], self._held[other]
        if self._is_partial and not (mine and theirs):
            return 0.0
        lengths = self._lengths[one], self._lengths[other]
        first, second = self._worth(mine, lengths[0]), self._worth(theirs, lengths[1])
        both = self._worth(mine + theirs, sum(lengths))
        # CEAF matches only one cluster to an entity.
        matched = max(first.match, second.match)
        matched = matched if first.entity == second.entity else first.match + second.match
        chains = 1 - sum(length > 1 for length in lengths)
        muc = (both.muc - first.muc - second.muc) / _LINKS_A_MENTION
        ceaf = (2 * (both.match - matched) - _USUAL_F1 * chains) / _CHAINS_A_MENTION
        return (muc + both.b_cubed - first.b_cubed - second.b_cubed + ceaf) / 3

    def _worth(self, held: Counter[int], length: int) -> _Worth:
        """A cluster's right answers, less the usual share of them all. Singletons are dropped."""
        if length < 2:
            return _Worth(0.0, 0.0, 0.0, -1)
        parts = [(n, self._sizes[e], e) for e, n in held.items() if self._sizes[e] > 1]
        return _Worth(
            2 * sum(n - 1 for n, _, _ in parts) - _USUAL_F1 * (length - 1),
            sum(n * n * (1 / size + 1 / length) for n, size, _ in parts) - _USUAL_F1 * length,
            *max(((2 * n / (length + size), e) for n, size, e in parts), default=(0.0, -1)),
        )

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
