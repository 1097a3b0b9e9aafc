"""Maximum entropy for two classes: logistic regression with a Gaussian prior on the weights."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_transforms.features.odds import sigmoid

Doubles = NDArray[np.float64]

# Keeps the bias finite where the instances are all of one class.
_BIAS_PENALTY = 1e-3
_NEWTON_STEPS = 50
_NEWTON_TOLERANCE = 1e-4
_LBFGS_STEPS = 300
_BLOCK_ROWS = 16_384


def fit_maxent(
    features: Any,
    labels: NDArray[Any],
    *,
    penalty: float = 1.0,
    offsets: NDArray[Any] | None = None,
) -> tuple[Doubles, float]:
    """Return the weights and bias that minimise log loss plus `penalty` / 2 * |weights|^2.

    `features` has a row an instance. A NumPy array is fitted by Newton's method, which suits
    hundreds of columns; a SciPy sparse matrix by L-BFGS, which suits vocabularies. `offsets` are
    log odds from another model, to which this one adds.
    """
    width = features.shape[1]
    penalties = np.append(np.full(width, penalty), _BIAS_PENALTY)
    is_dense = isinstance(features, np.ndarray)
    if not is_dense:
        features = features.tocsr()
    if not is_dense or features.dtype != np.float32:
        features = features.astype(np.float64)
    targets = np.asarray(labels, dtype=np.float64)
    loss = _Loss(features, targets, penalties, 0.0 if offsets is None else offsets)
    point = _newton(loss) if is_dense else _lbfgs(loss)
    return point[:-1], float(point[-1])


def calibrate(log_odds: Doubles, labels: NDArray[Any]) -> tuple[float, float]:
    """Return the scale and shift that turn `log_odds` into calibrated ones (Platt scaling)."""
    scale, shift = fit_maxent(log_odds[:, None], labels, penalty=_BIAS_PENALTY)
    if scale[0] <= 0:
        # Too few instances to tell; turning the ranking round could only do harm.
        return 1.0, 0.0
    return float(scale[0]), shift


@dataclass
class _Loss:
    """A point is the weights followed by the bias."""

    features: Any
    targets: Doubles
    penalties: Doubles
    offsets: Any

    def log_odds(self, point: Doubles) -> Doubles:
        # Matching the features' type spares a float64 copy of them.
        products = self.features @ point[:-1].astype(self.features.dtype)
        return products.astype(np.float64) + point[-1] + self.offsets

    def and_gradient(self, point: Doubles) -> tuple[float, Doubles]:
        log_odds = self.log_odds(point)
        loss = np.logaddexp(0, log_odds).sum() - self.targets @ log_odds
        errors = sigmoid(log_odds) - self.targets
        gradient = np.append(self.features.T @ errors.astype(self.features.dtype), errors.sum())
        return float(loss + self.penalties @ point**2 / 2), gradient + self.penalties * point

    def hessian(self, point: Doubles) -> Doubles:
        probabilities = sigmoid(self.log_odds(point))
        spreads = np.sqrt(probabilities * (1 - probabilities)).astype(self.features.dtype)[:, None]
        hessian = np.diag(self.penalties)
        for first in range(0, len(spreads), _BLOCK_ROWS):
            rows = slice(first, first + _BLOCK_ROWS)
            block = np.hstack([self.features[rows] * spreads[rows], spreads[rows]])
            hessian += block.T @ block
        # Rounding in float32 must not make a flat direction look like a slope.
        return hessian + np.diag(1e-5 * hessian.diagonal())


def _newton(objective: _Loss) -> Doubles:
    point = np.zeros(len(objective.penalties))
    loss, gradient = objective.and_gradient(point)
    for _ in range(_NEWTON_STEPS):
        step = np.linalg.solve(objective.hessian(point), gradient)
        tolerance = _NEWTON_TOLERANCE * max(loss / 10, 1e-3)
        while step @ gradient > tolerance:
            new_loss, new_gradient = objective.and_gradient(point - step)
            if new_loss < loss:
                break
            step /= 2
        else:
            break
        point, loss, gradient = point - step, new_loss, new_gradient
    return point


def _lbfgs(objective: _Loss) -> Doubles:
    from scipy.optimize import minimize

    # Frequent and rare features differ in curvature by orders of magnitude; evening that out
    # cuts the number of steps several times.
    squares = np.asarray(objective.features.power(2).sum(axis=0)).ravel()
    scales = 1 / np.sqrt(objective.penalties + 0.01 * np.append(squares, len(objective.targets)))

    def evened(scaled: Doubles) -> tuple[float, Doubles]:
        loss, gradient = objective.and_gradient(scaled * scales)
        return loss, gradient * scales

    options = {"maxiter": _LBFGS_STEPS, "ftol": 1e-6}
    return minimize(evened, 0 * scales, jac=True, method="L-BFGS-B", options=options).x * scales
