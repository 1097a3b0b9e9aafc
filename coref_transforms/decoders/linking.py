"""The clusterers that judge each pair alone. A chain is a connected component of their links."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Indices
from coref_transforms.features.pairs import Pairs
from schemas.document import Floats


def aggressive_merge(pairs: Pairs, scores: Floats, threshold: float) -> Indices:
    """Every accepted pair: the transitive closure."""
    return np.flatnonzero(scores > threshold)


def closest_first(pairs: Pairs, scores: Floats, threshold: float) -> Indices:
    """Each mention's nearest accepted antecedent."""
    return _last_of_each(pairs, aggressive_merge(pairs, scores, threshold))


def best_first(pairs: Pairs, scores: Floats, threshold: float) -> Indices:
    """Each mention's likeliest accepted antecedent. A tie goes to the nearest."""
    accepted = aggressive_merge(pairs, scores, threshold)
    return _last_of_each(pairs, accepted[np.lexsort((scores[accepted], pairs.later[accepted]))])


def _last_of_each(pairs: Pairs, chosen: Indices) -> Indices:
    return chosen[np.diff(pairs.later[chosen], append=-1) != 0]


LINKERS = {
    "closest-first": closest_first,
    "best-first": best_first,
    "aggressive-merge": aggressive_merge,
}
