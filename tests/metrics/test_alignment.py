import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from coref_transforms.metrics.alignment import best_alignment


@pytest.mark.parametrize(
    ("rows", "columns", "edges"),
    [(5, 5, 12), (40, 25, 50), (25, 40, 120), (700, 600, 3000), (600, 700, 2000)],
)
def test_alignment_is_as_good_as_one_dense_assignment(rows, columns, edges):
    random = np.random.default_rng(edges)
    matrix = np.zeros((rows, columns))
    cells = random.integers(rows, size=edges), random.integers(columns, size=edges)
    matrix[cells] = 1 / random.integers(1, 9, size=edges)
    weights = {(int(r), int(c)): matrix[r, c] for r, c in np.argwhere(matrix)}

    chosen = best_alignment(weights)

    assert len({row for row, _ in chosen}) == len({column for _, column in chosen}) == len(chosen)
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
    assert sum(weights[edge] for edge in chosen) == pytest.approx(best, abs=1e-7)


def test_the_heaviest_edge_gives_way_to_a_better_total():
    assert sorted(best_alignment({(0, 0): 3, (0, 1): 2, (1, 0): 2})) == [(0, 1), (1, 0)]
