"""The program as the paper writes it, with every triangle. It checks and times the fast search."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from coref_transforms.decoders.ilp.problem import Problem, Solution
from coref_transforms.decoders.ilp.solvers import solve_integers


def solve_plainly(problem: Problem, work_limit: float = np.inf) -> Solution:
    ends = zip(problem.earlier.tolist(), problem.later.tolist(), strict=True)
    pair_of = {pair: index for index, pair in enumerate(ends)}
    if not problem.only_triangles:
        for pair in combinations(range(problem.count), 2):
            pair_of.setdefault(pair, len(pair_of))
    unscored = (0, len(pair_of) - len(problem.gains))
    earlier, later = np.array(list(pair_of), np.intp).reshape(-1, 2).T
    gains, forbidden = np.pad(problem.gains, unscored), np.pad(problem.forbidden, unscored)
    whole = Problem(problem.count, earlier, later, gains, forbidden, problem.only_triangles)
    triangles = (
        (pair_of[i, j], pair_of[j, k], pair_of[i, k])
        for i, j, k in combinations(range(problem.count), 3)
        if (i, j) in pair_of and (j, k) in pair_of and (i, k) in pair_of
    )
    cycles = (sides[turn:] + sides[:turn] for sides in triangles for turn in range(3))
    linked, _ = solve_integers(whole, cycles, None, work_limit)
    if linked is None:
        return Solution(np.zeros(len(problem.gains), bool), False, 1)
    return Solution(linked[: len(problem.gains)], True, 1)
