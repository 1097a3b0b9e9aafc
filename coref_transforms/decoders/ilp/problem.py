"""The program: a 0/1 variable for each pair, and what linking it gains.

Denis and Baldridge minimise -log p over linked pairs plus -log(1 - p) over the others. Up to a
constant, that is maximising the sum of log(p / (1 - p)) over linked pairs. A pair that was never
scored gains and costs nothing, except that strategy II treats it as weak.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.facts import Facts
from coref_transforms.features.selection import connected_components

_SCALE = 1000  # whole gains make "optimal" exact, and CP-SAT needs them
_LARGEST_ODDS = 30.0
_MOST_MARKED = 300  # groups of a component that are all set against each other


@dataclass
class Problem:
    count: int  # of mentions
    earlier: Indices
    later: Indices
    gains: Indices
    forbidden: Flags  # no chain may hold these: strategy I's weak pairs, and those against a fact
    only_triangles: bool  # strategy II: a triangle with a weak side constrains nothing

    def take(self, chosen: np.ndarray) -> Problem:
        columns = (self.earlier, self.later, self.gains, self.forbidden)
        earlier, later, gains, forbidden = (column[chosen] for column in columns)
        return Problem(self.count, earlier, later, gains, forbidden, self.only_triangles)

    def contracted(self, groups: Indices) -> Problem:
        """With each mention replaced by its group. Pairs that then coincide add their gains."""
        one, other = groups[self.earlier], groups[self.later]
        between = one != other
        keys = (np.maximum(one, other) * self.count + np.minimum(one, other))[between]
        keys, merged = np.unique(keys, return_inverse=True)
        gains = np.bincount(merged, self.gains[between], len(keys)).astype(np.intp)
        forbidden = np.bincount(merged, self.forbidden[between], len(keys)) > 0
        later, earlier = np.divmod(keys, self.count)
        return Problem(self.count, earlier, later, gains, forbidden, self.only_triangles)

    def preferred(self) -> Flags:
        """The pairs that would be linked if nothing constrained them."""
        return (self.gains > 0) & ~self.forbidden

    def value(self, linked: Flags) -> float:
        return -np.inf if (linked & self.forbidden).any() else int(self.gains[linked].sum())

    def within(self, labels: Indices) -> Flags:
        return labels[self.earlier] == labels[self.later]

    def closure(self, linked: Flags) -> Indices:
        """Each mention's chain, named by its first mention."""
        return connected_components(self.count, self.earlier[linked], self.later[linked])


@dataclass
class Solution:
    linked: Flags
    proven: bool  # optimal
    solver_calls: int = 0
    components: tuple[int, int] = (0, 0)  # of those where some pair objects: proven, and all


def pose(
    count: int,
    earlier: Indices,
    later: Indices,
    log_odds: np.ndarray,
    strategy: str,
    threshold: float,
) -> Problem:
    """A pair is weak if its probability is below `threshold`."""
    log_odds = np.clip(log_odds.astype(np.float64), -_LARGEST_ODDS, _LARGEST_ODDS)
    weak = 1 / (1 + np.exp(-log_odds)) < threshold
    gains = np.rint(log_odds * _SCALE).astype(np.intp)
    forbidden = weak & (strategy == "loose-1")
    problem = Problem(count, earlier, later, gains, forbidden, strategy == "loose-2")
    return problem.take(~weak) if problem.only_triangles else problem


def under_facts(problem: Problem, facts: Facts) -> Problem:
    """Tied mentions become one, their first; and groups that must stay apart, a forbidden pair."""
    if not (facts.ties or facts.marks):
        return problem
    problem = problem.contracted(facts.groups())
    components = problem.closure(problem.preferred())
    marked: dict[int, list[int]] = {}
    for group in sorted(facts.marks):
        marked.setdefault(int(components[group]), []).append(group)
    barred = [
        (one, other)
        for groups in marked.values()
        for index, other in enumerate(groups)
        for one in groups[max(0, index - _MOST_MARKED) : index]
        if facts.are_apart(one, other)
    ]
    if not barred:
        return problem
    columns = problem.earlier, problem.later, problem.gains, problem.forbidden
    more = *np.array(barred).T, np.zeros(len(barred), np.intp), np.ones(len(barred), bool)
    joined: list[np.ndarray] = [np.concatenate(pair) for pair in zip(columns, more, strict=True)]
    earlier, later, gains, forbidden = joined
    whole = Problem(problem.count, earlier, later, gains, forbidden, problem.only_triangles)
    return whole.contracted(np.arange(problem.count))
