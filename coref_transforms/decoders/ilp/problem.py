"""The program: a 0/1 variable for each pair, and what linking it gains.

Denis and Baldridge minimise -log p over linked pairs plus -log(1 - p) over the others. Up to a
constant, that is maximising the sum of log(p / (1 - p)) over linked pairs. A pair that was never
scored gains and costs nothing, except that strategy II treats it as weak.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coref_transforms.features.categories import Flags, Indices
from coref_transforms.features.selection import connected_components

_SCALE = 1000  # whole gains make "optimal" exact, and CP-SAT needs them
_LARGEST_ODDS = 30.0


@dataclass
class Problem:
    count: int  # of mentions
    earlier: Indices
    later: Indices
    gains: Indices
    forbidden: Flags  # strategy I's weak pairs, which no chain may hold
    only_triangles: bool  # strategy II: a triangle with a weak side constrains nothing

    def take(self, chosen: np.ndarray) -> Problem:
        columns = (self.earlier, self.later, self.gains, self.forbidden)
        earlier, later, gains, forbidden = (column[chosen] for column in columns)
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
