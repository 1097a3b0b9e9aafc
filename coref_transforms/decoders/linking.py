"""The clusterers that judge each pair alone. A chain is a connected component of their links."""

from __future__ import annotations

import numpy as np

from coref_transforms.features.categories import Indices
from coref_transforms.features.clusters import chains_of
from coref_transforms.features.facts import Facts
from coref_transforms.features.pairs import Pairs
from coref_transforms.features.selection import connected_components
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


def closure(pairs: Pairs, links: Indices, facts: Facts | None = None) -> list[list[int]]:
    """The chains of these links and the facts' ties. A link that breaks a fact is passed over."""
    earlier, later = pairs.earlier[links], pairs.later[links]
    if facts is None:
        return chains_of(connected_components(len(pairs.table), earlier, later))
    if not facts.marks:
        groups = facts.groups()
        joined = connected_components(len(groups), groups[earlier], groups[later])
        return chains_of(joined[groups].tolist())
    facts = facts.copy()
    for one, other in zip(earlier.tolist(), later.tolist(), strict=True):
        facts.tie(one, other, "")
    return chains_of(facts.groups().tolist())


def surest_first(links: Indices, scores: np.ndarray) -> Indices:
    return links[np.argsort(-scores[links], kind="stable")]


LINKERS = {
    "closest-first": closest_first,
    "best-first": best_first,
    "aggressive-merge": aggressive_merge,
}
