"""The best one-to-one pairing in a sparse bipartite graph, one connected component at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

Edge = tuple[int, int]
"""A left node and a right node. The two sides are numbered separately."""

_MOST_DENSE_CELLS = 250_000
_SPARSE_COST_RANGE = 2**32


def best_alignment(weights: Mapping[Edge, float]) -> list[Edge]:
    """Choose edges that share no node and have the greatest total. Weights must be positive."""
    chosen = []
    for edges in _components(weights):
        chosen += (
            _uncontested(edges, weights, side=0)
            or _uncontested(edges, weights, side=1)
            or _solve(edges, weights)
        )
    return chosen


def _components(weights: Mapping[Edge, float]) -> Iterator[list[Edge]]:
    rights_of = defaultdict(list)
    lefts_of = defaultdict(list)
    for left, right in weights:
        rights_of[left].append(right)
        lefts_of[right].append(left)
    for first in list(rights_of):
        edges = []
        waiting = [first]
        while waiting:
            left = waiting.pop()
            for right in rights_of.pop(left, ()):
                edges.append((left, right))
                waiting += lefts_of.pop(right, ())
        if edges:
            yield edges


def _uncontested(edges: list[Edge], weights: Mapping[Edge, float], side: int) -> list[Edge]:
    """Give every node of one side its best edge, or give nothing if two want the same partner."""
    best: dict[int, Edge] = {}
    for edge in edges:
        node = edge[side]
        if node not in best or weights[edge] > weights[best[node]]:
            best[node] = edge
    partners = {edge[1 - side] for edge in best.values()}
    return list(best.values()) if len(partners) == len(best) else []


def _solve(edges: list[Edge], weights: Mapping[Edge, float]) -> list[Edge]:
    # SciPy takes longer to import than most corpora take to score, and is often not needed.
    import numpy as np

    lefts, rows = np.unique([left for left, _ in edges], return_inverse=True)
    rights, columns = np.unique([right for _, right in edges], return_inverse=True)
    gains = np.array([weights[edge] for edge in edges], dtype=float)
    if len(lefts) * len(rights) <= _MOST_DENSE_CELLS:
        from scipy.optimize import linear_sum_assignment

        matrix = np.zeros((len(lefts), len(rights)))
        matrix[rows, columns] = gains
        rows, columns = linear_sum_assignment(matrix, maximize=True)
        real = matrix[rows, columns] > 0
    else:
        from scipy.sparse import csr_matrix, hstack, identity
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        # This solver must match every row, so each gets a spare column that gains nothing.
        # Its costs must not be 0, and it can cycle on rounding errors unless they are whole.
        spare_cost = _SPARSE_COST_RANGE + 1.0
        costs = spare_cost - np.rint(gains / gains.max() * _SPARSE_COST_RANGE)
        graph = hstack([csr_matrix((costs, (rows, columns))), identity(len(lefts)) * spare_cost])
        rows, columns = min_weight_full_bipartite_matching(graph.tocsr())
        real = columns < len(rights)
    return list(zip(lefts[rows[real]].tolist(), rights[columns[real]].tolist(), strict=True))
