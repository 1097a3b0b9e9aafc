"""OR-Tools, on the constraints found so far. A pair in none of them takes the value it prefers."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from coref_transforms.decoders.ilp.cycles import Cycle
from coref_transforms.decoders.ilp.problem import Problem
from coref_transforms.features.categories import Flags


class Relaxation:
    """The linear program, under GLOP. Its optimum is nearly always whole, and costs far less."""

    def __init__(self, problem: Problem) -> None:
        from ortools.linear_solver import pywraplp

        self._problem = problem
        self._solver = pywraplp.Solver.CreateSolver("GLOP")
        self._solver.Objective().SetMaximization()
        self._variables: dict[int, pywraplp.Variable] = {}

    def add(self, cycles: Iterable[Cycle]) -> None:
        solver, problem = self._solver, self._problem
        for cycle in cycles:
            constraint = solver.Constraint(-solver.infinity(), len(cycle) - 2)
            for side, pair in enumerate(cycle):
                if pair not in self._variables:
                    variable = solver.NumVar(0, int(not problem.forbidden[pair]), "")
                    solver.Objective().SetCoefficient(variable, int(problem.gains[pair]))
                    self._variables[pair] = variable
                constraint.SetCoefficient(self._variables[pair], 1 if side else -1)

    def solve(self, work: float) -> np.ndarray | None:
        """Each pair's value from 0 to 1, or None if the work ran out."""
        solver = self._solver
        # Without presolve, GLOP continues from the last round's basis.
        solver.SetSolverSpecificParametersAsString(
            f"max_deterministic_time: {work} use_preprocessing: false use_dual_simplex: true"
        )
        if solver.Solve() != solver.OPTIMAL:
            return None
        values = self._problem.preferred().astype(float)
        values[list(self._variables)] = [each.solution_value() for each in self._variables.values()]
        return values


def solve_integers(
    problem: Problem, cycles: Iterable[Cycle], start: Flags | None, work: float
) -> tuple[Flags | None, float]:
    """The optimum under CP-SAT, or None if the work ran out; and the work that was spent."""
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    variables: dict[int, cp_model.IntVar] = {}
    for cycle in cycles:
        for pair in cycle:
            if pair not in variables:
                variables[pair] = model.new_bool_var("")
                if problem.forbidden[pair]:
                    model.add(variables[pair] == 0)
                if start is not None:
                    model.add_hint(variables[pair], bool(start[pair]))
        model.add_bool_or([variables[cycle[0]], *(~variables[pair] for pair in cycle[1:])])
    pairs = list(variables)
    gains = problem.gains[pairs].tolist()
    model.maximize(cp_model.LinearExpr.weighted_sum(list(variables.values()), gains))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1  # with more, the answer can differ between runs
    solver.parameters.max_deterministic_time = work
    solver.parameters.linearization_level = 2
    solver.parameters.catch_sigint_signal = False
    if solver.solve(model) != cp_model.OPTIMAL:
        return None, work
    linked = problem.preferred()
    linked[pairs] = [solver.boolean_value(variable) for variable in variables.values()]
    return linked, solver.response_proto.deterministic_time
