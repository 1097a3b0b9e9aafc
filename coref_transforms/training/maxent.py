"""Maximum entropy for two classes: logistic regression with a Gaussian prior on the weights."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    start: tuple[Doubles, float] | None = None,
) -> tuple[Doubles, float]:
    """Return the weights and bias that minimise log loss plus `penalty` / 2 * |weights|^2.

    `features` has a row an instance. A NumPy array is fitted by Newton's method, which suits
    hundreds of columns; a SciPy sparse matrix by L-BFGS, which suits vocabularies. `start` is an
    earlier result to continue from.
    """
    width = features.shape[1]
    point = np.zeros(width + 1) if start is None else np.append(*start)
    penalties = np.append(np.full(width, penalty), _BIAS_PENALTY)
    targets = np.asarray(labels, dtype=np.float64)
    minimise = _newton if isinstance(features, np.ndarray) else _lbfgs
    point = minimise(features, targets, penalties, point)
    return point[:-1], float(point[-1])


def calibrate(log_odds: Doubles, labels: NDArray[Any]) -> tuple[float, float]:
    """Return the scale and shift that turn `log_odds` into calibrated ones (Platt scaling)."""
    scale, shift = fit_maxent(log_odds[:, None], labels, penalty=_BIAS_PENALTY)
    if scale[0] <= 0:
        # Too few instances to tell; turning the ranking round could only do harm.
        return 1.0, 0.0
    return float(scale[0]), shift


def _loss_and_gradient(
    point: Doubles, features: Any, targets: Doubles, penalties: Doubles
) -> tuple[float, Doubles]:
    log_odds = _log_odds(features, point)
    loss = np.logaddexp(0, log_odds).sum() - targets @ log_odds + penalties @ point**2 / 2
    errors = _sigmoid(log_odds) - targets
    gradient = np.append(features.T @ errors.astype(features.dtype), errors.sum())
    return float(loss), gradient + penalties * point


def _log_odds(features: Any, point: Doubles) -> Doubles:
    # Matching the features' type spares a float64 copy of them.
    return (features @ point[:-1].astype(features.dtype)).astype(np.float64) + point[-1]


def _sigmoid(log_odds: Doubles) -> Doubles:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _newton(
    features: NDArray[Any], targets: Doubles, penalties: Doubles, point: Doubles
) -> Doubles:
    if features.dtype != np.float32:
        features = features.astype(np.float64, copy=False)
    loss, gradient = _loss_and_gradient(point, features, targets, penalties)
    for _ in range(_NEWTON_STEPS):
        step = np.linalg.solve(_hessian(features, point) + np.diag(penalties), gradient)
        tolerance = _NEWTON_TOLERANCE * max(loss / 10, 1e-3)
        while step @ gradient > tolerance:
            new_loss, new_gradient = _loss_and_gradient(point - step, features, targets, penalties)
            if new_loss < loss:
                break
            step /= 2
        else:
            break
        point, loss, gradient = point - step, new_loss, new_gradient
    return point


def _hessian(features: NDArray[Any], point: Doubles) -> Doubles:
    probabilities = _sigmoid(_log_odds(features, point))
    spreads = np.sqrt(probabilities * (1 - probabilities))[:, None]
    hessian = np.zeros((len(point), len(point)))
    for first in range(0, len(features), _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        block = np.hstack([features[rows] * spreads[rows], spreads[rows]])
        hessian += block.T @ block
    return hessian


def _lbfgs(features: Any, targets: Doubles, penalties: Doubles, point: Doubles) -> Doubles:
    from scipy.optimize import minimize

    features = features.tocsr().astype(np.float64)
    # Frequent and rare features differ in curvature by orders of magnitude; evening that out
    # cuts the number of steps several times.
    squares = np.append(np.asarray(features.power(2).sum(axis=0)).ravel(), len(targets))
    scales = 1 / np.sqrt(penalties + 0.01 * squares)

    def objective(scaled: Doubles) -> tuple[float, Doubles]:
        loss, gradient = _loss_and_gradient(scaled * scales, features, targets, penalties)
        return loss, gradient * scales

    options = {"maxiter": _LBFGS_STEPS, "ftol": 1e-6}
    return minimize(objective, point / scales, jac=True, method="L-BFGS-B", options=options).x * scales
