"""Transitivity constraints, found only where a solution breaks them.

A constraint is a cycle of pairs, of which the first must be linked if all the others are.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

import numpy as np

from coref_transforms.decoders.ilp.problem import Problem
from coref_transforms.features.categories import Flags

Cycle = tuple[int, ...]
Graph = dict[int, dict[int, int]]  # the pair between each two mentions

_TRIANGLES_A_PAIR = 5
_SEARCHED_PAIRS = 10_000_000


def graph_of(problem: Problem, chosen: Flags) -> Graph:
    graph: Graph = defaultdict(dict)
    pairs = np.flatnonzero(chosen)
    ends = problem.earlier[pairs].tolist(), problem.later[pairs].tolist()
    for pair, one, other in zip(pairs.tolist(), *ends, strict=True):
        graph[one][other] = graph[other][one] = pair
    return graph


def broken_cycles(problem: Problem, linked: Flags) -> list[Cycle]:
    """Some for each unlinked pair whose ends are connected; none if the solution is valid.

    A longer cycle stands for the triangles through pairs that have no score.
    """
    graph = graph_of(problem, linked)
    cycles: list[Cycle] = []
    searches = 1 + _SEARCHED_PAIRS // len(linked)  # each may cross the graph; others can wait
    for pair in np.flatnonzero(~linked & problem.within(problem.closure(linked))).tolist():
        one, other = int(problem.earlier[pair]), int(problem.later[pair])
        thirds = graph[one].keys() & graph[other].keys()
        if thirds:
            chosen = islice(sorted(thirds), _TRIANGLES_A_PAIR)
            cycles += [(pair, graph[one][third], graph[other][third]) for third in chosen]
        elif searches and not problem.only_triangles:
            searches -= 1
            cycles.append((pair, *_shortest_path(graph, one, other)))
    return cycles


def _shortest_path(graph: Graph, start: int, goal: int) -> list[int]:
    """Its pairs, in any order. Searching from both ends spares most of a novel's large chains."""
    ends = [({start: start}, [start]), ({goal: goal}, [goal])]
    while True:
        ends.sort(key=lambda end: sum(len(graph[node]) for node in end[1]))
        (came_from, frontier), (reached, far_frontier) = ends
        far = set(far_frontier)
        for node in frontier:
            if not far.isdisjoint(graph[node]):
                met = min(far.intersection(graph[node]))
                halves = _way_back(graph, came_from, node), _way_back(graph, reached, met)
                return [*halves[0], graph[node][met], *halves[1]]
        level = {near: node for node in frontier for near in graph[node] if near not in came_from}
        came_from.update(level)
        frontier[:] = level


def _way_back(graph: Graph, came_from: dict[int, int], node: int) -> Iterator[int]:
    while came_from[node] != node:
        yield graph[node][came_from[node]]
        node = came_from[node]


def upper_bound(problem: Problem) -> int:
    """No valid solution gains more than this.

    Each triangle with two worthwhile sides and one other must go against one of the three. Their
    gains are shared out greedily among such triangles, so that no loss is counted twice.
    """
    worthwhile = problem.preferred()
    bound = int(problem.gains[worthwhile].sum())
    graph = graph_of(problem, worthwhile)
    left = np.where(problem.forbidden, bound, np.abs(problem.gains)).tolist()
    for pair in np.flatnonzero(~worthwhile).tolist():
        one, other = graph[int(problem.earlier[pair])], graph[int(problem.later[pair])]
        for third in sorted(one.keys() & other.keys()):
            sides = pair, one[third], other[third]
            loss = min(left[side] for side in sides)
            bound -= loss
            for side in sides:
                left[side] -= loss
            if not left[pair]:
                break
    return bound
