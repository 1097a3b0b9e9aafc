"""Solving the program exactly, without ever writing all of it down.

No optimum needs a link between two components of the worthwhile pairs, so each is solved alone.
Most hold no pair that objects. For most others a bound proves the starting solution optimal. The
rest go to a solver, which is given only the constraints that its answers break.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from coref_transforms.decoders.ilp.cycles import Cycle, broken_cycles, upper_bound
from coref_transforms.decoders.ilp.problem import Problem, Solution
from coref_transforms.decoders.ilp.solvers import Relaxation, solve_integers
from coref_transforms.features.categories import Flags, Indices

# Work is counted, never timed, so that a result repeats. A unit is about a second.
_WORK_A_PAIR = 4e-6
_WORK_A_CONSTRAINT_SIDE = 4e-6
_LARGE = 50_000  # pairs, as when a novel's main characters are all one component
_MOST_FOR_LARGE = 5.0
_TOLERANCE = 1e-6


@dataclass
class _Budget:
    left: float
    solver_calls: int = 0


def solve(problem: Problem, start: Indices, work_limit: float) -> Solution:
    """`start` gives each mention's chain in some solution. At the limit, the best found is kept."""
    worthwhile = problem.preferred()
    components = problem.closure(worthwhile)
    linked = problem.within(components)
    owners = np.where(linked, components[problem.later], -1)
    contested = np.flatnonzero(np.isin(owners, owners[linked & ~worthwhile]))
    contested = contested[np.argsort(owners[contested], kind="stable")]
    parts = np.split(contested, np.flatnonzero(np.diff(owners[contested])) + 1)
    budget, proofs = _Budget(work_limit), []
    for pairs in sorted(filter(len, parts), key=len):
        part = problem.take(pairs)
        mentions, ends = np.unique([part.earlier, part.later], return_inverse=True)
        part.count, (part.earlier, part.later) = len(mentions), ends.reshape(2, -1)
        # Components come smallest first. A large one that is not soon proved never will be.
        budget.left = min(budget.left, _MOST_FOR_LARGE if len(pairs) > _LARGE else budget.left)
        linked[pairs], is_optimal = _solve_component(part, start[mentions], budget)
        proofs.append(is_optimal)
    return Solution(linked, all(proofs), budget.solver_calls, (sum(proofs), len(proofs)))


def _solve_component(problem: Problem, start: Indices, budget: _Budget) -> tuple[Flags, bool]:
    begun = problem.within(start)
    # A starting chain that holds a forbidden pair is no solution; its mentions start alone.
    spoilt = np.isin(start[problem.later], start[problem.later[begun & problem.forbidden]])
    best = max(begun & ~spoilt, np.ones_like(begun), key=problem.value)
    if problem.value(best) >= upper_bound(problem):
        return best, True

    linked = problem.preferred()
    known: dict[Cycle, None] = {}
    relaxation: Relaxation | None = None
    is_exact, needs_integers = True, False
    while True:
        new = [cycle for cycle in broken_cycles(problem, linked) if cycle not in known]
        if is_exact and not new:
            return linked, True
        if is_exact and problem.value(linked) <= problem.value(best):
            return best, True
        best = max(best, problem.within(problem.closure(linked)), key=problem.value)
        known.update(dict.fromkeys(new))
        budget.left -= _WORK_A_PAIR * len(linked) + _WORK_A_CONSTRAINT_SIDE * sum(map(len, known))
        if budget.left <= 0:
            return best, False
        budget.solver_calls += 1
        needs_integers |= not new
        if needs_integers:
            found, spent = solve_integers(problem, known, best, budget.left)
            budget.left -= spent
            is_exact = True
        else:
            relaxation = relaxation or Relaxation(problem)
            relaxation.add(new)
            values = relaxation.solve(budget.left)
            found = None if values is None else values > 0.5
            is_exact = values is not None and np.abs(values - found).max() < _TOLERANCE
        if found is None:
            budget.left = 0
            return best, False
        linked = found
