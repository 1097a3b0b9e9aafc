"""Easy-first inference (Stoyanov and Eisner 2012, Algorithm 1).

An action is the JOIN of two clusters that some selected pair connects. Its score is that of its
best pair's local features plus that of its cluster features. Ties go to the pair that comes
first. HALT has a fixed score, so an action that does not beat it is never queued. The
facts give the clusters to start from, and a JOIN that breaks one is no action.
"""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from operator import mul
from typing import NamedTuple

import numpy as np

from coref_transforms.features.categories import Indices
from coref_transforms.features.clusters import Clusters
from coref_transforms.features.joins import JOIN_FEATURES, JoinFeatures, Row, as_matrix
from coref_transforms.features.pairs import Pairs
from schemas.document import Floats


class Step(NamedTuple):
    """A JOIN that was performed."""

    pair: int
    score: float
    features: Row  # JOIN_FEATURES as they stood


def join_weights(weights: dict[str, float]) -> np.ndarray:
    return np.array([weights.get(name, 0.0) for name in JOIN_FEATURES])


class Actions:
    """The clusters, and the joins open between them. An action is named by its best pair."""

    def __init__(self, pairs: Pairs, local_scores: Floats, features: JoinFeatures) -> None:
        self.pairs = pairs
        self.clusters = Clusters(pairs.table, features.facts)
        self._features = features
        self._local: list[float] = local_scores.tolist()
        self._open: list[dict[int, int]] = [{} for _ in range(len(pairs.table))]
        self._ends = list(zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True))
        cluster_of, local = self.clusters.of_mention, self._local
        for pair, (earlier, later) in enumerate(self._ends):
            one, other = cluster_of[earlier], cluster_of[later]
            rival = self._open[one].get(other)
            if one != other and (rival is None or local[pair] > local[rival]):
                self._open[one][other] = self._open[other][one] = pair

    def of_pairs(self) -> Indices:
        """The action that each pair stands for, or -1 within a cluster."""
        sides = map(self.sides, range(len(self._ends)))
        return np.array([self._open[one].get(other, -1) for one, other in sides], np.intp)

    def is_barred(self, action: int) -> bool:
        """Whether the facts keep its clusters apart. If so, they always will."""
        one, other = self.sides(action)
        return bool(self.clusters.sets[one].marks & self.clusters.sets[other].bars)

    def sides(self, action: int) -> tuple[int, int]:
        cluster_of, (earlier, later) = self.clusters.of_mention, self._ends[action]
        return cluster_of[earlier], cluster_of[later]

    def row(self, action: int) -> Row:
        sets, cluster_of = self.clusters.sets, self.clusters.of_mention
        earlier, later = self._ends[action]
        return self._features.row(sets[cluster_of[earlier]], sets[cluster_of[later]])

    def describe(self, actions: Iterable[int]) -> Floats:
        return as_matrix(map(self.row, actions))

    def remaining(self) -> Indices:
        actions = sorted({pair for own in self._open for pair in own.values()})
        return np.array([action for action in actions if not self.is_barred(action)], np.intp)

    def perform(self, action: int) -> tuple[list[int], list[tuple[int, int]]]:
        """Join. Return the actions to rescore, and (merged away, merged into) for two that met."""
        kept, absorbed = self.sides(action)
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
        touched = theirs.keys() | map(self.clusters.of_mention.__getitem__, barred)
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
    local, factors = local_scores.tolist(), weights.tolist()
    queue: list[tuple[float, int]] = []
    current: dict[int, tuple[float, Row]] = {}  # a queued score counts only if it stands here

    def rescore(chosen: Iterable[int]) -> None:
        for action in chosen:
            row = actions.row(action)
            score = sum(map(mul, factors, row), local[action])
            if score <= halt:
                current.pop(action, None)
            else:
                current[action] = score, row
                heapq.heappush(queue, (-score, action))

    rescore(actions.remaining().tolist())
    while queue:
        cost, action = heapq.heappop(queue)
        if action not in current or current[action][0] != -cost:
            continue
        if actions.is_barred(action):
            del current[action]
            continue
        yield Step(action, *current.pop(action))
        touched, merged = actions.perform(action)
        for gone, _ in merged:
            current.pop(gone, None)
        rescore(touched)
