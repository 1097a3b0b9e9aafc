"""Pairs of mentions, and the register of the features that are computed over them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.table import MentionTable

Compute = TypeVar("Compute", bound=Callable[["Pairs"], Any])


@dataclass(frozen=True)
class Feature:
    """One with `values` gives an index into them, and becomes an indicator "Name=value" each."""

    compute: Callable[[Pairs], Any]
    values: tuple[str, ...] = ()
    is_classic: bool = True  # it needs neither the encoder's scores nor the document's facts


FEATURES: dict[str, Feature] = {}

THREE_WAY = ("neither", "one", "both")
AGREEMENT = ("unknown", "agree", "disagree")


def feature(
    name: str, values: Sequence[str] = (), *, is_classic: bool = True
) -> Callable[[Compute], Compute]:
    def register(compute: Compute) -> Compute:
        FEATURES[name] = Feature(compute, tuple(values), is_classic)
        return compute

    return register


@dataclass
class Pairs:
    """Rows of a mention table. In the names of features, 1 is the earlier and 2 the later."""

    table: MentionTable
    earlier: Indices
    later: Indices
    _computed: dict[str, Any] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.later)

    def __getitem__(self, name: str) -> Any:
        if name not in self._computed:
            self._computed[name] = FEATURES[name].compute(self)
        return self._computed[name]

    def take(self, chosen: Any) -> Pairs:
        return Pairs(self.table, self.earlier[chosen], self.later[chosen])

    def of(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return column[self.earlier], column[self.later]

    def both(self, flags: Flags) -> Flags:
        return flags[self.earlier] & flags[self.later]

    def either(self, flags: Flags) -> Flags:
        return flags[self.earlier] | flags[self.later]

    def how_many(self, flags: Flags) -> Indices:
        return flags[self.earlier].astype(np.intp) + flags[self.later]

    def same(self, ids: Indices) -> Flags:
        """Equal and not -1."""
        one, other = self.of(ids)
        return (one == other) & (one >= 0)

    def agreement(self, values: Indices) -> Indices:
        """An index into AGREEMENT, where the value 0 is unknown."""
        one, other = self.of(values)
        return np.logical_and(one, other) * (1 + (one != other))

    def shared(self, firsts: Indices, seconds: Indices | None = None) -> Indices:
        """How many ids of the earlier mention's set are in the later one's."""
        one = firsts[self.earlier]
        other = (firsts if seconds is None else seconds)[self.later]
        return ((one[:, :, None] == other[:, None, :]).any(axis=2) & (one >= 0)).sum(axis=1)


def id_sets(sets: Iterable[Iterable[str]], ids: dict[str, int], width: int = 6) -> Indices:
    """Sets of words as rows of ids, padded with -1."""
    rows = []
    for words in sets:
        row = [ids.setdefault(word, len(ids)) for word in dict.fromkeys(words)][:width]
        rows.append(row + [-1] * (width - len(row)))
    return np.array(rows, np.intp).reshape(-1, width)
