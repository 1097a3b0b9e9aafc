"""Easy-first inference (Stoyanov and Eisner 2012, Algorithm 1).

An action is the JOIN of two clusters that some selected pair connects. Its score is that of its
best pair's local features plus that of its cluster features. Ties go to the pair that comes
first. HALT has a fixed score, so an action that does not beat it is never queued.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import Indices
from coref_transforms.features.clusters import Clusters
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures
from coref_transforms.features.pairs import Pairs
from schemas.document import Floats

_BLOCK = 20_000


class Step(NamedTuple):
    """A JOIN that was performed."""

    pair: int
    score: float
    features: Floats  # JOIN_FEATURES as they stood


def join_weights(weights: dict[str, float]) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in JOIN_FEATURES])


class Actions:
    """The clusters, and the joins open between them. An action is named by its best pair."""

    def __init__(self, pairs: Pairs, local_scores: Floats, features: JoinFeatures) -> None:
        self.pairs = pairs
        self.clusters = Clusters(pairs.table)
        self._features = features
        self._local: list[float] = local_scores.tolist()
        self._open: list[dict[int, int]] = [{} for _ in range(len(pairs.table))]
        ends = zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True)
        for pair, (earlier, later) in enumerate(ends):
            self._open[earlier][later] = self._open[later][earlier] = pair

    def sides(self, actions: Indices | int) -> tuple[Indices, Indices]:
        cluster_of = self.clusters.of_mention
        return cluster_of[self.pairs.earlier[actions]], cluster_of[self.pairs.later[actions]]

    def describe(self, actions: Indices) -> Floats:
        return self._features.describe(self.clusters, *self.sides(actions))

    def remaining(self) -> Indices:
        return np.array(sorted({pair for own in self._open for pair in own.values()}), np.intp)

    def perform(self, action: int) -> tuple[list[int], list[tuple[int, int]]]:
        """Join. Return the actions to rescore, and (merged away, merged into) for two that met."""
        kept, absorbed = map(int, self.sides(action))
        sets, local = self.clusters.sets, self._local
        if len(sets[kept].members) < len(sets[absorbed].members):
            kept, absorbed = absorbed, kept
        mine, theirs = self._open[kept], self._open[absorbed]
        self._open[absorbed] = {}
        del mine[absorbed], theirs[kept]
        merged = []
        for other, pair in theirs.items():
            del self._open[other][absorbed]
            rival = mine.get(other)
            if rival is not None:
                if (local[rival], pair) > (local[pair], rival):
                    pair, rival = rival, pair
                merged.append((rival, pair))
            mine[other] = self._open[other][kept] = pair
        heads, texts, name_words = sets[absorbed].words_beyond(sets[kept])
        if self.clusters.join(kept, absorbed):
            return list(mine.values()), merged
        # Most joins tell a large cluster nothing new. Skipping the rest keeps a novel linear.
        barred = [*sets[absorbed].nested, *sets[absorbed].arguments]
        touched = theirs.keys() | self.clusters.of_mention[barred].tolist()
        if heads or texts or name_words:
            touched.update(
                other
                for other in mine
                if not heads.isdisjoint((own := sets[other]).heads)
                or not texts.isdisjoint(own.texts)
                or not name_words.isdisjoint(own.name_words)
            )
        return [mine[other] for other in touched if other in mine], merged


def easy_first(
    actions: Actions, local_scores: Floats, weights: np.ndarray, halt: float
) -> Iterator[Step]:
    """Perform the best action until HALT is the best, yielding each just before it is done."""
    queue: list[tuple[float, int, int]] = []
    current: dict[int, tuple[int, Floats]] = {}  # an entry of the queue counts only if named here
    version = 0

    def rescore(chosen: Indices) -> None:
        rows = actions.describe(chosen)
        scores = (rows * weights).sum(axis=1) + local_scores[chosen]
        for index, (action, score) in enumerate(zip(chosen.tolist(), scores.tolist(), strict=True)):
            if score > halt:
                current[action] = version, rows[index]
                heapq.heappush(queue, (-score, action, version))
            else:
                current.pop(action, None)

    count = len(actions.pairs)
    for first in range(0, count, _BLOCK):
        rescore(np.arange(first, min(first + _BLOCK, count)))
    while queue:
        score, action, queued_at = heapq.heappop(queue)
        if action not in current or current[action][0] != queued_at:
            continue
        yield Step(action, -score, current.pop(action)[1])
        touched, merged = actions.perform(action)
        for gone, _ in merged:
            current.pop(gone, None)
        version += 1
        if touched:
            rescore(np.array(touched))
