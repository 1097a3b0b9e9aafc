from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_transforms.decoders import DecoderSettings
from coref_transforms.decoders.dispatch import pose_ilp
from coref_transforms.decoders.ilp import pose, solve
from coref_transforms.decoders.ilp.plain import solve_plainly
from coref_transforms.features import MentionTable, PairWindows
from coref_transforms.features.selection import window_pairs
from coref_transforms.formats import read_documents
from coref_transforms.resolution import analyse, find_mentions
from schemas.choices import ILP_STRATEGIES
from schemas.document import Document


def random_problem(count, seed, strategy, density=1.0):
    random = np.random.default_rng(seed)
    pairs = np.array(list(combinations(range(count), 2)))
    earlier, later = pairs[random.random(len(pairs)) <= density].T
    return pose(count, earlier, later, random.normal(0.3, 2, len(later)), strategy, 0.12)


def brute_force(problem):
    if not problem.only_triangles:
        labellings = product(*(range(mention + 1) for mention in range(problem.count)))
        return max(problem.value(problem.within(np.array(labels))) for labels in labellings)
    choices = map(np.array, product([False, True], repeat=len(problem.gains)))
    return max(problem.value(c.astype(bool)) for c in choices if is_transitive(problem, c))


def is_transitive(problem, linked):
    value = dict(zip(zip(problem.earlier, problem.later, strict=True), linked, strict=True))
    triangles = (
        [value.get(side) for side in combinations(t, 2)]
        for t in combinations(range(problem.count), 3)
    )
    return all(None in sides or sum(sides) != 2 for sides in triangles)


@pytest.mark.parametrize("strategy", ILP_STRATEGIES)
@settings(max_examples=40)
@given(st.integers(2, 6), st.integers(0, 10**6), st.sampled_from([0.6, 1.0]))
def test_the_optimum_equals_brute_force(strategy, count, seed, density):
    problem = random_problem(
        min(count, 5) if strategy == "loose-2" else count, seed, strategy, density
    )
    solution = solve(problem, np.random.default_rng(seed).integers(0, 3, count), 10)
    assert solution.proven and is_transitive(problem, solution.linked)
    assert problem.value(solution.linked) == brute_force(problem)


@pytest.mark.parametrize("strategy", ILP_STRATEGIES)
@pytest.mark.parametrize("seed", range(6))
def test_hard_problems_reach_the_solvers_and_equal_the_plain_program(strategy, seed):
    problem = random_problem(12, seed, strategy, density=0.8)
    solution = solve(problem, np.arange(12), 30)
    assert solution.proven and solution.solver_calls
    assert problem.value(solution.linked) == problem.value(solve_plainly(problem).linked)


@pytest.mark.parametrize("strategy", ILP_STRATEGIES)
def test_real_documents_equal_the_plain_program(strategy, resolver, shared_data):
    model, settings = resolver.model, resolver.settings
    for whole in list(read_documents(str(shared_data / "ontogum" / "dev")))[::5]:
        document = Document("", whole.text[:600])
        analysis = analyse(document, model, settings)
        table = MentionTable(
            analysis, find_mentions(document, analysis, model, settings), model.lexicons
        )
        assert len(table) < 40
        pairs = window_pairs(table, PairWindows(*[99] * 6))
        odds = model.scorers("ontonotes").maxent.scores(pairs)
        problem = pose_ilp(pairs, odds + 1, DecoderSettings(ilp_strategy=strategy))
        fast = solve(problem, np.arange(len(table)), 10)
        assert problem.value(fast.linked) == problem.value(solve_plainly(problem).linked)


def test_strategy_2_links_round_a_weak_pair_and_strategy_1_does_not():
    earlier, later, odds = np.array([0, 0, 1]), np.array([1, 2, 2]), np.array([3.0, -4.0, 2.0])
    chains = {}
    for strategy in ILP_STRATEGIES:
        problem = pose(3, earlier, later, odds, strategy, 0.06)
        chains[strategy] = problem.closure(solve(problem, np.arange(3), 1).linked).tolist()
    assert chains == {"full": [0, 0, 2], "loose-1": [0, 0, 2], "loose-2": [0, 0, 0]}


@pytest.mark.parametrize("strategy", ILP_STRATEGIES)
@pytest.mark.parametrize("limit", [0, 0.003])
def test_at_the_limit_the_answer_is_valid_marked_and_repeatable(strategy, limit):
    problem, start = random_problem(25, 1, strategy), np.arange(25) // 2
    solution = solve(problem, start, limit)
    assert not solution.proven and is_transitive(problem, solution.linked)
    assert problem.value(solution.linked) >= problem.value(problem.within(start))
    assert not (solution.linked & problem.forbidden).any()
    assert (solve(problem, start, limit).linked == solution.linked).all()
